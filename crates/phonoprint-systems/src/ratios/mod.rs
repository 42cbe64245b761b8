//! From scores to likelihood ratios: the calibrator, what it learns from, and how far it can be trusted.

pub(crate) mod altered;
pub(crate) mod calibrator;
pub(crate) mod circumstances;
pub(crate) mod condition_plan;
pub(crate) mod conditions;
pub(crate) mod lessons;
mod resampling;
pub(crate) mod trials;
mod validation;
