#![doc = include_str!("../README.md")]

mod covariance;
mod error;
mod kmeans;
mod plda;

pub use error::Error;
pub use kmeans::KMeans;
pub use plda::{MAX_PLDA_DIMENSIONS, Plda, PldaPoint, PldaSettings, PldaSpeaker};
