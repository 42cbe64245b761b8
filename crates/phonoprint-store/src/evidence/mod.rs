//! Summing a score into kinds of evidence, their classes and their items, and measuring those.

pub(crate) mod explain;
pub(crate) mod groups;
pub(crate) mod lexicon;
pub(crate) mod places;
pub(crate) mod spreads;
pub(crate) mod values;
