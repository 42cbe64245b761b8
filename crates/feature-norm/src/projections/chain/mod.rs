//! Chains of projections.
//!
//! Every direction that a step learns lies in the span of the background. A chain therefore picks
//! one orthonormal basis that covers them (`frame`), runs each step on dense coordinates in that
//! basis (`step`), and keeps the rest of a row as its input times a number.

mod batch;
mod explain;
mod fit;
mod frame;
mod leading;
mod scatter;
mod step;

use serde::{Deserialize, Serialize};

pub use self::explain::Explanation;
use self::frame::Frame;
use self::step::Step;
use crate::convert::ToMatrix;
use crate::error::{Error, Result};
use crate::matrix::{self, Matrix};
use crate::projections::dense_matrix::DenseMatrix;
use crate::projections::linalg::Dense;
use crate::projections::vectors::{Shape, Vectors};

/// NAP, WCCN and PCA are fitted exactly while the background's rows, times the lesser of its rows and
/// columns, come to at most this: 10,000 rows of any width, or more rows of fewer columns.
pub const MAX_EXACT_VALUES: usize = 100_000_000;

/// The smallest WCCN shrinkage. Below it, rounding error would swamp the result.
pub const MIN_SHRINKAGE: f64 = 1e-6;

/// One step of a [`Chain`], fitted on the background as the steps before it leave it.
///
/// W is the pooled within-speaker covariance: the scatter of rows about their speaker's mean,
/// over (rows − speakers).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Projection {
    /// Subtracts the background's mean.
    Centre,
    /// Divides each row by its length. A row of length zero, to within rounding, becomes zero.
    UnitLength,
    /// Nuisance attribute projection: removes the leading eigenvectors of W.
    Nap {
        /// How many to remove, 1 or more. If W has a lower rank, that many are removed.
        directions: usize,
    },
    /// Within-class covariance normalisation: inner products become xᵀS⁻¹y, where
    /// S = (1 − shrinkage)·W + shrinkage·(trace W / dimensions)·I.
    Wccn {
        /// From [`MIN_SHRINKAGE`] to 1. At 1, rows are only rescaled.
        shrinkage: f64,
    },
    /// Centres, then keeps the coordinates along the background's leading principal directions,
    /// without whitening them.
    Pca {
        /// How many to keep, 1 or more. If the background has a lower rank, that many are kept.
        components: usize,
    },
}

impl Projection {
    fn needs_no_scatter(&self) -> bool {
        matches!(self, Self::Centre | Self::UnitLength)
    }
}

/// A sequence of [`Projection`]s fitted on a background. It may be empty.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Chain {
    columns: usize,
    frame: Frame,
    steps: Vec<Step>,
}

impl Chain {
    /// Transforms each row. A row's result is the same to the bit whatever the other rows and the
    /// thread count.
    ///
    /// # Errors
    /// Another width than the background's, or a value that is not finite.
    pub fn apply(&self, rows: impl ToMatrix) -> Result<Vectors> {
        Ok(self.run(&*rows.to_matrix()?)?.into_vectors())
    }

    /// The number of input columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The length of a [`Self::dense_row`]: the components kept if there is a PCA, otherwise the
    /// number of input columns.
    pub fn dimensions(&self) -> usize {
        self.components().unwrap_or(self.columns)
    }

    /// One transformed row written out in full. Such rows have the inner products that `vectors`
    /// reports. WCCN is defined only up to a rotation, so after it an element no longer belongs to
    /// one input column.
    ///
    /// # Errors
    /// [`Error::DifferentChains`] or [`Error::NoSuchRow`].
    pub fn dense_row(&self, vectors: &Vectors, row: usize) -> Result<Vec<f64>> {
        vectors.check_shape(self.shape())?;
        Error::check_row(row, vectors.rows())?;
        let coordinates = vectors.coordinates.row(row).to_vec();
        Ok(match &vectors.remainder {
            None => coordinates,
            remainder => self.in_columns(coordinates, remainder.as_ref(), &[(row, 1.0)]),
        })
    }

    /// Every transformed row written out in full, as by [`Self::dense_row`].
    ///
    /// # Errors
    /// [`Error::DifferentChains`].
    pub fn dense_rows(&self, vectors: &Vectors) -> Result<DenseMatrix> {
        vectors.check_shape(self.shape())?;
        let mut dense = Dense::zeros(0, self.dimensions());
        for row in 0..vectors.rows() {
            dense.append(&Dense::from_row(self.dense_row(vectors, row)?));
        }
        Ok(DenseMatrix(dense))
    }

    fn run(&self, rows: &Matrix) -> Result<batch::Batch> {
        matrix::check(rows, self.columns)?;
        let mut batch = self.frame.enter(rows);
        for step in &self.steps {
            step.apply(&mut batch);
        }
        Ok(batch)
    }

    /// The number of components that the last PCA keeps.
    fn components(&self) -> Option<usize> {
        self.steps.iter().rev().find_map(|step| match step {
            Step::Keep { directions } => Some(directions.rows),
            _ => None,
        })
    }

    fn shape(&self) -> Shape {
        match self.components() {
            Some(coordinates) => Shape {
                coordinates,
                inputs: None,
            },
            None => self.frame.shape(self.columns),
        }
    }
}
