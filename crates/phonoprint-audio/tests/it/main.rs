//! Tests through the public interface, on audio made here.

mod containers;
mod encoded;
mod faults;
mod fixtures;
mod headers;
mod ordinary;
mod reading;
mod timing;
