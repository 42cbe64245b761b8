//! Rank normalisation: the share of background rows with a strictly smaller value.
//!
//! The matrix is stored by rows and the work is by columns. Both fitting and applying therefore
//! sweep across it in narrow bands of columns, so that a band's values stay in cache.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::band::{BAND, Band, SparseBand};
use super::dense_band::DenseBand;
use super::search::count_smaller;
use super::sort::Sorter;
use crate::matrix::{self, Matrix};

/// The most rows that one task ranks.
const MAX_TASK_ROWS: usize = 16_384;

pub(super) fn fit(matrix: &Matrix) -> Ranks {
    let rows = Vec::from_iter((0..matrix.rows()).map(|index| matrix::row(matrix, index)));
    if is_dense(matrix) {
        fit_rows::<DenseBand>(&rows, matrix.cols())
    } else {
        fit_rows::<SparseBand>(&rows, matrix.cols())
    }
}

/// The same for dense rows of this `width`, without a copy.
pub(super) fn fit_dense(rows: &[&[f32]], width: usize) -> Ranks {
    let columns = Vec::from_iter(0..width as u32);
    fit_rows::<DenseBand>(
        &Vec::from_iter(rows.iter().map(|&row| (&columns[..], row))),
        width,
    )
}

fn fit_rows<B: Band>(rows: &[(&[u32], &[f32])], width: usize) -> Ranks {
    let mut sorted = vec![Vec::new(); width];
    let share = width.div_ceil(4 * rayon::current_num_threads());
    let tasks = sorted.par_chunks_mut(share).enumerate();
    tasks.for_each(|(task, sorted)| sort_columns::<B>(rows, task * share, sorted));
    Ranks {
        rows: rows.len(),
        sorted,
    }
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
        if is_dense(matrix) {
            self.rank_in_tasks::<DenseBand>(&mut matrix::rows_mut(matrix));
        } else {
            self.rank_in_tasks::<SparseBand>(&mut matrix::rows_mut(matrix));
        }
    }

    /// Ranks dense rows that lie end to end, without a copy.
    pub fn apply_to_dense(&self, values: &mut [f32]) {
        let columns = Vec::from_iter(0..self.sorted.len() as u32);
        let rows = values
            .chunks_mut(columns.len().max(1))
            .map(|row| (&columns[..], row));
        self.rank_in_tasks::<DenseBand>(&mut Vec::from_iter(rows));
    }

    fn rank_in_tasks<B: Band>(&self, rows: &mut [(&[u32], &mut [f32])]) {
        let tasks = rows.len().div_ceil(MAX_TASK_ROWS).max(1);
        let tasks = tasks.next_multiple_of(rayon::current_num_threads());
        let share = rows.len().div_ceil(tasks).max(1);
        rows.par_chunks_mut(share)
            .for_each(|rows| self.rank_rows::<B>(rows));
    }

    /// Ranks the stored values, consuming each row's slices from the left.
    fn rank_rows<B: Band>(&self, rows: &mut [(&[u32], &mut [f32])]) {
        let mut band = B::new(rows.len());
        for (first, tables) in (0..).step_by(BAND).zip(self.sorted.chunks(BAND)) {
            band.gather(first, rows);
            for (offset, table) in tables.iter().enumerate() {
                let zeros = (self.rows - table.len()) as u32;
                count_smaller(table, band.column(offset), |value, smaller| {
                    (smaller + u32::from(value > 0.0) * zeros) as f32 / self.rows as f32
                });
            }
            band.scatter(rows);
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

/// Whether at most a fifth of the places have no stored value.
fn is_dense(matrix: &Matrix) -> bool {
    5 * matrix.nnz() >= 4 * matrix.rows() * matrix.cols()
}

/// Fills `sorted` with the tables of the columns from `start` on.
fn sort_columns<B: Band>(rows: &[(&[u32], &[f32])], start: usize, sorted: &mut [Vec<f32>]) {
    let mut rows: Vec<_> = rows
        .iter()
        .map(|(columns, values)| {
            let before = columns.partition_point(|&column| (column as usize) < start);
            (&columns[before..], &values[before..])
        })
        .collect();
    let (mut band, mut sorter) = (B::new(rows.len()), Sorter::default());
    for (first, tables) in (start..).step_by(BAND).zip(sorted.chunks_mut(BAND)) {
        band.gather(first, &rows);
        for ((columns, values), &taken) in rows.iter_mut().zip(band.taken()) {
            (*columns, *values) = (&columns[taken..], &values[taken..]);
        }
        for (offset, table) in tables.iter_mut().enumerate() {
            *table = sorter.sorted_without_zeros(band.column(offset));
        }
    }
}
