//! The scalings that take logarithms.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::background::Background;
use crate::error::{Error, Result};
use crate::matrix::{Matrix, rows_mut};
use crate::simd::vectorised;

/// sign(p)·ln(1 + |p|/(scale·f)).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct RelativeLog {
    scale: f64,
    frequencies: Vec<f64>,
}

impl RelativeLog {
    pub fn fit(background: &Background, scale: f64) -> Result<Self> {
        Error::check_positive("scale", scale)?;
        let frequencies = background.frequencies()?.into_owned();
        Ok(Self { scale, frequencies })
    }

    pub fn apply(&self, matrix: &mut Matrix) {
        take_logs(matrix, |column| match self.frequencies[column] {
            0.0 => f64::INFINITY,
            f => self.scale * f,
        });
    }
}

/// Replaces each stored p by sign(p)·ln(1 + |p|/scale), with a scale for each column.
pub(super) fn take_logs(matrix: &mut Matrix, scale: impl Fn(usize) -> f64 + Sync) {
    let rows = rows_mut(matrix).into_par_iter();
    rows.for_each_init(Vec::new, |scales, (columns, values)| {
        scales.clear();
        scales.extend(columns.iter().map(|&column| scale(column as usize)));
        vectorised(
            #[inline(always)]
            || {
                for (value, scale) in values.iter_mut().zip(scales) {
                    let ratio = (f64::from(value.abs()) / *scale).min(f64::MAX);
                    let log = (ln_1p(ratio) as f32).copysign(*value);
                    *value = if *value == 0.0 { 0.0 } else { log };
                }
            },
        );
    });
}

/// ln(1 + x) for a finite x ≥ 0, within 10⁻¹² of its value. Unlike the standard one, it vectorises.
#[inline(always)]
fn ln_1p(x: f64) -> f64 {
    const MANTISSA_BITS: u32 = 52;
    // 1 + x = 2ᵉ·m with m between √½ and √2, and ln m = 2·artanh((m − 1)/(m + 1)).
    let bits = (1.0 + x).to_bits();
    let exponent = (bits - FRAC_1_SQRT_2.to_bits()) >> MANTISSA_BITS;
    let mantissa = f64::from_bits(bits - (exponent << MANTISSA_BITS));
    let above_one = if exponent == 0 { x } else { mantissa - 1.0 };
    let ratio = above_one / (above_one + 2.0);
    let mut series = 0.0;
    for power in [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = series * (ratio * ratio) + 2.0 / power;
    }
    f64::from(exponent as i32) * LN_2 + ratio * series
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_logarithm_matches_the_standard_one() {
        let mut x = 1e-300_f64;
        while x < f64::MAX {
            assert!((super::ln_1p(x) / x.ln_1p() - 1.0).abs() < 1e-12, "{x:e}");
            x *= 1.01;
        }
        assert_eq!(super::ln_1p(0.0), 0.0);
    }
}
