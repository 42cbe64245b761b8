//! The scalings that multiply each column by a weight.

use serde::{Deserialize, Serialize};

use super::background::Background;
use super::settings::Growth;
use crate::column_sums::column_means;
use crate::error::{Error, Result};
use crate::matrix::{Matrix, all_entries, column_counts, weigh_columns};

/// One factor for each column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Weights {
    weights: Vec<f64>,
}

impl Weights {
    /// min(cap, g(1/f)).
    pub fn by_rarity(background: &Background, growth: Growth, cap: Option<f64>) -> Result<Self> {
        let cap = cap.unwrap_or(f64::INFINITY);
        Error::check_setting(cap > 0.0, "cap", cap, "above 0")?;
        if let Growth::Power(exponent) = growth {
            let valid = (0.0..f64::INFINITY).contains(&exponent);
            Error::check_setting(valid, "exponent", exponent, "a finite number, 0 or more")?;
        }
        let weight = |&f: &f64| match growth {
            _ if f == 0.0 => 0.0,
            Growth::Power(exponent) => f.powf(-exponent).min(cap).min(f64::MAX),
            Growth::Log => (1.0 - f.ln()).min(cap),
        };
        let weights = background.frequencies()?.iter().map(weight).collect();
        Ok(Self { weights })
    }

    /// f^exponent.
    pub fn by_frequency(background: &Background, exponent: f64) -> Result<Self> {
        Error::check_positive("exponent", exponent)?;
        let frequencies = background.frequencies()?;
        let weights = frequencies.iter().map(|f| f.powf(exponent)).collect();
        Ok(Self { weights })
    }

    /// ln(background rows / rows that hold the column).
    pub fn by_rows_that_hold(background: &Background) -> Self {
        let rows = background.matrix.rows() as f64;
        let weight = |&holders: &usize| match holders {
            0 => 0.0,
            _ => (rows / holders as f64).ln(),
        };
        let holders = column_counts(background.matrix);
        let weights = holders.iter().map(weight).collect();
        Self { weights }
    }

    /// 1/σ, with σ² = Σ(p − mean)²/n over the n background rows, zeros included.
    pub fn by_deviation(background: &Background) -> Self {
        let rows = background.matrix.rows();
        // Two passes, so that a constant column has a variance of exactly zero.
        let means = column_means(background.matrix, |_, x| x);
        let mut sums = vec![(0.0, rows); means.len()];
        all_entries(background.matrix).for_each(|(column, p)| {
            let (squares, absent) = &mut sums[column];
            *squares += (p - means[column]).powi(2);
            *absent -= 1;
        });
        let weight = |((squares, absent), mean): ((f64, usize), f64)| {
            let variance = (squares + absent as f64 * mean * mean) / rows as f64;
            if variance > 0.0 {
                variance.sqrt().recip()
            } else {
                0.0
            }
        };
        let weights = sums.into_iter().zip(means).map(weight).collect();
        Self { weights }
    }

    pub fn apply(&self, matrix: &mut Matrix) {
        weigh_columns(matrix, &self.weights);
    }
}
