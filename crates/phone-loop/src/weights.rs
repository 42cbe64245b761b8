//! How paths are weighted against each other.

use crate::error::{Result, require};

/// A path's weight is exp(`scale` × (its log probability + `phone_bonus` × its phones)).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PathWeights {
    /// Above 0. The lower it is, the more paths count.
    pub scale: f64,
    /// In nats, for each phone that is entered. The higher it is, the shorter phones become.
    pub phone_bonus: f64,
}

impl PathWeights {
    /// A scale, and no bonus.
    pub const fn scaled(scale: f64) -> Self {
        Self {
            scale,
            phone_bonus: 0.0,
        }
    }

    pub(crate) fn validate(self) -> Result<()> {
        require(
            self.scale > 0.0 && self.scale.is_finite() && self.phone_bonus.abs() <= 1e6,
            "the acoustic scale must be above 0, and the phone bonus within a million nats of 0",
        )
    }
}
