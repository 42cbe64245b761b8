//! Linear algebra, with results that do not depend on the thread count.

mod bands;
mod decompose;
mod dense;
mod krylov;
mod lower;
mod masked;
mod masked_product;
pub(crate) mod packed;
mod product;
mod run;

pub(crate) use bands::Bands;
pub(crate) use decompose::pivoted_cholesky;
pub(crate) use dense::Dense;
pub(crate) use krylov::{Noise, top_directions};
pub(crate) use lower::Lower;
pub(crate) use masked::MaskedRows;
pub(crate) use product::{Part, add_in_tiles, add_product, fill_tiles, product, subtract_product};

use crate::simd::vectorised;

/// The depth of operands that are copied piece by piece for a product. It is just under faer's own
/// block size, as a power of two would crowd the rows into a few cache sets.
pub(crate) const DEPTH: usize = 504;

/// Σ aᵢ·bᵢ over slices of one length, summed in a fixed order that vectorises.
pub(crate) fn dot<T: Copy + Into<f64>>(a: &[T], b: &[T]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = vectorised(
        #[inline(always)]
        || {
            let mut sums = [0.0; 8];
            for (a, b) in a.iter().zip(b) {
                for lane in 0..8 {
                    sums[lane] += a[lane].into() * b[lane].into();
                }
            }
            sums
        },
    );
    for ((sum, &a), &b) in sums.iter_mut().zip(a_rest).zip(b_rest) {
        *sum += a.into() * b.into();
    }
    sums.iter().sum()
}

/// target += factor·source, as far as the shorter of the two goes.
pub(crate) fn add_scaled<T: Copy + Into<f64>>(target: &mut [f64], factor: f64, source: &[T]) {
    for (target, &source) in target.iter_mut().zip(source) {
        *target += factor * source.into();
    }
}

/// Removes from `vector` what lies along some orthonormal rows.
pub(crate) fn remove_span(vector: &mut [f64], rows: &Dense) {
    // The second pass removes the rounding error of the first.
    for index in (0..rows.rows).chain(0..rows.rows) {
        let overlap = dot(vector, rows.row(index));
        add_scaled(vector, -overlap, rows.row(index));
    }
}

pub(crate) fn scale(values: &mut [f64], factor: f64) {
    for value in values {
        *value *= factor;
    }
}

pub(crate) fn norm(values: &[f64]) -> f64 {
    dot(values, values).sqrt()
}
