//! sign(p)·|p|^exponent.

use serde::{Deserialize, Serialize};

use super::Background;
use crate::error::{Error, Result};
use crate::matrix::{Matrix, map_values};

pub(super) fn fit(_: &Background, exponent: f64) -> Result<Power> {
    Error::check_positive("exponent", exponent)?;
    Ok(Power { exponent })
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Power {
    exponent: f64,
}

impl Power {
    pub fn apply(&self, matrix: &mut Matrix) {
        map_values(matrix, |_, p| p.abs().powf(self.exponent).copysign(p));
    }
}
