//! Gaussian mixtures with diagonal covariances.

mod adapt;
mod frames;
mod kernel;
mod mllr;
mod model;
mod moments;
mod shortlist;
mod softmax;
mod train;

pub use adapt::{AdaptedMeans, Statistics};
pub use frames::{Frames, Reservoir};
pub use model::DiagGmm;
pub use shortlist::Shortlist;
pub use train::TrainSettings;
