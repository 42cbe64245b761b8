//! A background held as sparse rows.
//!
//! The rows are not centred, since that would fill them. Products are summed in `f64`, in column
//! order, and centred before they are rounded: `(x − m)·(y − m) = x·y − (x·m + y·m) + m·m`.

use std::sync::OnceLock;

use crate::KernelRows;
use crate::rows::{Row, Rows};

/// Compressed rows or columns.
type Lists = sprs::CsMatI<f32, u32, usize>;

pub(crate) struct SparseSpace {
    pub mean: Vec<f64>,
    pub squared_distances: Vec<f64>,
    rows: Lists,
    /// The same matrix stored by columns.
    columns: Lists,
    /// `x·m` for each row.
    along_mean: Vec<f64>,
    mean_square: f64,
    /// Rows of the Gram matrix, computed on first use; empty if the matrix does not fit.
    gram: Vec<OnceLock<Vec<f32>>>,
}

impl SparseSpace {
    pub fn new(matrix: Rows, keep_gram: bool) -> Self {
        let mean = super::mean_row(matrix);
        let mean_square = mean.iter().map(|value| value * value).sum();
        let rows = without_zeros(matrix);
        let along_mean: Vec<f64> = (0..matrix.rows())
            .map(|r| dot(list(&rows, r), &mean))
            .collect();
        let squared_distances = (along_mean.iter().enumerate())
            .map(|(index, along)| {
                let square: f64 = list(&rows, index)
                    .values
                    .iter()
                    .map(|&v| f64::from(v).powi(2))
                    .sum();
                f64::max(square - 2.0 * along + mean_square, 0.0)
            })
            .collect();
        let columns = rows.to_csc();
        let gram = vec![OnceLock::new(); if keep_gram { matrix.rows() } else { 0 }];
        Self {
            mean,
            squared_distances,
            rows,
            columns,
            along_mean,
            mean_square,
            gram,
        }
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        list(&self.rows, index)
    }

    /// The centred products of `row` with every background row.
    pub fn cross(&self, row: Row) -> Vec<f32> {
        let mut sums = vec![0.0; self.size()];
        row.for_each(|column, value| {
            let value = f64::from(value);
            list(&self.columns, column).for_each(|other, v| sums[other] += value * f64::from(v));
        });
        let along = self.along_mean(row);
        sums.iter()
            .zip(&self.along_mean)
            .map(|(&sum, other)| self.centre(sum, along + other))
            .collect()
    }

    /// `row·m`.
    pub fn along_mean(&self, row: Row) -> f64 {
        dot(row, &self.mean)
    }

    /// Centres `x·y`, given `x·m + y·m`.
    pub fn centre(&self, product: f64, along_mean: f64) -> f32 {
        (product - along_mean + self.mean_square) as f32
    }
}

impl KernelRows for SparseSpace {
    fn size(&self) -> usize {
        self.along_mean.len()
    }

    fn diagonal(&self, index: usize) -> f32 {
        self.squared_distances[index] as f32
    }

    fn fill_row(&self, index: usize, row: &mut [f32]) {
        let compute = || self.cross(self.row(index));
        match self.gram.get(index) {
            Some(kept) => row.copy_from_slice(kept.get_or_init(compute)),
            None => row.copy_from_slice(&compute()),
        }
    }
}

fn dot(row: Row, dense: &[f64]) -> f64 {
    let mut sum = 0.0;
    row.for_each(|column, value| sum += f64::from(value) * dense[column]);
    sum
}

/// A copy of the rows without stored zeros.
fn without_zeros(matrix: Rows) -> Lists {
    let total = (0..matrix.rows())
        .map(|row| matrix.row(row).nonzeros())
        .sum();
    let (mut indices, mut values) = (Vec::with_capacity(total), Vec::with_capacity(total));
    let mut starts = vec![0];
    for row in 0..matrix.rows() {
        matrix.row(row).for_each(|column, value| {
            if value != 0.0 {
                indices.push(column as u32);
                values.push(value);
            }
        });
        starts.push(values.len());
    }
    Lists::new((matrix.rows(), matrix.columns()), starts, indices, values)
}

/// One row, or one column of a matrix that is stored by columns.
fn list(lists: &Lists, index: usize) -> Row<'_> {
    let span = lists.indptr().outer_inds_sz(index);
    Row {
        columns: Some(&lists.indices()[span.clone()]),
        values: &lists.data()[span],
    }
}
