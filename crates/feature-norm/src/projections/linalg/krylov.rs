//! The leading eigenvectors of a scatter matrix, by block Lanczos iteration with full
//! reorthogonalisation. The scatter matrix itself is never formed.
//!
//! faer 0.24's `partial_self_adjoint_eigen` is no substitute: its reorthogonalisation has no bound
//! on its passes, and on some ordinary random matrices it does not return.

use super::decompose::largest_eigenpairs;
use super::{Dense, Part, add_scaled, dot, norm, product, scale, subtract_product};
use crate::error::Result;

/// Vectors added to the search space at a time.
const BLOCK: usize = 32;
/// The search space's size at the first test. Smaller problems are thus solved directly.
const MIN_SPACE: usize = 256;
/// Converged means |S·v − θ·v| is at most this share of the largest eigenvalue.
const TOLERANCE: f64 = 1e-10;
/// Eigenvalues below this share of the largest are rounding error.
const NEGLIGIBLE: f64 = 1e-13;

/// Up to `count` orthonormal eigenvectors of S = XᵀX, a row each, largest eigenvalue first.
/// Those with an eigenvalue of `floor` or less are left out.
pub(crate) fn top_directions(rows: &Dense, count: usize, floor: f64) -> Result<Dense> {
    let size = rows.columns;
    let count = count.min(size).min(rows.rows);
    let mut noise = Noise(1);
    let (mut basis, mut images) = (Dense::zeros(0, size), Dense::zeros(0, size));
    let mut block = Dense::zeros(BLOCK, size);
    let mut target = MIN_SPACE.max(4 * count);
    loop {
        while basis.rows < target.min(size) {
            block.rows = BLOCK.min(size - basis.rows);
            block.values.truncate(block.rows * size);
            orthonormalise(&mut block, &basis, &mut noise);
            basis.append(&block);
            block = product(
                product(block.view(), rows.view()).view(),
                rows.view().transpose(),
            );
            images.append(&block);
        }
        let (values, mix) = largest_eigenpairs(product(basis.view(), images.view()).view(), count)?;
        let directions = product(mix.view(), basis.view().transpose());
        let mut errors = product(mix.view(), images.view().transpose());
        errors.for_each_row(|index, row| add_scaled(row, -values[index], directions.row(index)));
        let converged = |index| norm(errors.row(index)) <= TOLERANCE * values[0];
        if basis.rows == size || (0..count).all(converged) {
            let real = |&index: &usize| values[index] > floor.max(NEGLIGIBLE * values[0]);
            return Ok(directions.select(&(0..count).take_while(real).collect::<Vec<_>>()));
        }
        target = basis.rows + basis.rows / 3;
    }
}

/// Makes the rows orthonormal, and orthogonal to `basis`. A row that adds no new direction is
/// replaced by noise. Passes repeat until one changes little, which leaves only rounding error.
fn orthonormalise(block: &mut Dense, basis: &Dense, noise: &mut Noise) {
    let mut settled = false;
    while !settled {
        settled = true;
        let before: Vec<f64> = (0..block.rows)
            .map(|index| norm(block.row(index)))
            .collect();
        let overlaps = product(block.view(), basis.view());
        subtract_product(block, Part::All, overlaps.view(), basis.view().transpose());
        for (index, before) in before.into_iter().enumerate() {
            let (earlier, rest) = block.values.split_at_mut(index * block.columns);
            let row = &mut rest[..block.columns];
            for other in earlier.chunks(row.len()) {
                add_scaled(row, -dot(row, other), other);
            }
            let after = norm(row);
            settled &= after > 0.5 * before;
            if after <= NEGLIGIBLE * before {
                row.fill_with(|| noise.next());
            }
            scale(row, norm(row).recip());
        }
    }
}

/// A fixed sequence in [−½, ½), from a linear congruential generator.
#[derive(Default)]
pub(crate) struct Noise(u64);

impl Noise {
    pub fn next(&mut self) -> f64 {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64 - 0.5
    }
}
