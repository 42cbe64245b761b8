//! What is kept so that work is done once: on disk, and for the length of one call.

pub(crate) mod bulky;
pub(crate) mod call;
pub(crate) mod digest;
pub(crate) mod entries;
pub(crate) mod limit;
pub(crate) mod memo;
pub(crate) mod spill;
pub(crate) mod watched;
