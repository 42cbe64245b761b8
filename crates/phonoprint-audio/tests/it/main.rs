//! Tests through the public interface, on audio made here.

mod encoded;
mod faults;
mod fixtures;
mod reading;
mod timing;
