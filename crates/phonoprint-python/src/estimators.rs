//! Scalings and the linear SVM, on matrices.

use feature_norm::{Matrix, Scaling};
use phonoprint::Result;
use phonoprint_config::ScalingSpec;
use pyo3::prelude::*;
use svm_linear::{Background, Model, Params};

use crate::errors::request;
use crate::matrix::{Array, GivenRows, Rows};
use crate::work::Work;

/// Fits the scaling that the JSON of a config's `keys` names, and returns it as bytes.
#[pyfunction]
pub fn fit_scaling(
    py: Python,
    keys: String,
    background: GivenRows,
    frequencies: Option<Vec<f64>>,
) -> PyResult<Vec<u8>> {
    let background = background.matrix()?;
    Work::default().compute(py, move || {
        let keys: serde_json::Value = serde_json::from_str(&keys).map_err(request)?;
        let settings = ScalingSpec::settings_from(&keys)?;
        let scaling = Scaling::fit(&settings, &background, frequencies.as_deref());
        rmp_serde::to_vec(&scaling.map_err(request)?).map_err(request)
    })
}

/// Applies what [`fit_scaling`] gave.
#[pyfunction]
pub fn scale(py: Python, scaling: &[u8], rows: GivenRows) -> PyResult<Rows<f32>> {
    let (scaling, mut matrix) = (scaling.to_vec(), rows.matrix()?);
    Work::default().compute(py, move || {
        let scaling: Scaling = rmp_serde::from_slice(&scaling).map_err(request)?;
        scaling.apply(&mut matrix).map_err(request)?;
        Ok(matrix.into())
    })
}

/// One class against the rest.
#[derive(IntoPyObject)]
pub struct FittedSvm {
    weights: Array<f32>,
    bias: f64,
    has_converged: bool,
}

/// The cost is `c` over the negatives' mean squared distance from their mean, as in a system.
#[pyfunction]
pub fn fit_svm(
    py: Python,
    rows: GivenRows,
    is_positive: Vec<bool>,
    c: f64,
    positive_weight: f64,
) -> PyResult<FittedSvm> {
    let matrix = rows.matrix()?;
    let model =
        Work::default().compute(py, move || train(&matrix, &is_positive, c, positive_weight))?;
    Ok(FittedSvm {
        weights: Array(model.weights),
        bias: model.bias,
        has_converged: model.convergence.converged,
    })
}

fn train(matrix: &Matrix, is_positive: &[bool], c: f64, positive_weight: f64) -> Result<Model> {
    let mut negatives = Matrix::zero((0, matrix.cols()));
    for (row, _) in matrix
        .outer_iterator()
        .zip(is_positive)
        .filter(|(_, is_positive)| !**is_positive)
    {
        negatives = negatives.append_outer_csvec(row);
    }
    let spread = Background::new(&negatives)
        .map_err(request)?
        .mean_squared_distance();
    let params = Params {
        positive_weight,
        ..Params::new(if spread > 0.0 { c / spread } else { c })
    };
    svm_linear::train(matrix, is_positive, &params).map_err(request)
}
