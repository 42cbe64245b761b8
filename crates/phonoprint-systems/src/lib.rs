//! Everything that is fitted on a background.
//!
//! A [`Plan`] turns one system of a config into a [`Recipe`]. The recipe says what to extract from
//! each side, and fits a [`System`], which enrols models, scores [`Trials`] and explains a score as
//! [`Evidence`]. Cohort normalisation, tuning, fusion and calibration are systems that wrap others.
//! A fitted system is a plain record of [`stored`], so a store writes it as it is.
//!
//! A recipe sees only the background, and a system scores each trial from that trial's sides alone.
//! Whatever needs labelled trials makes them by splitting the background's speakers.

mod context;
mod evidence;
mod inner_trials;
mod jackknife;
mod models;
mod once;
mod plan;
mod ratios;
mod recipe;
mod split;
pub mod stored;
mod system;
mod trials;
mod vectors;
mod wrappers;

pub use context::Context;
pub use evidence::Evidence;
pub use jackknife::{Jackknife, TrialCount, jackknife, panel};
pub use models::outside::{OutsideScores, exported_name};
pub use plan::Plan;
pub use ratios::altered::{Altered, circles};
pub use ratios::calibrator::{Comparison, Rated};
pub use ratios::circumstances::{Circumstances, Described};
pub use ratios::condition_plan::{ConditionPlan, OtherFiles};
pub use ratios::conditions::{DISGUISE_ODDS, FittedInConditions, fit_in_conditions};
pub use ratios::lessons::{Census, Lesson, Pairing, SampleSize, Scored};
pub use ratios::trials::Purpose;
pub use recipe::Recipe;
pub use split::{MOST_TRIED_SIDES, thinned};
pub use stored::AnySystem;
pub use system::System;
pub use trials::{Model, TrialScores, Trials};
pub use vectors::export::ExportedVectors;
pub use wrappers::cohort_layer::FixedModel;
pub use wrappers::cross_validation::{CrossValidation, EvaluatedRound};
