//! Centring, unit length, NAP, WCCN and PCA. Only the `projections` feature builds this folder, and
//! nothing outside it uses its code.

mod chain;
mod dense_matrix;
mod linalg;
mod vectors;

pub use chain::{Chain, Explanation, MAX_EXACT_VALUES, MIN_SHRINKAGE, Projection};
pub use dense_matrix::DenseMatrix;
pub use vectors::Vectors;
