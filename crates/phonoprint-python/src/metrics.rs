//! The metrics of two arrays of scores.

use eval_metrics::{Costs, Scores};
use numpy::{PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::{raise, request};
use crate::work::Work;

/// The prior and costs of a decision.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct CostKeys {
    p_target: f64,
    c_miss: f64,
    c_fa: f64,
}

impl CostKeys {
    pub fn checked(&self, py: Python) -> PyResult<Costs> {
        let costs = Costs::new(self.p_target, self.c_miss, self.c_fa);
        raise(py, costs.map_err(request))
    }
}

/// The figures, named as in `metrics.json`, as JSON.
#[pyfunction]
pub fn metrics(
    py: Python,
    targets: PyReadonlyArray1<f64>,
    nontargets: PyReadonlyArray1<f64>,
    costs: CostKeys,
) -> PyResult<String> {
    let (targets, nontargets, costs) =
        (targets.to_vec()?, nontargets.to_vec()?, costs.checked(py)?);
    Work::default().compute(py, move || {
        let scores = Scores::new(targets, nontargets).map_err(request)?;
        let figures = serde_json::json!({
            "eer": scores.eer(),
            "min_dcf": scores.min_dcf(costs),
            "targets": scores.targets().len(),
            "nontargets": scores.nontargets().len(),
            "hull_eer": scores.hull_eer(),
            "cllr": scores.cllr(),
            "min_cllr": scores.min_cllr(),
            "actual_dcf": scores.actual_dcf(costs),
            "linkability": scores.linkability(),
            "zebra": scores.zebra(),
            "looks_inverted": scores.looks_inverted(),
            "costs": costs,
        });
        Ok(figures.to_string())
    })
}
