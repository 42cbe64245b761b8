//! The systems that score how alike two speakers are. Each is fitted on a *background* of other speakers' speech.
//!
//! A [`Plan`] turns one system of a config into a [`Recipe`]. The recipe says which features to extract from each side
//! (one speaker's part of one recording), and fits a [`System`]. That system enrols speakers' models, scores [`Trials`]
//! and explains a score as [`Evidence`]. Cohort normalisation, tuning, fusion and calibration are systems that wrap
//! other systems. A fitted system is plain data, defined in [`stored`], so a store can save it as it is.
//!
//! Nothing is learned from the speakers who are being tested. A recipe sees only the background, and a trial's score
//! depends on no other trial. Any step that needs labelled trials makes them by holding out some of the background's
//! speakers.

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
