//! sign(p)·ln(1 + |p|/(scale·f))·f^exponent: the relative log, with rare columns' noise weighted down.

use serde::{Deserialize, Serialize};

use super::Background;
use super::relative_log::{self, RelativeLog};
use super::weight::Weights;
use crate::error::{Error, Result};
use crate::matrix::Matrix;

pub(super) fn fit(background: &Background, scale: f64, exponent: f64) -> Result<TemperedLog> {
    Error::check_positive("exponent", exponent)?;
    let weights = background
        .frequencies()?
        .iter()
        .map(|f| f.powf(exponent))
        .collect();
    Ok(TemperedLog {
        log: relative_log::fit(background, scale)?,
        weights,
    })
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct TemperedLog {
    log: RelativeLog,
    weights: Weights,
}

impl TemperedLog {
    pub fn apply(&self, matrix: &mut Matrix) {
        self.log.apply(matrix);
        self.weights.apply(matrix);
    }
}
