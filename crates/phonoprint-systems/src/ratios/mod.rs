//! From scores to likelihood ratios: the calibration, the conditions, the interval and the validation.

pub(crate) mod assessment;
pub(crate) mod calibrator;
pub(crate) mod conditions;
mod correction;
mod crossed_trials;
mod relearning;
mod resampling;
pub(crate) mod scale;
pub(crate) mod tried;
mod validation;
