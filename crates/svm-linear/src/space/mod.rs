//! The background's vectors and their inner products.
//!
//! All products are taken about the background's mean. That leaves the SVM's weights unchanged and
//! spends the digits of `f32` on what tells rows apart. Each product has one fixed order of
//! summation, so its value does not depend on the block it was computed in.

mod dense;
mod product;
mod sparse;

use rayon::prelude::*;

pub(crate) use dense::{DenseRows, DenseSpace, weighted_sum};
pub(crate) use product::{gram, products};
pub(crate) use sparse::SparseSpace;

use crate::rows::Rows;

/// Rows are held dense when at least one value in this many is not 0.
const DENSE_ONE_IN: usize = 8;

pub(crate) enum Space {
    Dense(DenseSpace),
    Sparse(SparseSpace),
}

impl Space {
    /// Chooses the layout by the values alone, whichever way the caller stores them.
    /// `keep_gram` says whether the Gram matrix fits in memory.
    pub fn new(matrix: Rows, keep_gram: bool) -> Self {
        let nonzeros: usize = (0..matrix.rows())
            .into_par_iter()
            .map(|r| matrix.row(r).nonzeros())
            .sum();
        if nonzeros * DENSE_ONE_IN >= matrix.rows() * matrix.columns() {
            Self::Dense(DenseSpace::new(matrix, keep_gram))
        } else {
            Self::Sparse(SparseSpace::new(matrix, keep_gram))
        }
    }

    /// The mean that products are taken about.
    pub fn mean(&self) -> &[f64] {
        match self {
            Self::Dense(space) => &space.mean,
            Self::Sparse(space) => &space.mean,
        }
    }

    /// Each row's squared distance from the mean.
    pub fn squared_distances(&self) -> &[f64] {
        match self {
            Self::Dense(space) => &space.squared_distances,
            Self::Sparse(space) => &space.squared_distances,
        }
    }
}

/// The mean row, summed in a fixed number of parts so that threads do not change it.
fn mean_row(matrix: Rows) -> Vec<f64> {
    const PARTS: usize = 4;
    let rows: Vec<usize> = (0..matrix.rows()).collect();
    let parts: Vec<Vec<f64>> = rows
        .par_chunks(rows.len().div_ceil(PARTS))
        .map(|part| {
            let mut sum = vec![0.0; matrix.columns()];
            for &row in part {
                matrix
                    .row(row)
                    .for_each(|column, value| sum[column] += f64::from(value));
            }
            sum
        })
        .collect();
    (0..matrix.columns())
        .map(|column| parts.iter().map(|sum| sum[column]).sum::<f64>() / rows.len() as f64)
        .collect()
}
