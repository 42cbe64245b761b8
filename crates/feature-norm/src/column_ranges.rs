//! Sums over a matrix's rows, shared among threads by their columns. Each column is summed in the
//! order of the rows, so the result does not depend on the number of threads.

use std::ops::Range;

use rayon::prelude::*;

use crate::matrix::{self, Matrix};

/// Some ranges hold more values than others, so each thread has several to take from.
const RANGES_FOR_A_THREAD: usize = 4;

/// Some neighbouring columns of a matrix.
pub(crate) struct ColumnRange<'a> {
    matrix: &'a Matrix,
    columns: Range<usize>,
}

impl ColumnRange<'_> {
    /// The stored entries of one row as (column, value). The range's first column is 0.
    pub fn entries(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let (columns, values) = matrix::row(self.matrix, row);
        let before = |end: usize| columns.partition_point(|&column| (column as usize) < end);
        let (first, own) = (
            self.columns.start,
            before(self.columns.start)..before(self.columns.end),
        );
        let both = columns[own.clone()].iter().zip(&values[own]);
        both.map(move |(&column, &value)| (column as usize - first, f64::from(value)))
    }
}

/// A sum for each column. `add` is given a range of columns, and their sums to add to.
pub(crate) fn column_sums<T: Clone + Default + Send>(
    matrix: &Matrix,
    add: impl Fn(ColumnRange, &mut [T]) + Sync,
) -> Vec<T> {
    let ranges = RANGES_FOR_A_THREAD * rayon::current_num_threads();
    let width = matrix.cols().div_ceil(ranges).max(1);
    let mut sums = vec![T::default(); matrix.cols()];
    let by_range = sums.par_chunks_mut(width).enumerate();
    by_range.for_each(|(number, sums)| {
        let columns = number * width..number * width + sums.len();
        add(ColumnRange { matrix, columns }, sums);
    });
    sums
}

/// For each column, the mean over all rows of `term(row, value)`. An absent value's term is 0.
pub(crate) fn column_means(matrix: &Matrix, term: impl Fn(usize, f64) -> f64 + Sync) -> Vec<f64> {
    column_sums(matrix, |range, sums: &mut [f64]| {
        for row in 0..matrix.rows() {
            for (column, value) in range.entries(row) {
                sums[column] += term(row, value);
            }
        }
        for sum in sums {
            *sum /= matrix.rows() as f64;
        }
    })
}
