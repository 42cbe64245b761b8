//! How far a speaker is drawn towards the background.

use crate::error::{Error, positive, require};

/// The background's share α of a smoothed distribution.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Smoothing(pub(crate) f64);

impl Smoothing {
    /// Accepts 0 < α ≤ 1. At 0, one n-gram that the speaker never used would score −∞.
    pub fn new(alpha: f64) -> Result<Self, Error> {
        let valid = alpha > 0.0 && alpha <= 1.0;
        require(valid, "alpha", alpha, "above 0 and at most 1").map(Self)
    }
}

/// The number of counts at which a node of a tree trusts the speaker as much as its prior.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Relevance(pub(crate) f64);

impl Relevance {
    /// Accepts any finite number above 0.
    pub fn new(counts: f64) -> Result<Self, Error> {
        positive("relevance", counts).map(Self)
    }
}
