//! Arithmetic on rows of values, written so that it compiles to vector instructions.
//!
//! Nothing here fuses a multiply with an add, and sums run in a fixed order, so every processor gives the same bits.

use std::array::from_fn;
use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

const LANES: usize = 16;

/// Runs `work` compiled for the widest vectors at hand. It must be inlined, with all that it calls.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// The sum of a `term` of each pair of values at one place in two rows of equal length.
#[inline(always)]
pub(crate) fn sum_of(first: &[f32], second: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((first, first_rest), (second, second_rest)) =
        (first.as_chunks::<LANES>(), second.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (first, second) in first.iter().zip(second) {
        sums = from_fn(|lane| sums[lane] + term(first[lane], second[lane]));
    }
    let halves: [f32; 8] = from_fn(|lane| sums[lane] + sums[lane + 8]);
    let quarters: [f32; 4] = from_fn(|lane| halves[lane] + halves[lane + 4]);
    let rest = first_rest
        .iter()
        .zip(second_rest)
        .map(|(&one, &other)| term(one, other));
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]) + rest.sum::<f32>()
}

#[inline(always)]
pub(crate) fn dot(first: &[f32], second: &[f32]) -> f32 {
    sum_of(first, second, |one, other| one * other)
}

/// The natural logarithm of a positive, normal number, within about 2·10⁻⁷ of its value.
#[inline(always)]
pub(crate) fn ln(x: f32) -> f32 {
    const MANTISSA_BITS: u32 = 23;
    // x = m·2ᵉ with m between √½ and √2, and ln m = 2·atanh((m − 1) / (m + 1)).
    let exponent = x
        .to_bits()
        .wrapping_sub(FRAC_1_SQRT_2.to_bits())
        .cast_signed()
        >> MANTISSA_BITS;
    let mantissa = f32::from_bits(
        x.to_bits()
            .wrapping_sub(exponent.cast_unsigned() << MANTISSA_BITS),
    );
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let square = ratio * ratio;
    let series = 2.0
        + square * (2.0 / 3.0 + square * (2.0 / 5.0 + square * (2.0 / 7.0 + square * (2.0 / 9.0))));
    exponent as f32 * LN_2 + ratio * series
}

/// Writes each value less the mean of those within `reach` of it, for the values that have all those neighbours.
#[inline(always)]
pub(crate) fn less_neighbours(values: &[f32], reach: usize, out: &mut [f32]) {
    out.fill(0.0);
    for start in 0..=2 * reach {
        for (sum, value) in out.iter_mut().zip(&values[start..]) {
            *sum += value;
        }
    }
    for (own, value) in out.iter_mut().zip(&values[reach..]) {
        *own = value - *own / (2 * reach + 1) as f32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logarithm_matches_the_standard_one() {
        for step in -87_000..88_000 {
            let x = (step as f32 / 1000.0).exp();
            let exact = f64::from(x).ln();
            assert!(
                (f64::from(ln(x)) - exact).abs() <= 3e-7 * exact.abs(),
                "{x}"
            );
        }
    }

    #[test]
    fn sums_take_in_the_values_past_the_last_whole_vector() {
        let values = Vec::from_iter((1..=37_u8).map(f32::from));
        assert_eq!(dot(&values, &values), 17_575.0);
        let mut ripple = [0.0; 2];
        less_neighbours(&[1.0, 5.0, 3.0, 1.0], 1, &mut ripple);
        assert_eq!(ripple, [2.0, 0.0]);
    }
}
