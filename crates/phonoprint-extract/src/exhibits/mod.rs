//! A case's files as a reader is shown them.

pub(crate) mod excerpts;
pub(crate) mod exhibit;
pub(crate) mod phonetics;
