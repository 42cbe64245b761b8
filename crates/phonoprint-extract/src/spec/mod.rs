//! A `[streams.NAME]` table: one source of tokens or vectors.

pub(crate) mod audio;
mod files_key;
mod keys;
pub(crate) mod lattices;
pub(crate) mod portable;
pub(crate) mod posteriors;
pub(crate) mod setup;
pub(crate) mod source;
pub(crate) mod stream;
pub(crate) mod token_source;
pub(crate) mod tokens;
pub(crate) mod transcripts;
