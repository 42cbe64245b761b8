//! Cohort normalisation, fusion and calibration of detection scores.
//!
//! Everything here works on plain numbers. [`CohortStatistics`] standardises a score against impostor
//! scores, [`Fusion`] joins several systems' scores into one log-likelihood ratio, and [`Calibration`]
//! turns one system's score into such a ratio, given how much speech it rests on. Logs are natural.

mod calibration;
mod cohort;
mod error;
mod fusion;
mod logistic;

pub use calibration::{Calibration, CalibrationTrial, Line, Quantity};
pub use cohort::CohortStatistics;
pub use error::Error;
pub use fusion::Fusion;
