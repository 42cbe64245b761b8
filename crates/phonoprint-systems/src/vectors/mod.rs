//! From sides to vectors: one or more scaled parts, side by side, then a chain of transforms.

mod durations;
pub(crate) mod export;
mod matrices;
pub(crate) mod ngrams;
mod part;
pub(crate) mod products;
pub(crate) mod source;
mod traits;
mod transforms;
pub(crate) mod vectoriser;
