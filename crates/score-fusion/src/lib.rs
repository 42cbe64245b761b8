//! Cohort normalisation, fusion and calibration of detection scores.
//!
//! Everything here works on plain numbers. [`CohortStatistics`] standardises a score against impostor
//! scores, [`Fusion`] joins several systems' scores into one log-likelihood ratio, and [`Calibration`]
//! turns one system's score into such a ratio, given how much speech it rests on. Logs are natural.
//!
//! Samples may be in other conditions than the background's. [`Coverage`] finds which, from their
//! [`Measures`]; [`ConditionCalibration`] corrects the ratio for it; [`Exclusion`] weakens a ratio
//! below 1 that the condition could explain; and [`Doubt`] weakens or withholds a ratio whose samples
//! fit no condition well.

mod calibration;
mod cohort;
mod conditions;
mod coverage;
mod doubt;
mod error;
mod exclusion;
mod fusion;
mod gaussian;
mod logistic;

pub use calibration::{Calibration, CalibrationTrial, Line, Quantity};
pub use cohort::CohortStatistics;
pub use conditions::{ConditionCalibration, ConditionTrial};
pub use coverage::{Coverage, KnownSample, LearnedCoverage, Likeness, Measures, Reading};
pub use doubt::Doubt;
pub use error::Error;
pub use exclusion::{Exclusion, UnlikeTrial};
pub use fusion::Fusion;
