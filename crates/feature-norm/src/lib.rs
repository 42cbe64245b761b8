#![cfg_attr(feature = "projections", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "projections"),
    doc = "Scalings that are fitted on a background matrix and applied to any other: see [`Scaling`]."
)]

mod column_sums;
mod convert;
mod emphasis;
mod error;
mod matrix;
#[cfg(feature = "projections")]
mod projections;
mod scaling;
mod simd;

pub use convert::{MatrixMut, ToMatrix, matrix_from_rows};
pub use emphasis::Emphasis;
pub use error::Error;
pub use matrix::Matrix;
#[cfg(feature = "projections")]
pub use projections::{
    Chain, DenseMatrix, Explanation, MAX_EXACT_VALUES, MIN_SHRINKAGE, Projection, Vectors,
};
pub use scaling::{Growth, Scaling, ScalingSettings};
