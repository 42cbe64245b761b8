//! Every call into faer's decompositions: `f64` only, as they are slow to compile, and on one
//! thread, whatever faer's global setting.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::{llt, llt_pivoting};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::prelude::default;
use faer::{Mat, MatMut, MatRef, Par};

use super::Dense;
use crate::error::{Error, Result};

/// Overwrites the lower triangle of a positive definite matrix with its Cholesky factor.
pub(super) fn cholesky(matrix: MatMut<f64>) -> Result<()> {
    let size = llt::factor::cholesky_in_place_scratch::<f64>(matrix.nrows(), Par::Seq, default());
    let mut buffer = MemBuffer::new(size);
    let stack = MemStack::new(&mut buffer);
    llt::factor::cholesky_in_place(matrix, default(), Par::Seq, stack, default())
        .map(drop)
        .map_err(|_| Error::IllConditioned)
}

/// Overwrites a square matrix with the inverse of its lower triangle.
pub(super) fn invert_lower(mut matrix: MatMut<f64>) {
    let mut inverse = Mat::zeros(matrix.nrows(), matrix.ncols());
    invert_lower_triangular(inverse.as_mut(), matrix.as_ref(), Par::Seq);
    matrix.copy_from(inverse);
}

/// Factors a Gram matrix as Z·Zᵀ, where Z has a column for each of a set of independent rows.
///
/// Returns Z and those rows, in the order that makes their part of Z lower triangular. A row is
/// dependent when less than `tolerance` of its squared length lies outside the others' span.
pub(crate) fn pivoted_cholesky(mut gram: Dense, tolerance: f64) -> Result<(Dense, Vec<usize>)> {
    let size = gram.rows;
    let lengths: Vec<f64> = (0..size)
        .map(|index| gram.row(index)[index].sqrt())
        .collect();
    if lengths.iter().all(|&length| length == 0.0) {
        return Ok((Dense::zeros(size, 0), Vec::new()));
    }
    gram.for_each_row(|index, row| {
        for (value, length) in row
            .iter_mut()
            .zip(&lengths)
            .filter(|(value, _)| **value != 0.0)
        {
            *value /= length * lengths[index];
        }
    });
    let (mut order, mut places) = (vec![0_usize; size], vec![0_usize; size]);
    let scratch =
        llt_pivoting::factor::cholesky_in_place_scratch::<usize, f64>(size, Par::Seq, default());
    let (info, _) = llt_pivoting::factor::cholesky_in_place(
        gram.view_mut().transpose_mut(),
        &mut order,
        &mut places,
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
        default(),
    )
    .map_err(|_| Error::IllConditioned)?;

    let factor = gram.view().transpose();
    let rank = (0..info.rank)
        .take_while(|&j| factor[(j, j)].powi(2) > tolerance)
        .count();
    let mut coordinates = Dense::zeros(size, rank);
    coordinates.for_each_row(|index, row| {
        for (j, value) in row.iter_mut().enumerate().take(places[index] + 1) {
            *value = factor[(places[index], j)] * lengths[index];
        }
    });
    order.truncate(rank);
    Ok((coordinates, order))
}

/// The `count` largest eigenvalues of a symmetric matrix, descending, and an eigenvector a row.
/// Only the lower triangle is read.
pub(super) fn largest_eigenpairs(matrix: MatRef<f64>, count: usize) -> Result<(Vec<f64>, Dense)> {
    let size = matrix.nrows();
    let (mut values, mut vectors) = (Diag::<f64>::zeros(size), Mat::zeros(size, size));
    let scratch =
        self_adjoint_evd_scratch::<f64>(size, ComputeEigenvectors::Yes, Par::Seq, default());
    let mut buffer = MemBuffer::new(scratch);
    let stack = MemStack::new(&mut buffer);
    self_adjoint_evd(
        matrix,
        values.as_mut(),
        Some(vectors.as_mut()),
        Par::Seq,
        stack,
        default(),
    )
    .map_err(|_| Error::IllConditioned)?;
    let mut largest = Dense::zeros(count, size);
    largest.view_mut().copy_from(
        vectors
            .as_ref()
            .reverse_cols()
            .subcols(0, count)
            .transpose(),
    );
    Ok((
        (size - count..size)
            .rev()
            .map(|index| values[index])
            .collect(),
        largest,
    ))
}
