//! Sums over a matrix's rows. The rows are summed in runs, a thread each, and then the runs are summed. The
//! runs depend on the matrix alone, so the result does not depend on the number of threads.

use std::iter::zip;

use rayon::prelude::*;

use crate::matrix::{self, Matrix};

const MOST_RUNS: usize = 8;
/// A run has at least this many values for each column, which repays having sums of its own.
const LEAST_VALUES_OF_A_COLUMN: usize = 16;

/// `N` sums for each column. `add` is given a run of the `groups` of rows, and the sums to add them to.
pub(crate) fn column_sums<Group: Sync, const N: usize>(
    matrix: &Matrix,
    groups: &[Group],
    add: impl Fn(&[Group], &mut [[f64; N]]) + Sync,
) -> Vec<[f64; N]> {
    let runs =
        (matrix.nnz() / (LEAST_VALUES_OF_A_COLUMN * matrix.cols()).max(1)).clamp(1, MOST_RUNS);
    let zeros = || vec![[0.0; N]; matrix.cols()];
    let of_run = |groups| {
        let mut sums = zeros();
        add(groups, &mut sums);
        sums
    };
    let of_runs: Vec<_> = groups
        .par_chunks(groups.len().div_ceil(runs).max(1))
        .map(of_run)
        .collect();
    let all = of_runs.into_iter().reduce(|mut sums, more| {
        zip(sums.as_flattened_mut(), more.as_flattened()).for_each(|(sum, more)| *sum += more);
        sums
    });
    all.unwrap_or_else(zeros)
}

/// For each column, the means over all rows of `terms(row, value)`. An absent value's terms are 0.
pub(crate) fn means_of_terms<const N: usize>(
    matrix: &Matrix,
    terms: impl Fn(usize, f64) -> [f64; N] + Sync,
) -> Vec<[f64; N]> {
    let mut sums = column_sums(matrix, &Vec::from_iter(0..matrix.rows()), |rows, sums| {
        for &row in rows {
            for (column, value) in matrix::entries(matrix, row) {
                zip(&mut sums[column], terms(row, value)).for_each(|(sum, term)| *sum += term);
            }
        }
    });
    for sum in sums.as_flattened_mut() {
        *sum /= matrix.rows() as f64;
    }
    sums
}

/// The same for one term.
pub(crate) fn column_means(matrix: &Matrix, term: impl Fn(usize, f64) -> f64 + Sync) -> Vec<f64> {
    means_of_terms(matrix, |row, value| [term(row, value)]).into_flattened()
}
