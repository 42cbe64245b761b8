//! A trained system and its enrolled speakers, and the cases that they judge.
//!
//! A [`Store`] has three layers, each of which can change without those before it:
//!
//! 1. The *model* says how files are read, and holds the fitted system.
//! 2. The *population* holds the cohorts, the calibration, the limits and the validation. A few
//!    [`Reference`]s who are like a case can take the background's place in it.
//! 3. The *speakers* are the features of each enrolled side.
//!
//! [`train`] fits the first two, or only the second. A store then enrols speakers from [`Material`], and
//! answers claims with a calibrated [`Verdict`], an explanation or a [`CaseReport`]. It refuses material
//! that it cannot judge: too little, of unknown tokens, in a condition that it does not cover, or already
//! known to it.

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
pub use model::commands::StoredCommand;
pub use references::adapt::Adapted;
pub use references::reference::Reference;
pub use report::case_report::{CaseReport, ReportOptions};
pub use speakers::enrolment::{Enrolled, Listing, NewSide, list, remove};
pub use store::Store;
pub use training::carry::{Carried, LeftBehind};
pub use training::model_plan::ModelPlan;
pub use training::train::{Background, Trained, train};
