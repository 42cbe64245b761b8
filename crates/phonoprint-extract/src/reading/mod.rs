//! From files and recordings to segments: lattices, token strings, posteriors, vectors or samples.

pub(crate) mod audio;
pub(crate) mod formats;
pub(crate) mod parts;
pub(crate) mod recognised;
pub(crate) mod recogniser;
pub(crate) mod segment;
mod speech_spans;
pub(crate) mod stream;
pub(crate) mod tokenize;
