//! A trained system and its enrolled speakers, on disk.
//!
//! [`train`] fits one system on a background, with its calibration, into a folder. A [`Store`] opened
//! on that folder enrols speakers from [`Material`], and answers claims with a calibrated
//! [`Verdict`] or an explanation. It refuses material that it cannot judge: too little, of unknown
//! tokens, or already known to it.

mod casework;
mod commands;
mod disk;
mod explain;
mod format;
mod identification;
mod material;
mod recognisers;
mod screen;
mod speakers;
mod store;
mod streams;
mod train;
mod verdict;
mod version1;

pub use commands::StoredCommand;
pub use identification::{Candidate, Identification};
pub use material::Material;
pub use store::{Enrolled, Listing, Store, remove};
pub use train::{Background, Trained, train};
pub use verdict::Verdict;
