//! Tests through the public interface, on audio made here.

#[cfg(unix)]
mod command;
mod fixtures;
#[cfg(feature = "neural")]
mod neural;
mod settings;
mod sphinx;
