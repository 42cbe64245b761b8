//! Results with rows and columns.

use std::borrow::Cow;
use std::ops::Index;

use ndarray::{Array2, ArrayView2};

use crate::convert::ToMatrix;
use crate::error::Result;
use crate::matrix::Matrix;
use crate::projections::linalg::Dense;

/// A dense matrix of `f64`. Read it as `matrix[(row, column)]`, or a row at a time.
///
/// A single index counts through the values row after row, which suits a matrix of one row. As
/// with a slice, an index past the end panics; [`get`](Self::get) does not.
#[derive(Debug, Clone, PartialEq)]
pub struct DenseMatrix(pub(crate) Dense);

impl DenseMatrix {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.0.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.0.columns
    }

    /// One value, if the matrix has that row and column.
    pub fn get(&self, row: usize, column: usize) -> Option<f64> {
        (row < self.rows() && column < self.columns()).then(|| self[(row, column)])
    }

    /// One row.
    ///
    /// # Panics
    /// If `row` is not below [`rows`](Self::rows).
    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        assert!(row < self.rows(), "there is no row {row}");
        self.0.row(row)
    }

    /// Every row, first to last.
    pub fn iter_rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        (0..self.rows()).map(|row| self.row(row))
    }

    /// All values, row after row.
    pub fn as_slice(&self) -> &[f64] {
        &self.0.values
    }

    /// The same, without a copy.
    pub fn into_vec(self) -> Vec<f64> {
        self.0.values
    }

    /// The same values as an `ndarray` view, which `svm-linear` also accepts.
    pub fn view(&self) -> ArrayView2<'_, f64> {
        ArrayView2::from_shape((self.rows(), self.columns()), self.as_slice()).expect(FILLED)
    }
}

const FILLED: &str = "a dense matrix has a value for each row and column";

impl From<DenseMatrix> for Array2<f64> {
    fn from(dense: DenseMatrix) -> Self {
        Self::from_shape_vec((dense.rows(), dense.columns()), dense.into_vec()).expect(FILLED)
    }
}

impl ToMatrix for DenseMatrix {
    fn to_matrix(&self) -> Result<Cow<'_, Matrix>> {
        Ok(Cow::Owned(self.view().to_matrix()?.into_owned()))
    }
}

impl From<&Matrix> for DenseMatrix {
    /// Writes a sparse matrix out in full, such as one that has been scaled.
    fn from(sparse: &Matrix) -> Self {
        let mut dense = Dense::zeros(sparse.rows(), sparse.cols());
        for (&value, (row, column)) in sparse {
            dense.values[row as usize * sparse.cols() + column as usize] = value.into();
        }
        Self(dense)
    }
}

impl Index<(usize, usize)> for DenseMatrix {
    type Output = f64;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.row(row)[column]
    }
}

impl Index<usize> for DenseMatrix {
    type Output = f64;

    #[inline]
    fn index(&self, position: usize) -> &f64 {
        &self.0.values[position]
    }
}
