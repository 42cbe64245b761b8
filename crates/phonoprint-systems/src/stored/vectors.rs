//! The fitted steps from a side to its vector.

use feature_norm::{Chain, Emphasis, Scaling};
use phonoprint_extract::Source;
use serde::{Deserialize, Serialize};

/// The parts stand side by side, and then pass through the chain of transforms.
#[derive(Serialize, Deserialize)]
pub struct Vectoriser {
    pub parts: Vec<Part>,
    pub chain: Chain,
}

/// One feature set: its source's values, scaled, emphasised and multiplied by `factor`.
#[derive(Serialize, Deserialize)]
pub struct Part {
    pub source: Source,
    pub scaling: Scaling,
    pub emphasis: Option<Emphasis>,
    pub factor: f32,
}
