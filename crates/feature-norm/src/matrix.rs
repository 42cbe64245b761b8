//! The input matrix: checks and row access.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::simd::vectorised;

/// The sparse matrix that transforms work on, with a row per observation and a column per feature.
/// One that is stored by rows (CSR) is used without a copy.
pub type Matrix = sprs::CsMatI<f32, u32, usize>;

/// The column indices and values of one row.
pub(crate) fn row(matrix: &Matrix, index: usize) -> (&[u32], &[f32]) {
    let range = matrix.indptr().outer_inds_sz(index);
    (&matrix.indices()[range.clone()], &matrix.data()[range])
}

/// The stored entries of one row as (column, value).
pub(crate) fn entries(matrix: &Matrix, index: usize) -> impl Iterator<Item = (usize, f64)> {
    let (columns, values) = row(matrix, index);
    columns
        .iter()
        .zip(values)
        .map(|(&column, &value)| (column as usize, f64::from(value)))
}

/// Every stored entry as (column, value), row after row.
pub(crate) fn all_entries(matrix: &Matrix) -> impl Iterator<Item = (usize, f64)> {
    (0..matrix.rows()).flat_map(|index| entries(matrix, index))
}

/// Every row, with its values open to change.
pub(crate) fn rows_mut(matrix: &mut Matrix) -> Vec<(&[u32], &mut [f32])> {
    let rows = matrix.outer_iterator_mut();
    rows.map(sprs::CsVecBase::into_raw_storage).collect()
}

/// Replaces each stored value but zero by `map(value)`, saturating at the range of `f32`.
pub(crate) fn map_values(matrix: &mut Matrix, map: impl Fn(f64) -> f64 + Sync) {
    rows_mut(matrix).par_iter_mut().for_each(|(_, values)| {
        for value in values.iter_mut().filter(|value| **value != 0.0) {
            *value = (map(f64::from(*value)) as f32).clamp(f32::MIN, f32::MAX);
        }
    });
}

/// Multiplies each stored value by its column's weight, several at a time, saturating at the range
/// of `f32`. A zero stays one even under an infinite weight.
pub(crate) fn weigh_columns(matrix: &mut Matrix, weights: &[f64]) {
    let rows = rows_mut(matrix).into_par_iter();
    rows.for_each_init(Vec::new, |own, (columns, values)| {
        own.clear();
        own.extend(columns.iter().map(|&column| weights[column as usize]));
        vectorised(
            #[inline(always)]
            || {
                for (value, &weight) in values.iter_mut().zip(&*own) {
                    let wide = f64::from(*value);
                    let weighted = if wide == 0.0 { wide } else { wide * weight };
                    *value = (weighted as f32).clamp(f32::MIN, f32::MAX);
                }
            },
        );
    });
}

/// A matrix of the given rows.
#[cfg(feature = "projections")]
pub(crate) fn stack<'a>(
    columns: usize,
    rows: impl Iterator<Item = (&'a [u32], &'a [f32])>,
) -> Matrix {
    let (mut starts, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for (row_columns, row_values) in rows {
        indices.extend_from_slice(row_columns);
        values.extend_from_slice(row_values);
        starts.push(values.len());
    }
    Matrix::new((starts.len() - 1, columns), starts, indices, values)
}

/// For each column, the number of rows in which it is not zero.
pub(crate) fn column_counts(matrix: &Matrix) -> Vec<usize> {
    let mut counts = vec![0; matrix.cols()];
    all_entries(matrix).for_each(|(column, value)| counts[column] += usize::from(value != 0.0));
    counts
}

/// The rows of each speaker, in the order of their labels.
pub(crate) fn rows_by_speaker(speakers: &[usize]) -> Vec<Vec<usize>> {
    let mut rows_of: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (row, &speaker) in speakers.iter().enumerate() {
        rows_of.entry(speaker).or_default().push(row);
    }
    rows_of.into_values().collect()
}

pub(crate) fn check_background(matrix: &Matrix) -> Result<()> {
    if matrix.rows() == 0 || matrix.cols() == 0 {
        return Err(Error::EmptyBackground);
    }
    check(matrix, matrix.cols())
}

/// Requires the given width and finite values.
pub(crate) fn check(matrix: &Matrix, columns: usize) -> Result<()> {
    Error::check_size("columns", matrix.cols(), columns)?;
    let failure = (0..matrix.rows()).into_par_iter().find_map_first(|index| {
        if is_finite(row(matrix, index).1) {
            return None;
        }
        let (column, value) = entries(matrix, index).find(|(_, value)| !value.is_finite())?;
        Some(Error::NotFinite {
            row: index,
            column,
            value: value as f32,
        })
    });
    failure.map_or(Ok(()), Err)
}

pub(crate) fn is_finite(values: &[f32]) -> bool {
    vectorised(
        // A fold has no early exit, so it vectorises.
        #[inline(always)]
        || {
            values
                .iter()
                .fold(true, |all, value| all & value.is_finite())
        },
    )
}
