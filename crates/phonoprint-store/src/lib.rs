//! A trained system and its enrolled speakers, on disk.
//!
//! [`train`] fits one system of an experiment, with its calibration, into a folder. A [`Store`] opened on
//! that folder enrols speakers, and answers claims with a calibrated [`Verdict`] or an explanation.
//! It refuses material that it cannot judge: too little, of unknown tokens, or already known to it.

mod casework;
mod disk;
mod error;
mod explain;
mod screen;
mod speakers;
mod store;
mod train;
mod verdict;

pub use casework::{Candidate, Claim, Identification};
pub use error::{Error, Result};
pub use speakers::Enrolled;
pub use store::Store;
pub use train::train;
pub use verdict::Verdict;
