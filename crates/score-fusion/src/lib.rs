//! Cohort normalisation, fusion and calibration of detection scores.
//!
//! Everything here works on plain numbers. [`CohortStatistics`] standardises a score against impostor
//! scores, [`Fusion`] joins several systems' scores into one log-likelihood ratio, and [`Calibration`]
//! turns scores into such a ratio, given the circumstances of their trial. Logs are natural.
//!
//! Samples may be in other conditions than the background's. [`Coverage`] says how well their
//! [`Measures`] fit any known condition, and a [`Describer`] reduces those measures to the few that a
//! calibration can learn from. Speakers may be of another population too, and a [`Panel`] of a few of them
//! moves a ratio to that population.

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
