//! What a phonetician would measure of some samples, in every form of output.

mod content;
mod page;
mod tables;

pub use content::{DescribedSample, Description, Example, PopulationValues, Recording};
