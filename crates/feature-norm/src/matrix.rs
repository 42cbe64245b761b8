//! The input matrix: checks and row access.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::linalg::vectorised;

/// A CSR matrix with a row per observation and a column per feature.
pub type Matrix = sprs::CsMatI<f32, u32, usize>;

/// A matrix from dense rows of `f32` or `f64`. Values are rounded to `f32`, and zeros take no room.
///
/// # Errors
/// Rows of different lengths, or a value that is not finite as an `f32`.
pub fn matrix_from_rows<T: Copy + Into<f64>>(
    rows: impl IntoIterator<Item = impl AsRef<[T]>>,
) -> Result<Matrix> {
    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    let mut width = None;
    for (row, dense) in rows.into_iter().enumerate() {
        let dense = dense.as_ref();
        Error::check_size("columns", dense.len(), *width.get_or_insert(dense.len()))?;
        for (column, &value) in dense.iter().enumerate() {
            let value = value.into() as f32;
            if !value.is_finite() {
                return Err(Error::NotFinite { row, column, value });
            }
            if value != 0.0 {
                columns.push(column as u32);
                values.push(value);
            }
        }
        starts.push(values.len());
    }
    let shape = (starts.len() - 1, width.unwrap_or(0));
    Ok(Matrix::new(shape, starts, columns, values))
}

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

/// Requires CSR storage, the given width and finite values.
pub(crate) fn check(matrix: &Matrix, columns: usize) -> Result<()> {
    if !matrix.is_csr() {
        return Err(Error::NotCsr);
    }
    Error::check_size("columns", matrix.cols(), columns)?;
    let failure = (0..matrix.rows()).into_par_iter().find_map_first(|index| {
        // A fold has no early exit, so it vectorises.
        if row(matrix, index)
            .1
            .iter()
            .fold(true, |finite, value| finite & value.is_finite())
        {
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
