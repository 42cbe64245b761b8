//! Numbers that may be left to tuning.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A number, or `"auto"`.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(with = "f64")]
pub enum Tunable {
    /// The user's number, or the default.
    Fixed(f64),
    /// To be chosen inside the background.
    Auto(Axis),
}

/// A key that is set to `"auto"`, and the values to try for it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// The key's dotted path, such as `systems.svm.c`.
    pub key: String,
    /// Its path within its system's table, such as `alpha` or `parts.0.cap`.
    pub name: String,
    /// The candidates. Tuning starts from the first.
    pub grid: Vec<f64>,
}

/// A grid as a key's schema holds it under `"auto"`: as text, since JSON has no infinity.
pub fn grid(values: &[f64]) -> Vec<String> {
    values.iter().map(f64::to_string).collect()
}
