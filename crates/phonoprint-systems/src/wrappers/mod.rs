//! Systems that wrap others.

pub(crate) mod calibrated;
pub(crate) mod cohort;
mod cohort_cosine;
pub(crate) mod cohort_layer;
mod cohort_lines;
pub(crate) mod cross_validation;
pub(crate) mod fusion;
pub(crate) mod tuned;
mod tuned_values;
pub(crate) mod with_topic;
