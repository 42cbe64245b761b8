//! sign(p)·√|p|. On frequencies, inner products become Bhattacharyya coefficients.

use serde::{Deserialize, Serialize};

use super::Background;
use crate::error::Result;
use crate::matrix::{Matrix, map_values};

pub(super) fn fit(_: &Background) -> Result<Sqrt> {
    Ok(Sqrt {})
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Sqrt {}

impl Sqrt {
    pub fn apply(&self, matrix: &mut Matrix) {
        map_values(matrix, |_, p| p.abs().sqrt().copysign(p));
    }
}
