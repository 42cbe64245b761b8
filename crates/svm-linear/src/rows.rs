//! Rows in the one form that the solver reads.

use rayon::prelude::*;
use sprs::CsMatViewI;

use crate::error::{Error, check_shape};
use crate::limits::MAX_VALUE;

/// Borrowed examples of `f32`, stored row after row.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Rows<'a> {
    Sparse(CsMatViewI<'a, f32, u32, usize>),
    Dense {
        values: &'a [f32],
        rows: usize,
        columns: usize,
    },
}

impl<'a> Rows<'a> {
    pub fn rows(&self) -> usize {
        match *self {
            Self::Sparse(view) => view.rows(),
            Self::Dense { rows, .. } => rows,
        }
    }

    pub fn columns(&self) -> usize {
        match *self {
            Self::Sparse(view) => view.cols(),
            Self::Dense { columns, .. } => columns,
        }
    }

    pub fn row(&self, index: usize) -> Row<'a> {
        match *self {
            Self::Sparse(view) => {
                let span = view.indptr().outer_inds_sz(index);
                let (_, columns, values) = view.into_raw_storage();
                // Indices are sorted and distinct, so a full row needs none.
                let columns = (span.len() < view.cols()).then(|| &columns[span.clone()]);
                Row {
                    columns,
                    values: &values[span],
                }
            }
            Self::Dense {
                values, columns, ..
            } => Row {
                columns: None,
                values: &values[index * columns..][..columns],
            },
        }
    }

    /// Checks the width, and the values of the rows that `used` picks.
    pub fn check(
        &self,
        name: &'static str,
        columns: usize,
        used: impl Fn(usize) -> bool + Sync,
    ) -> Result<(), Error> {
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
