//! Sparse matrices, as the arrays that SciPy's CSR has.

use feature_norm::Matrix;
use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A matrix from Python, with each row's columns ascending.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct GivenRows<'py> {
    data: PyReadonlyArray1<'py, f32>,
    indices: PyReadonlyArray1<'py, u32>,
    indptr: PyReadonlyArray1<'py, usize>,
    columns: usize,
}

/// A matrix for Python.
#[derive(IntoPyObject)]
pub struct Rows<'py, T: numpy::Element> {
    pub data: Bound<'py, PyArray1<T>>,
    pub indices: Bound<'py, PyArray1<u32>>,
    pub indptr: Bound<'py, PyArray1<usize>>,
    pub columns: usize,
}

impl GivenRows<'_> {
    /// A copy, which Python cannot change while it is worked on.
    pub fn matrix(&self) -> PyResult<Matrix> {
        let starts = self.indptr.to_vec()?;
        let shape = (starts.len().saturating_sub(1), self.columns);
        Matrix::try_new(shape, starts, self.indices.to_vec()?, self.data.to_vec()?)
            .map_err(|(.., error)| PyValueError::new_err(error.to_string()))
    }
}

impl<'py> Rows<'py, f32> {
    pub fn of(py: Python<'py>, matrix: Matrix) -> Self {
        let columns = matrix.cols();
        let (starts, indices, values) = matrix.into_raw_storage();
        Self {
            data: values.into_pyarray(py),
            indices: indices.into_pyarray(py),
            indptr: starts.into_pyarray(py),
            columns,
        }
    }
}
