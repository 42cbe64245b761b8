//! The caller's matrices, and their conversion to the form that the solver reads.

use std::borrow::Cow;

use ndarray::{ArrayBase, ArrayView2, Data, Ix2};
use sprs::{CsMatI, CsMatView, CsMatViewI, SpIndex};

use crate::error::{Error, check_shape};
use crate::limits::MAX_COLUMNS;
use crate::rows::Rows;

/// A borrowed matrix of `f32` or `f64`, with one example in each row.
///
/// Functions take `impl Into<Matrix>`, so you can pass a reference to, or a view of, any of these:
///
/// - a `sprs::CsMat`, or a `sprs::CsMatI<_, u32, usize>`, stored by rows or by columns;
/// - a two-dimensional `ndarray` array in any layout.
///
/// [`Matrix::dense`] wraps a slice. Values of `f32` that are stored row after row, either dense or with
/// `u32` indices, are read where they lie. Any other matrix is copied to that form in each call.
#[derive(Debug, Clone, Copy)]
pub struct Matrix<'a>(Values<'a>);

#[derive(Debug, Clone, Copy)]
enum Values<'a> {
    F32(Layout<'a, f32>),
    F64(Layout<'a, f64>),
}

#[derive(Debug, Clone, Copy)]
enum Layout<'a, T> {
    Dense(ArrayView2<'a, T>),
    SparseU32(CsMatViewI<'a, T, u32, usize>),
    SparseUsize(CsMatView<'a, T>),
}

macro_rules! from_views {
    ($($view:ty => $values:ident, $layout:ident;)*) => {$(
        impl<'a> From<$view> for Matrix<'a> {
            fn from(view: $view) -> Self {
                Self(Values::$values(Layout::$layout(view)))
            }
        }
    )*};
}

from_views! {
    ArrayView2<'a, f32> => F32, Dense;
    ArrayView2<'a, f64> => F64, Dense;
    CsMatViewI<'a, f32, u32, usize> => F32, SparseU32;
    CsMatViewI<'a, f64, u32, usize> => F64, SparseU32;
    CsMatView<'a, f32> => F32, SparseUsize;
    CsMatView<'a, f64> => F64, SparseUsize;
}

impl<'a, T, I: SpIndex> From<&'a CsMatI<T, I, usize>> for Matrix<'a>
where
    CsMatViewI<'a, T, I, usize>: Into<Self>,
{
    fn from(matrix: &'a CsMatI<T, I, usize>) -> Self {
        matrix.view().into()
    }
}

impl<'a, T, S: Data<Elem = T>> From<&'a ArrayBase<S, Ix2, T>> for Matrix<'a>
where
    ArrayView2<'a, T>: Into<Self>,
{
    fn from(array: &'a ArrayBase<S, Ix2, T>) -> Self {
        array.view().into()
    }
}

impl<'a> Matrix<'a> {
    /// Wraps `rows × columns` values of `f32` or `f64`, laid out row after row.
    ///
    /// # Errors
    /// If the slice has another length.
    pub fn dense<T>(values: &'a [T], rows: usize, columns: usize) -> Result<Self, Error>
    where
        ArrayView2<'a, T>: Into<Self>,
    {
        check_shape("matrix values", rows.saturating_mul(columns), values.len())?;
        let view = ArrayView2::from_shape((rows, columns), values);
        // Only a matrix without values can have a side that is too long for `ndarray`.
        view.map(Into::into).map_err(|_| Error::Shape {
            what: "rows or columns at most",
            expected: isize::MAX.unsigned_abs(),
            found: rows.max(columns),
        })
    }

    /// Borrows the values if the solver can read them as they are, and otherwise copies them.
    pub(crate) fn prepare(self) -> Result<Prepared<'a>, Error> {
        let columns = match self.0 {
            Values::F32(layout) => layout.columns(),
            Values::F64(layout) => layout.columns(),
        };
        if columns > MAX_COLUMNS {
            return Err(Error::TooWide(columns));
        }
        Ok(match self.0 {
            Values::F32(Layout::SparseU32(view)) if view.is_csr() => Prepared::SparseView(view),
            Values::F32(layout @ Layout::Dense(view)) => match view.to_slice() {
                Some(values) => Prepared::Dense(values.into(), view.dim()),
                None => layout.copy(),
            },
            Values::F32(layout) => layout.copy(),
            Values::F64(layout) => layout.copy(),
        })
    }
}

impl<T: Copy + Default + Into<f64>> Layout<'_, T> {
    fn columns(&self) -> usize {
        match self {
            Self::Dense(view) => view.ncols(),
            Self::SparseU32(view) => view.cols(),
            Self::SparseUsize(view) => view.cols(),
        }
    }

    fn copy(self) -> Prepared<'static> {
        match self {
            Self::Dense(view) => Prepared::Dense(view.iter().map(rounded).collect(), view.dim()),
            Self::SparseU32(view) => copy_sparse(view),
            Self::SparseUsize(view) => copy_sparse(view),
        }
    }
}

fn copy_sparse<T: Copy + Default + Into<f64>, I: SpIndex>(
    view: CsMatViewI<T, I, usize>,
) -> Prepared<'static> {
    if view.is_csc() {
        return copy_sparse(view.to_csr().view());
    }
    let starts = view.proper_indptr().into_owned();
    let columns = view.indices().iter().map(|column| column.index() as u32);
    let values = view.data().iter().map(rounded).collect();
    Prepared::Sparse(CsMatI::new(view.shape(), starts, columns.collect(), values))
}

fn rounded<T: Copy + Into<f64>>(value: &T) -> f32 {
    (*value).into() as f32
}

/// A matrix in the solver's form, which is the caller's own memory where that is possible.
pub(crate) enum Prepared<'a> {
    /// The values row after row, and the numbers of rows and columns.
    Dense(Cow<'a, [f32]>, (usize, usize)),
    Sparse(CsMatI<f32, u32, usize>),
    SparseView(CsMatViewI<'a, f32, u32, usize>),
}

impl Prepared<'_> {
    pub fn view(&self) -> Rows<'_> {
        match *self {
            Self::Dense(ref values, (rows, columns)) => Rows::Dense {
                values,
                rows,
                columns,
            },
            Self::Sparse(ref matrix) => Rows::Sparse(matrix.view()),
            Self::SparseView(view) => Rows::Sparse(view),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_solvers_own_forms_are_not_copied() {
        let values = [1.0_f32, 2.0];
        let sparse = CsMatI::<f32, u32, usize>::new((1, 2), vec![0, 1], vec![1], vec![3.0]);
        for (matrix, original) in [
            (Matrix::dense(&values, 1, 2).unwrap(), &values[..]),
            (Matrix::from(&sparse), sparse.data()),
        ] {
            let prepared = matrix.prepare().unwrap();
            assert!(std::ptr::eq(prepared.view().row(0).values, original));
        }
    }
}
