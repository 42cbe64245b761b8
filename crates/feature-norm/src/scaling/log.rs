//! sign(p)·ln(1 + |p|/scale).

use serde::{Deserialize, Serialize};

use super::Background;
use crate::error::{Error, Result};
use crate::matrix::{Matrix, map_values};

pub(super) fn fit(_: &Background, scale: f64) -> Result<Log> {
    Error::check_positive("scale", scale)?;
    Ok(Log { scale })
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Log {
    scale: f64,
}

impl Log {
    pub fn apply(&self, matrix: &mut Matrix) {
        map_values(matrix, |_, p| signed_log(p, self.scale));
    }
}

pub(super) fn signed_log(p: f64, scale: f64) -> f64 {
    (p.abs() / scale).ln_1p().copysign(p)
}
