//! A trained system and its enrolled speakers, on disk.
//!
//! [`train`] fits one system on a background, with its calibration, into a folder. A [`Store`] opened
//! on that folder enrols speakers from [`Material`], and answers claims with a calibrated
//! [`Verdict`], an explanation or a [`CaseReport`]. It refuses material that it cannot judge: too little, of unknown
//! tokens, in a condition that it does not cover, or already known to it.

mod admission;
mod carry;
mod case_files;
mod case_notes;
mod case_report;
mod casework;
mod commands;
mod conditions;
mod content_words;
mod disk;
mod enrolment;
mod evidence;
mod explain;
mod finding;
mod format;
mod habits;
mod identification;
mod known_material;
mod limits;
mod material;
mod profile;
mod rating;
mod recognisers;
mod records;
mod sample;
mod screen;
mod search;
mod speaker;
mod speakers;
mod store;
mod streams;
mod train;
mod validation;
mod validation_file;
mod verdict;
mod version1;

pub use carry::{Carried, LeftBehind};
pub use case_report::{CaseReport, ReportOptions};
pub use casework::Claim;
pub use commands::StoredCommand;
pub use conditions::OtherFiles;
pub use enrolment::{Enrolled, Listing, NewSide, list, remove};
pub use finding::{Amount, Finding};
pub use identification::{Candidate, Identification};
pub use material::Material;
pub use store::Store;
pub use train::{Background, Trained, train};
pub use verdict::Verdict;
