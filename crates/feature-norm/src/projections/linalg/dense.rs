//! A row-major matrix that serialises as plain fields.

use faer::{MatMut, MatRef};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::add_scaled;
use crate::matrix::{self, Matrix};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dense<T = f64> {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<T>,
}

impl<T: Copy + From<f32> + Send> Dense<T> {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self {
            rows,
            columns,
            values: vec![T::from(0.0); rows * columns],
        }
    }

    pub fn from_row(values: Vec<T>) -> Self {
        Self {
            rows: 1,
            columns: values.len(),
            values,
        }
    }

    pub fn from_sparse(source: &Matrix) -> Self {
        let mut dense = Self::zeros(source.rows(), source.cols());
        dense.for_each_row(|index, row| {
            let (columns, values) = matrix::row(source, index);
            for (&column, &value) in columns.iter().zip(values) {
                row[column as usize] = value.into();
            }
        });
        dense
    }

    pub fn row(&self, index: usize) -> &[T] {
        &self.values[index * self.columns..][..self.columns]
    }

    /// Calls `change(index, row)` in parallel, unless there are no columns.
    pub fn for_each_row(&mut self, change: impl Fn(usize, &mut [T]) + Sync) {
        let rows = self.values.par_chunks_mut(self.columns.max(1));
        rows.enumerate().for_each(|(index, row)| change(index, row));
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let mut values = Vec::with_capacity(rows.len() * self.columns);
        for &index in rows {
            values.extend_from_slice(self.row(index));
        }
        Self {
            rows: rows.len(),
            columns: self.columns,
            values,
        }
    }

    pub fn append(&mut self, other: &Self) {
        self.rows += other.rows;
        self.values.extend_from_slice(&other.values);
    }
}

impl Dense {
    pub fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice(&self.values, self.rows, self.columns)
    }

    pub fn view_mut(&mut self) -> MatMut<'_, f64> {
        MatMut::from_row_major_slice_mut(&mut self.values, self.rows, self.columns)
    }

    pub fn transposed(&self) -> Self {
        /// Columns that are read side by side, so that each line of the source is used whole.
        const GROUP: usize = 8;
        let mut transposed = Self::zeros(self.columns, self.rows);
        let groups = transposed.values.par_chunks_mut(GROUP * self.rows.max(1));
        groups.enumerate().for_each(|(number, group)| {
            for row in 0..self.rows {
                let values = &self.row(row)[number * GROUP..];
                for (out, &value) in group[row..].iter_mut().step_by(self.rows).zip(values) {
                    *out = value;
                }
            }
        });
        transposed
    }

    /// Σ weight·row over (row index, weight) terms.
    pub fn combine(&self, terms: impl IntoIterator<Item = (usize, f64)>) -> Vec<f64> {
        let mut sum = vec![0.0; self.columns];
        for (index, weight) in terms {
            add_scaled(&mut sum, weight, self.row(index));
        }
        sum
    }
}
