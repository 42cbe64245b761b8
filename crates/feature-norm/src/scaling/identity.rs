//! No scaling.

use serde::{Deserialize, Serialize};

use super::Background;
use crate::error::Result;
use crate::matrix::Matrix;

pub(super) fn fit(_: &Background) -> Result<Identity> {
    Ok(Identity {})
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Identity {}

impl Identity {
    pub fn apply(&self, _: &mut Matrix) {}
}
