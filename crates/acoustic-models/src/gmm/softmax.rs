//! Softmax with a polynomial exponential, in loops that vectorise across frames.

use pulp::{Arch, Simd, WithSimd};

use super::frames::BLOCK;

/// Exponents below this give 0, so that no denormal number slows the products that follow.
const CUTOFF: f32 = -40.0;

/// Turns each row of a column-major matrix of log densities into probabilities.
///
/// Returns the sum over the rows of ln Σₖ exp(valueₖ). There are at most [`BLOCK`] rows.
pub(crate) fn softmax_across_columns(values: &mut [f32], rows: usize) -> f64 {
    Arch::new().dispatch(Softmax { values, rows })
}

struct Softmax<'a> {
    values: &'a mut [f32],
    rows: usize,
}

impl WithSimd for Softmax<'_> {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> f64 {
        let Self { values, rows } = self;
        let peaks = &mut [f32::MIN; BLOCK][..rows];
        let sums = &mut [0.0_f32; BLOCK][..rows];
        for column in values.chunks_exact(rows) {
            for (peak, &value) in peaks.iter_mut().zip(column) {
                *peak = if value > *peak { value } else { *peak };
            }
        }
        for column in values.chunks_exact_mut(rows) {
            for ((value, peak), sum) in column.iter_mut().zip(&*peaks).zip(&mut *sums) {
                *value = exp(*value - peak);
                *sum += *value;
            }
        }
        let mut total = 0.0;
        for (sum, &peak) in sums.iter_mut().zip(&*peaks) {
            total += f64::from(peak) + f64::from(sum.ln());
            // The sum is at least 1 unless every density overflowed; that frame then counts for nothing.
            *sum = 1.0 / sum.max(1.0);
        }
        for column in values.chunks_exact_mut(rows) {
            for (value, scale) in column.iter_mut().zip(&*sums) {
                *value *= scale;
            }
        }
        total
    }
}

/// eˣ for x ≤ 0, as 2ⁿ·eʳ with |r| ≤ ½ ln 2 and a Taylor series for eʳ. Relative error is below 10⁻⁵.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding 1.5·2²³ rounds to an integer and leaves it in the low bits; 127 is the exponent's bias.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0)))));
    let value = series * f32::from_bits(rounded.to_bits() << 23);
    if x > CUTOFF { value } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::exp;

    #[test]
    fn exponential_matches_the_standard_one() {
        for step in 0..40_000 {
            let x = step as f32 * -0.001;
            assert!(
                (exp(x) / x.exp() - 1.0).abs() < 1e-5 || x <= super::CUTOFF,
                "{x}"
            );
        }
        assert_eq!(
            [exp(0.0), exp(-41.0), exp(-1e30), exp(f32::NEG_INFINITY)],
            [1.0, 0.0, 0.0, 0.0]
        );
    }
}
