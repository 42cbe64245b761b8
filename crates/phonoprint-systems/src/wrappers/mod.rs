//! Systems that wrap others.

pub(crate) mod assessment;
pub(crate) mod calibrated;
pub(crate) mod calibrator;
pub(crate) mod cohort;
mod cohort_cosine;
mod cohort_lines;
pub(crate) mod conditions;
mod correction;
pub(crate) mod cross_validation;
mod crossed_trials;
pub(crate) mod fusion;
mod relearning;
mod resampling;
pub(crate) mod scale;
mod tried;
pub(crate) mod tuned;
mod validation;
