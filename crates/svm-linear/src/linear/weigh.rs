//! The inner product of weights and a row, summed in one fixed order.

use crate::rows::Row;
use crate::simd::vectorised;

/// The products of `row` with `N` interleaved weight vectors. Each is summed the same way for any
/// `N`: the row's stored values are dealt in turn to four `f64` sums.
pub(super) fn weigh<const N: usize>(weights: &[[f32; N]], row: Row) -> [f64; N] {
    vectorised(
        #[inline(always)]
        move || {
            let mut sums = [[0.0; N]; 4];
            let (fours, rest) = row.values.as_chunks::<4>();
            if let Some(columns) = row.columns {
                for (values, columns) in fours.iter().zip(columns.as_chunks::<4>().0) {
                    for k in 0..4 {
                        add(&mut sums[k], &weights[columns[k] as usize], values[k]);
                    }
                }
            } else {
                for (values, weights) in fours.iter().zip(weights.as_chunks::<4>().0) {
                    for k in 0..4 {
                        add(&mut sums[k], &weights[k], values[k]);
                    }
                }
            }
            let mut total = [0.0; N];
            for (k, &value) in (4 * fours.len()..).zip(rest) {
                add(
                    &mut total,
                    &weights[row.columns.map_or(k, |c| c[k] as usize)],
                    value,
                );
            }
            for sums in sums {
                total
                    .iter_mut()
                    .zip(sums)
                    .for_each(|(total, sum)| *total += sum);
            }
            total
        },
    )
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f64; N], weights: &[f32; N], value: f32) {
    for (sum, &weight) in sums.iter_mut().zip(weights) {
        *sum += f64::from(weight) * f64::from(value);
    }
}
