//! Borrowed input, sparse or dense.

use rayon::prelude::*;
use sprs::{CsMatI, CsMatViewI};

use crate::error::{Error, check_shape};
use crate::limits::{MAX_COLUMNS, MAX_VALUE};

/// A borrowed matrix with one example in each row.
///
/// Functions take `impl Into<Matrix>`, so a `&CsMatI<f32, u32, usize>` or a view of one, stored
/// by rows, is passed as it is. [`Matrix::dense`] wraps a slice.
#[derive(Debug, Clone, Copy)]
pub struct Matrix<'a>(Storage<'a>);

#[derive(Debug, Clone, Copy)]
enum Storage<'a> {
    Sparse(CsMatViewI<'a, f32, u32, usize>),
    Dense {
        values: &'a [f32],
        rows: usize,
        columns: usize,
    },
}

impl<'a> From<&'a CsMatI<f32, u32, usize>> for Matrix<'a> {
    fn from(matrix: &'a CsMatI<f32, u32, usize>) -> Self {
        matrix.view().into()
    }
}

impl<'a> From<CsMatViewI<'a, f32, u32, usize>> for Matrix<'a> {
    fn from(view: CsMatViewI<'a, f32, u32, usize>) -> Self {
        Self(Storage::Sparse(view))
    }
}

impl<'a> Matrix<'a> {
    /// Wraps `rows × columns` values laid out row after row.
    ///
    /// # Errors
    /// If the slice has another length.
    pub fn dense(values: &'a [f32], rows: usize, columns: usize) -> Result<Self, Error> {
        check_shape("matrix values", rows.saturating_mul(columns), values.len())?;
        Ok(Self(Storage::Dense {
            values,
            rows,
            columns,
        }))
    }

    pub(crate) fn rows(&self) -> usize {
        match self.0 {
            Storage::Sparse(view) => view.rows(),
            Storage::Dense { rows, .. } => rows,
        }
    }

    pub(crate) fn columns(&self) -> usize {
        match self.0 {
            Storage::Sparse(view) => view.cols(),
            Storage::Dense { columns, .. } => columns,
        }
    }

    pub(crate) fn row(&self, index: usize) -> Row<'a> {
        match self.0 {
            Storage::Sparse(view) => {
                let span = view.indptr().outer_inds_sz(index);
                let (_, columns, values) = view.into_raw_storage();
                // Indices are sorted and distinct, so a full row needs none.
                let columns = (span.len() < view.cols()).then(|| &columns[span.clone()]);
                Row {
                    columns,
                    values: &values[span],
                }
            }
            Storage::Dense {
                values, columns, ..
            } => Row {
                columns: None,
                values: &values[index * columns..][..columns],
            },
        }
    }

    /// Checks the layout, the width, and the values of the rows that `used` picks.
    pub(crate) fn check(
        &self,
        name: &'static str,
        columns: usize,
        used: impl Fn(usize) -> bool + Sync,
    ) -> Result<(), Error> {
        if matches!(self.0, Storage::Sparse(view) if view.is_csc()) {
            return Err(Error::ColumnMajor(name));
        }
        if columns > MAX_COLUMNS {
            return Err(Error::TooWide(columns));
        }
        check_shape("columns, as in the training data", columns, self.columns())?;
        let fault = (0..self.rows())
            .into_par_iter()
            .filter(|&row| used(row))
            .find_map_first(|row| {
                let value = first_beyond(self.row(row).values, MAX_VALUE)?;
                Some(Error::Value {
                    matrix: name,
                    row,
                    value,
                })
            });
        fault.map_or(Ok(()), Err)
    }
}

/// The first value that is NaN or larger in magnitude than `limit`.
pub(crate) fn first_beyond(values: &[f32], limit: f32) -> Option<f32> {
    let within = |value: &f32| value.abs() <= limit;
    // Unlike a search, a fold is vectorised.
    if values.iter().fold(true, |all, value| all & within(value)) {
        return None;
    }
    values.iter().copied().find(|value| !within(value))
}

/// One example.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Row<'a> {
    /// The column of each value, ascending; `None` when every column has a value.
    pub columns: Option<&'a [u32]>,
    pub values: &'a [f32],
}

impl Row<'_> {
    /// Visits the stored columns and their values in ascending order.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize, f32)) {
        match self.columns {
            Some(columns) => columns
                .iter()
                .zip(self.values)
                .for_each(|(&c, &v)| visit(c as usize, v)),
            None => self
                .values
                .iter()
                .enumerate()
                .for_each(|(c, &v)| visit(c, v)),
        }
    }

    pub fn nonzeros(self) -> usize {
        self.values.iter().filter(|&&value| value != 0.0).count()
    }
}
