//! The general weight min(cap, g(1/f)), and the column weights that several scalings fit.

use serde::{Deserialize, Serialize};

use super::Background;
use crate::error::{Error, Result};
use crate::matrix::{Matrix, map_with_columns, weighted};

/// How a column's weight grows with its rarity 1/f.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Growth {
    /// g(x) = x^exponent, for an exponent of 0 or more. One half gives TFLLR.
    Power(f64),
    /// g(x) = 1 + ln x, which gives TFLOG.
    Log,
}

pub(super) fn fit(background: &Background, growth: Growth, cap: Option<f64>) -> Result<Weights> {
    let cap = cap.unwrap_or(f64::INFINITY);
    if cap.is_nan() || cap <= 0.0 {
        return Err(Error::Setting {
            name: "cap",
            value: cap,
            expected: "above 0",
        });
    }
    if let Growth::Power(value) = growth
        && !(0.0..f64::INFINITY).contains(&value)
    {
        let expected = "a finite number, 0 or more";
        return Err(Error::Setting {
            name: "exponent",
            value,
            expected,
        });
    }
    let weight = |&f: &f64| match growth {
        _ if f == 0.0 => 0.0,
        Growth::Power(exponent) => f.powf(-exponent).min(cap).min(f64::MAX),
        Growth::Log => (1.0 - f.ln()).min(cap),
    };
    Ok(background.frequencies()?.iter().map(weight).collect())
}

/// One factor for each column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Weights {
    weights: Vec<f64>,
}

impl Weights {
    pub fn apply(&self, matrix: &mut Matrix) {
        map_with_columns(matrix, &self.weights, weighted);
    }
}

impl FromIterator<f64> for Weights {
    fn from_iter<I: IntoIterator<Item = f64>>(weights: I) -> Self {
        Self {
            weights: weights.into_iter().collect(),
        }
    }
}
