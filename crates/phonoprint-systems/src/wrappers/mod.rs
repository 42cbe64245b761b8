//! Systems that wrap others.

pub(crate) mod calibrated;
pub(crate) mod calibrator;
pub(crate) mod cohort;
pub(crate) mod fusion;
pub(crate) mod tuned;
