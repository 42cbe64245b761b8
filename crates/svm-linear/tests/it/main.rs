//! Tests through the public API.

mod bad_input;
mod by_hand;
mod data;
mod independence;
mod libsvm;
mod optimality;
mod stored;
