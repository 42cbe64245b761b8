#![doc = include_str!("../README.md")]

mod chain;
mod emphasis;
mod error;
mod linalg;
mod matrix;
mod scaling;
mod vectors;

pub use chain::{Chain, Explanation, MAX_COORDINATES, MIN_SHRINKAGE, Projection};
pub use emphasis::Emphasis;
pub use error::Error;
pub use matrix::Matrix;
pub use scaling::{Growth, Scaling, ScalingSettings};
pub use vectors::Vectors;
