//! Everything that is fitted on a background.
//!
//! A [`Plan`] reads one system's table of a config into a [`Recipe`]. The recipe says what to extract
//! from each side and fits a [`System`], which enrols models and scores [`Trials`]. Cohort normalisation,
//! tuning, fusion and calibration are systems that wrap others.
//!
//! A recipe sees only the background, and a system scores each trial from that trial's sides alone.
//! Whatever needs labelled trials makes them by splitting the background's speakers.

mod context;
mod error;
mod evidence;
mod jackknife;
mod models;
mod plan;
mod presets;
mod split;
mod system;
mod trials;
mod vectors;
mod wrappers;

pub use context::Context;
pub use error::{Error, Result};
pub use evidence::{Evidence, Term};
pub use jackknife::jackknife;
pub use plan::{Catalogue, Plan, key_groups, keys};
pub use system::{Recipe, Scores, System};
pub use trials::{Model, Trials};
pub use vectors::{ExportedVectors, VectorRecipe};
pub use wrappers::calibrated::{Calibrator, Ratio};
