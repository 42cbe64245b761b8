#![doc = include_str!("../README.md")]

mod chain;
mod column_ranges;
mod dense_matrix;
mod emphasis;
mod error;
mod linalg;
mod matrix;
mod scaling;
mod vectors;

pub use chain::{Chain, Explanation, MAX_EXACT_VALUES, MIN_SHRINKAGE, Projection};
pub use dense_matrix::DenseMatrix;
pub use emphasis::Emphasis;
pub use error::Error;
pub use matrix::{Matrix, matrix_from_rows};
pub use scaling::{Growth, Scaling, ScalingSettings};
pub use vectors::Vectors;
