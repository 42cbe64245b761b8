//! From sides to vectors: one or more scaled parts, side by side, then a chain of transforms.

pub(crate) mod export;
mod matrices;
mod part;
pub(crate) mod products;
mod transforms;
pub(crate) mod vectoriser;
