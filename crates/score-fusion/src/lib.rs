//! Cohort normalisation, fusion and calibration of detection scores.
//!
//! Everything here works on plain numbers. [`CohortStatistics`] standardises a score against impostor
//! scores, [`Fusion`] joins several systems' scores into one log-likelihood ratio, and [`Calibration`]
//! turns one system's score into such a ratio, given how much speech it rests on. Logs are natural.

mod calibration;
mod cohort;
mod fusion;
mod logistic;

pub use calibration::{Calibration, CalibrationTrial, Quantity};
pub use cohort::CohortStatistics;
pub use fusion::Fusion;

/// Why labelled scores could not be learned from.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// One of the two classes is absent.
    #[error(
        "learning needs both target and non-target trials, but there are {targets} and {nontargets}"
    )]
    OneClass {
        /// Number of target trials.
        targets: usize,
        /// Number of non-target trials.
        nontargets: usize,
    },
    /// The prior is not a probability.
    #[error("the prior is {0}, but must lie between 0 and 1")]
    Prior(f64),
}
