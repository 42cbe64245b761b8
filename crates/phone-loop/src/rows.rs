//! Arithmetic on rows, which hold one number for each phone.
//!
//! A row's length is a multiple of [`LANES`]. Nothing here fuses a multiply with an add, and sums
//! run in a fixed order, so every processor gives the same bits.

use std::array::from_fn;

pub(crate) const LANES: usize = 4;

/// Runs `work` compiled for the widest vectors at hand. It must be inlined, with all that it calls.
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// Row number `index` of a matrix whose rows lie end to end.
#[inline(always)]
pub(crate) fn row(matrix: &[f64], index: usize, width: usize) -> &[f64] {
    &matrix[index * width..][..width]
}

#[inline(always)]
pub(crate) fn row_mut(matrix: &mut [f64], index: usize, width: usize) -> &mut [f64] {
    &mut matrix[index * width..][..width]
}

/// Replaces each of `target` by `change` of it and the values at its place in the other rows.
#[inline(always)]
pub(crate) fn update(
    target: &mut [f64],
    first: &[f64],
    second: &[f64],
    change: impl Fn(f64, f64, f64) -> f64,
) {
    // Twice the lanes fill the widest registers. What is left over is at most one narrow step.
    let length = target.len().min(first.len()).min(second.len());
    let wide = length - length % (2 * LANES);
    let (target, rest) = target.split_at_mut(wide);
    update_by::<{ 2 * LANES }>(target, first, second, &change);
    update_by::<LANES>(rest, &first[wide..], &second[wide..], &change);
}

#[inline(always)]
fn update_by<const STEP: usize>(
    target: &mut [f64],
    first: &[f64],
    second: &[f64],
    change: &impl Fn(f64, f64, f64) -> f64,
) {
    let others = first
        .as_chunks::<STEP>()
        .0
        .iter()
        .zip(second.as_chunks::<STEP>().0);
    for (own, (first, second)) in target.as_chunks_mut::<STEP>().0.iter_mut().zip(others) {
        // `from_fn` is not inlined around a long `change`, which then loses the wide vectors.
        let (mut changed, first, second) = (*own, *first, *second);
        for lane in 0..STEP {
            changed[lane] = change(changed[lane], first[lane], second[lane]);
        }
        *own = changed;
    }
}

#[inline(always)]
pub(crate) fn add_products(target: &mut [f64], first: &[f64], second: &[f64]) {
    update(target, first, second, |sum, a, b| sum + a * b);
}

#[inline(always)]
pub(crate) fn add_multiple(target: &mut [f64], source: &[f64], factor: f64) {
    update(target, source, source, |sum, value, _| sum + factor * value);
}

#[inline(always)]
pub(crate) fn sum(row: &[f64]) -> f64 {
    reduce(row, 0.0, |a, b| a + b)
}

#[inline(always)]
pub(crate) fn highest(row: &[f64]) -> f64 {
    reduce(row, f64::NEG_INFINITY, higher)
}

/// Unlike `f64::max`, this is one instruction.
#[inline(always)]
pub(crate) fn higher(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

#[inline(always)]
fn reduce(row: &[f64], start: f64, join: impl Fn(f64, f64) -> f64) -> f64 {
    let mut partial = [start; LANES];
    for chunk in row.as_chunks::<LANES>().0 {
        partial = from_fn(|lane| join(partial[lane], chunk[lane]));
    }
    partial.into_iter().fold(start, join)
}

/// eˣ for x ≤ 0, within 10⁻⁸ of its value. It is 0 for NaN, and where it would be negligible.
#[inline(always)]
pub(crate) fn exp(x: f64) -> f64 {
    const NEGLIGIBLE: f64 = -70.0;
    // Adding 1.5·2⁵² rounds to an integer and leaves it in the low bits; 1023 is the exponent's bias.
    const ROUNDER: f64 = (3_u64 << 51) as f64 + 1023.0;
    const FACTORIALS: [f64; 8] = [5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0, 1.0];
    let rounded = x * std::f64::consts::LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * std::f64::consts::LN_2;
    let mut series = FACTORIALS[0].recip();
    for factorial in &FACTORIALS[1..] {
        series = series * rest + factorial.recip();
    }
    let value = series * f64::from_bits(rounded.to_bits() << 52);
    if x > NEGLIGIBLE { value } else { 0.0 }
}

/// The natural logarithm of 0 or of a positive, normal number, within 10⁻¹².
#[inline(always)]
pub(crate) fn ln(x: f64) -> f64 {
    const MANTISSA_BITS: u32 = 52;
    // x = m·2ᵉ with m between √½ and √2, and ln m = 2·atanh((m − 1) / (m + 1)).
    let exponent = x
        .to_bits()
        .wrapping_sub(std::f64::consts::FRAC_1_SQRT_2.to_bits())
        .cast_signed()
        >> MANTISSA_BITS;
    let mantissa = f64::from_bits(
        x.to_bits()
            .wrapping_sub(exponent.cast_unsigned() << MANTISSA_BITS),
    );
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let mut series = 0.0;
    for odd in [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = series * (ratio * ratio) + 2.0 / odd;
    }
    let value = f64::from(exponent as i32) * std::f64::consts::LN_2 + ratio * series;
    if x > 0.0 { value } else { f64::NEG_INFINITY }
}

#[cfg(test)]
mod tests {
    use super::{exp, ln};

    #[test]
    fn the_logarithm_matches_the_standard_one() {
        for step in -70_000..70_000 {
            let x = (f64::from(step) * 0.01).exp();
            assert!((ln(x) - x.ln()).abs() < 1e-12, "{x}");
        }
        assert_eq!([1.0, 0.0].map(ln), [0.0, f64::NEG_INFINITY]);
    }

    #[test]
    fn the_exponential_matches_the_standard_one() {
        for step in 0..69_000 {
            let x = f64::from(step) * -0.001;
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-8, "{x}");
        }
        assert_eq!([0.0, -71.0, f64::NAN].map(exp), [1.0, 0.0, 0.0]);
    }
}
