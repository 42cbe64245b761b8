//! The kinds of evidence. Each has a folder here, and its lines in `registry.rs`.
//!
//! A folder implements [`Kind`](kind::Kind) for what is fitted, and [`Encoder`](kind::Encoder) for what
//! is extracted, unless it shares another's. No code outside it asks which kind it is.

pub(crate) mod choice;
pub(crate) mod item;
pub(crate) mod kind;
pub(crate) mod registry;

pub(crate) mod cepstra;
pub(crate) mod durations;
pub(crate) mod ngrams;
mod outside;
mod prosody;
mod traits;
pub(crate) mod voice;

mod acoustic;
mod dispatch;
mod table;
