//! NumPy arrays, and sparse matrices as the arrays that SciPy's CSR has.

use std::convert::Infallible;

use feature_norm::Matrix;
use numpy::{Element, IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Numbers that are gathered without the GIL, and reach Python as a NumPy array without a copy.
#[derive(Default)]
pub struct Array<T>(pub Vec<T>);

impl<'py, T: Element> IntoPyObject<'py> for Array<T> {
    type Target = PyArray1<T>;
    type Output = Bound<'py, PyArray1<T>>;
    type Error = Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Infallible> {
        Ok(self.0.into_pyarray(py))
    }
}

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
#[derive(Default, IntoPyObject)]
pub struct Rows<T: Element> {
    pub data: Array<T>,
    pub indices: Array<u32>,
    pub indptr: Array<usize>,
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

impl From<Matrix> for Rows<f32> {
    fn from(matrix: Matrix) -> Self {
        let columns = matrix.cols();
        let (starts, indices, values) = matrix.into_raw_storage();
        Self {
            data: Array(values),
            indices: Array(indices),
            indptr: Array(starts),
            columns,
        }
    }
}
