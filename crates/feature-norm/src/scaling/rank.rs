//! Rank normalisation: the share of background rows with a strictly smaller value.
//!
//! The matrix is stored by rows and the work is by columns. Both fitting and applying therefore
//! sweep across it in narrow bands of columns, so that a band's values stay in cache.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Background;
use super::search::{Sorter, count_smaller};
use crate::error::Result;
use crate::matrix::{self, Matrix};

/// Columns handled together.
const BAND: usize = 64;
/// The most rows that one task ranks.
const MAX_TASK_ROWS: usize = 4096;

pub(super) fn fit(background: &Background) -> Result<Ranks> {
    let matrix = background.matrix;
    let mut sorted = vec![Vec::new(); matrix.cols()];
    let share = matrix.cols().div_ceil(4 * rayon::current_num_threads());
    sorted
        .par_chunks_mut(share)
        .enumerate()
        .for_each(|(task, sorted)| {
            sort_columns(matrix, task * share, sorted);
        });
    Ok(Ranks {
        rows: matrix.rows(),
        sorted,
    })
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Ranks {
    /// The number of background rows.
    rows: usize,
    /// Each column's background values other than zero, ascending.
    sorted: Vec<Vec<f32>>,
}

impl Ranks {
    pub fn apply(&self, matrix: &mut Matrix) {
        self.store_zeros_with_a_rank(matrix);
        let threads = rayon::current_num_threads();
        let tasks = matrix
            .rows()
            .div_ceil(MAX_TASK_ROWS)
            .max(1)
            .next_multiple_of(threads);
        let share = matrix.rows().div_ceil(tasks).max(1);
        matrix::rows_mut(matrix, |rows| {
            rows.par_chunks_mut(share)
                .for_each(|rows| self.rank_rows(rows));
        });
    }

    /// Ranks the stored values, consuming each row's slices from the left.
    fn rank_rows(&self, rows: &mut [(&[u32], &mut [f32])]) {
        let mut band = Band::new(rows.len());
        let mut taken = vec![0; rows.len()];
        for (first, tables) in (0..).step_by(BAND).zip(self.sorted.chunks(BAND)) {
            band.reset(first);
            for ((columns, values), taken) in rows.iter().zip(&mut taken) {
                *taken = band.gather(columns, values);
            }
            for (offset, table) in tables.iter().enumerate() {
                let zeros = (self.rows - table.len()) as u32;
                count_smaller(table, band.column(offset), |value, smaller| {
                    (smaller + u32::from(value > 0.0) * zeros) as f32 / self.rows as f32
                });
            }
            band.reset(first);
            for ((columns, values), &taken) in rows.iter_mut().zip(&taken) {
                let (done, rest) = std::mem::take(values).split_at_mut(taken);
                band.scatter(columns, done);
                (*columns, *values) = (&columns[taken..], rest);
            }
        }
    }

    /// A zero outranks negative values, so columns that have any need an entry in every row.
    fn store_zeros_with_a_rank(&self, matrix: &mut Matrix) {
        let signed: Vec<u32> = (0..)
            .zip(&self.sorted)
            .filter(|(_, table)| table.first().is_some_and(|&least| least < 0.0))
            .map(|(column, _)| column)
            .collect();
        if signed.is_empty() || matrix.nnz() == matrix.rows() * matrix.cols() {
            return;
        }
        let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for index in 0..matrix.rows() {
            let mut needed = signed.iter().copied().peekable();
            let (row_columns, row_values) = matrix::row(matrix, index);
            for (&column, &value) in row_columns.iter().zip(row_values) {
                columns.extend(std::iter::from_fn(|| {
                    needed.next_if(|&other| other < column)
                }));
                values.resize(columns.len(), 0.0);
                needed.next_if_eq(&column);
                columns.push(column);
                values.push(value);
            }
            columns.extend(needed);
            values.resize(columns.len(), 0.0);
            starts.push(columns.len());
        }
        *matrix = Matrix::new(matrix.shape(), starts, columns, values);
    }
}

/// Fills `sorted` with the tables of the columns from `start` on.
fn sort_columns(matrix: &Matrix, start: usize, sorted: &mut [Vec<f32>]) {
    let mut rows: Vec<_> = (0..matrix.rows())
        .map(|index| {
            let (columns, values) = matrix::row(matrix, index);
            let before = columns.partition_point(|&column| (column as usize) < start);
            (&columns[before..], &values[before..])
        })
        .collect();
    let (mut band, mut sorter) = (Band::new(rows.len()), Sorter::default());
    for (first, tables) in (start..).step_by(BAND).zip(sorted.chunks_mut(BAND)) {
        band.reset(first);
        for (columns, values) in &mut rows {
            let taken = band.gather(columns, values);
            (*columns, *values) = (&columns[taken..], &values[taken..]);
        }
        for (offset, table) in tables.iter_mut().enumerate() {
            *table = sorter.sorted_without_zeros(band.column(offset));
        }
    }
}

/// The stored values of [`BAND`] neighbouring columns, column by column.
struct Band {
    first: usize,
    stride: usize,
    values: Vec<f32>,
    /// Where each column's next value goes.
    ends: [usize; BAND],
}

impl Band {
    fn new(rows: usize) -> Self {
        // An odd number of cache lines keeps the columns in different cache sets.
        let stride = (rows.div_ceil(16) | 1) * 16;
        Self {
            first: 0,
            stride,
            values: vec![0.0; BAND * stride],
            ends: [0; BAND],
        }
    }

    fn reset(&mut self, first: usize) {
        self.first = first;
        self.ends = std::array::from_fn(|offset| offset * self.stride);
    }

    /// Takes a row's leading entries that lie in the band, and returns their number.
    fn gather(&mut self, columns: &[u32], values: &[f32]) -> usize {
        let (first, band) = (self.first, &mut self.values[..]);
        for (taken, (&column, &value)) in columns.iter().zip(values).enumerate() {
            let Some(end) = self.ends.get_mut(column as usize - first) else {
                return taken;
            };
            band[*end] = value;
            *end += 1;
        }
        columns.len()
    }

    /// The reverse of [`Self::gather`], for the same rows in the same order.
    fn scatter(&mut self, columns: &[u32], values: &mut [f32]) {
        let (first, band) = (self.first, &self.values[..]);
        for (&column, value) in columns.iter().zip(values) {
            let end = &mut self.ends[column as usize - first];
            *value = band[*end];
            *end += 1;
        }
    }

    fn column(&mut self, offset: usize) -> &mut [f32] {
        &mut self.values[offset * self.stride..self.ends[offset]]
    }
}
