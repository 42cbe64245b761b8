//! A store is a folder that holds a trained system and its enrolled speakers. This crate trains stores, and uses them
//! to compare speech.
//!
//! A [`Store`] has three layers. Each can be replaced without changing the ones before it:
//!
//! 1. The *model* says how files are read, and holds the fitted system.
//! 2. The *population* describes who else could have spoken. It holds the cohorts that normalise scores, the
//!    calibration that turns scores into likelihood ratios, the limits on those ratios, and the results of testing
//!    them. It is learned from the *background*, which is the corpus that the store was trained on. A few [`Reference`]
//!    speakers who are like a case can take the background's place.
//! 3. The *speakers* layer holds the features of each enrolled *side*, which is one speaker's part of one recording.
//!
//! [`train`] fits the first two layers, or only the second. A store then enrols speakers from [`Material`], and answers
//! a claim with a [`Verdict`], an explanation or a [`CaseReport`]. It refuses speech that it cannot judge: speech that
//! is too short, has too many unknown tokens, was recorded or typed in a way that the store was not tested on, or is
//! already in the store.

mod cases;
mod description;
mod disk;
mod evidence;
mod model;
mod population;
mod references;
mod report;
mod speakers;
mod store;
mod training;

pub use cases::casework::Claim;
pub use cases::finding::{Amount, Finding, Measure};
pub use cases::identification::{Candidate, Identification};
pub use cases::material::Material;
pub use cases::verdict::Verdict;
pub use description::describe;
pub use disk::new_folder::checked_folder;
pub use model::commands::StoredCommand;
pub use references::adapt::Adapted;
pub use references::reference::Reference;
pub use report::case_report::{CaseReport, ReportOptions};
pub use speakers::enrolment::{Enrolled, Listing, NewSide, list, remove};
pub use store::Store;
pub use training::carry::{Carried, LeftBehind};
pub use training::model_plan::ModelPlan;
pub use training::shard::extract_share;
pub use training::train::{Background, Trained, train};
