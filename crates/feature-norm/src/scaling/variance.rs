//! p/σ, with σ² = Σ(p − mean)²/n over the n background rows, zeros included.

use super::Background;
use super::weight::Weights;
use crate::column_ranges::column_means;
use crate::error::Result;
use crate::matrix::all_entries;

pub(super) fn fit(background: &Background) -> Result<Weights> {
    let rows = background.matrix.rows();
    // Two passes, so that a constant column has a variance of exactly zero.
    let means = column_means(background.matrix, |_, x| x);
    let mut sums = vec![(0.0, rows); means.len()];
    all_entries(background.matrix).for_each(|(column, p)| {
        let (squares, absent) = &mut sums[column];
        *squares += (p - means[column]).powi(2);
        *absent -= 1;
    });
    let weights = sums
        .into_iter()
        .zip(means)
        .map(|((squares, absent), mean)| {
            let variance = (squares + absent as f64 * mean * mean) / rows as f64;
            if variance > 0.0 {
                variance.sqrt().recip()
            } else {
                0.0
            }
        });
    Ok(weights.collect())
}
