//! Cohort normalisation, fusion and calibration of speaker-recognition scores.
//!
//! Everything here works on plain numbers, and all logarithms are natural.
//!
//! - [`CohortStatistics`] standardises a score by the mean and standard deviation of other speakers' scores.
//! - [`Fusion`] combines several systems' scores into one log-likelihood ratio.
//! - [`Calibration`] turns scores into such a ratio, allowing for the amount of speech and for how it was recorded.
//!
//! The rest is for cases that differ from the training data. A *condition* is a way of recording or typing speech.
//! [`Coverage`] says how well a sample's [`Measures`] fit any condition that was seen in training, and a [`Describer`]
//! reduces those measures to the few numbers that a calibration can learn from. A [`Panel`] adjusts a ratio for another
//! population, using the scores of a few reference speakers from it.

mod calibration;
mod cohort;
mod coverage;
mod description;
mod error;
mod fusion;
mod gaussian;
mod logistic;
mod neighbours;
mod panel;

pub use calibration::{Calibration, CalibrationTrial, Quantity};
pub use cohort::CohortStatistics;
pub use coverage::{Coverage, KnownSample, LearnedCoverage, Measures, Reading};
pub use description::{Describer, Description};
pub use error::Error;
pub use fusion::{Fusion, Line};
pub use neighbours::Neighbours;
pub use panel::{Panel, PanelCase};
