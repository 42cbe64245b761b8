//! A background held as sparse rows.
//!
//! The rows are not centred, since that would fill them. Products are summed in `f64`, in column
//! order, and centred before they are rounded: `(x − m)·(y − m) = x·y − (x·m + y·m) + m·m`.

use std::sync::OnceLock;

use crate::KernelRows;
use crate::matrix::{Matrix, Row};

pub(crate) struct SparseSpace {
    pub mean: Vec<f64>,
    pub squared_distances: Vec<f64>,
    rows: Lists,
    /// The transpose of `rows`.
    columns: Lists,
    /// `x·m` for each row.
    along_mean: Vec<f64>,
    mean_square: f64,
    /// Rows of the Gram matrix, computed on first use; empty if the matrix does not fit.
    gram: Vec<OnceLock<Vec<f32>>>,
}

impl SparseSpace {
    pub fn new(matrix: Matrix, keep_gram: bool) -> Self {
        let mean = super::mean_row(matrix);
        let mean_square = mean.iter().map(|value| value * value).sum();
        let rows = Lists::rows_of(matrix);
        let along_mean: Vec<f64> = (0..matrix.rows())
            .map(|r| dot(rows.get(r), &mean))
            .collect();
        let squared_distances = (along_mean.iter().enumerate())
            .map(|(index, along)| {
                let square: f64 = rows
                    .get(index)
                    .values
                    .iter()
                    .map(|&v| f64::from(v).powi(2))
                    .sum();
                f64::max(square - 2.0 * along + mean_square, 0.0)
            })
            .collect();
        let columns = rows.transpose(matrix.columns());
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
        self.rows.get(index)
    }

    /// The centred products of `row` with every background row.
    pub fn cross(&self, row: Row) -> Vec<f32> {
        let mut sums = vec![0.0; self.size()];
        row.for_each(|column, value| {
            let value = f64::from(value);
            self.columns
                .get(column)
                .for_each(|other, v| sums[other] += value * f64::from(v));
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

/// Compressed rows or columns without stored zeros.
struct Lists {
    starts: Vec<usize>,
    indices: Vec<u32>,
    values: Vec<f32>,
}

impl Lists {
    fn rows_of(matrix: Matrix) -> Self {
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
        Self {
            starts,
            indices,
            values,
        }
    }

    fn transpose(&self, width: usize) -> Self {
        let mut starts = vec![0; width + 1];
        for &index in &self.indices {
            starts[index as usize] += 1;
        }
        for index in 1..=width {
            starts[index] += starts[index - 1];
        }
        let (mut indices, mut values) = (vec![0; self.values.len()], vec![0.0; self.values.len()]);
        // Filling backwards turns each list's end into its start.
        for list in (0..self.starts.len() - 1).rev() {
            self.get(list).for_each(|index, value| {
                starts[index] -= 1;
                indices[starts[index]] = list as u32;
                values[starts[index]] = value;
            });
        }
        Self {
            starts,
            indices,
            values,
        }
    }

    fn get(&self, list: usize) -> Row<'_> {
        let span = self.starts[list]..self.starts[list + 1];
        Row {
            columns: Some(&self.indices[span.clone()]),
            values: &self.values[span],
        }
    }
}
