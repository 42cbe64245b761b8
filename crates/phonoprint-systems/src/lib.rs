//! Everything that is fitted on a background.
//!
//! A [`Plan`] turns one system of a config into a [`Recipe`]. The recipe says what to extract from
//! each side, and fits a [`System`], which enrols models and scores [`Trials`]. Cohort
//! normalisation, tuning, fusion and calibration are systems that wrap others. A system is saved as
//! the plain records of [`stored`], and comes back through [`load`].
//!
//! A recipe sees only the background, and a system scores each trial from that trial's sides alone.
//! Whatever needs labelled trials makes them by splitting the background's speakers.

mod context;
mod error;
mod evidence;
mod inner_trials;
mod jackknife;
mod models;
mod plan;
mod registry;
mod split;
pub mod stored;
mod system;
mod trials;
mod vectors;
mod wrappers;

pub use context::Context;
pub use error::{Error, Result};
pub use evidence::{Evidence, Term};
pub use jackknife::{Jackknife, TrialCount, jackknife, panel};
pub use models::outside::{OutsideScores, exported_name};
pub use plan::Plan;
pub use registry::{load, load_calibrated};
pub use split::MOST_TRIED_SIDES;
pub use system::{Recipe, Scorer, System};
pub use trials::{Model, TrialScores, Trials};
pub use vectors::export::ExportedVectors;
pub use wrappers::assessment::Assessment;
pub use wrappers::calibrated::{Calibrated, ReadyTests};
pub use wrappers::calibrator::Ratio;
pub use wrappers::conditions::{Altered, FittedInConditions, sides_to_alter};
pub use wrappers::cross_validation::{CrossValidation, EvaluatedRound};
pub use wrappers::scale::{Comparison, Rated};
