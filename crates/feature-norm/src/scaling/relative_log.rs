//! sign(p)·ln(1 + |p|/(scale·f)): the log ratio of a smoothed frequency to the background's,
//! shifted so that zeros stay zeros.

use serde::{Deserialize, Serialize};

use super::Background;
use super::log::take_logs;
use crate::error::{Error, Result};
use crate::matrix::Matrix;

pub(super) fn fit(background: &Background, scale: f64) -> Result<RelativeLog> {
    Error::check_positive("scale", scale)?;
    Ok(RelativeLog {
        scale,
        frequencies: background.frequencies()?.into_owned(),
    })
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct RelativeLog {
    scale: f64,
    frequencies: Vec<f64>,
}

impl RelativeLog {
    pub fn apply(&self, matrix: &mut Matrix) {
        take_logs(matrix, |column| match self.frequencies[column] {
            0.0 => f64::INFINITY,
            f => self.scale * f,
        });
    }
}
