//! Maximum-likelihood linear regression of the means, shrunk towards the identity.

use faer::linalg::matmul::matmul;
use faer::linalg::solvers::Solve;
use faer::{Accum, Mat, Par, Side};

use super::adapt::Statistics;
use super::model::DiagGmm;
use crate::error::{Error, Result, require_positive};

impl DiagGmm {
    /// The affine transform of all the means that best fits `statistics`, less the identity.
    ///
    /// With c the mixture's mean and ξₖ = (1, μₖ − c), mean k becomes μₖ + W·ξₖ. Row i of W maximises the
    /// frames' expected log-likelihood less ½·`prior`·|Wᵢ|², so it solves
    ///
    /// (Σₖ nₖ/σ²ₖᵢ·ξₖξₖᵀ + prior·I)·Wᵢ = Σₖ fₖᵢ/σₖᵢ·ξₖ.
    ///
    /// For features of unit variance, `prior` is about the number of frames at which the transform moves
    /// halfway from the identity. Returns the rows of W one after another, each with its bias first.
    ///
    /// # Errors
    /// If `prior` is not positive, or the statistics are not from this mixture.
    pub fn mllr(&self, statistics: &Statistics, prior: f32) -> Result<Vec<f32>> {
        require_positive("prior", prior)?;
        statistics.require_size(self.components(), self.means.len())?;
        let (components, dimension, centre) = (self.components(), self.dimension(), self.centre());
        let width = dimension + 1;
        let extended = Mat::from_fn(width, components, |j, k| match j.checked_sub(1) {
            None => 1.0,
            Some(i) => f64::from(self.means[k * dimension + i] - centre[i]),
        });
        let mut transform = Vec::with_capacity(dimension * width);
        let mut weighted = extended.clone();
        for i in 0..dimension {
            let mut row = Mat::<f64>::zeros(width, 1);
            for k in 0..components {
                let variance = f64::from(self.variances[k * dimension + i]);
                let weight = f64::from(statistics.counts[k]) / variance;
                let pull = f64::from(statistics.residuals[k * dimension + i]) / variance.sqrt();
                let targets = weighted
                    .col_as_slice_mut(k)
                    .iter_mut()
                    .zip(row.col_as_slice_mut(0));
                for ((weighted, sum), xi) in targets.zip(extended.col_as_slice(k)) {
                    *weighted = weight * xi;
                    *sum += pull * xi;
                }
            }
            let mut gram = Mat::<f64>::zeros(width, width);
            gram.diagonal_mut().fill(f64::from(prior));
            matmul(
                &mut gram,
                Accum::Add,
                &weighted,
                extended.transpose(),
                1.0,
                Par::Seq,
            );
            let factor = gram
                .llt(Side::Lower)
                .map_err(|_| Error::Parameters("statistics"))?;
            factor.solve_in_place(&mut row);
            transform.extend(row.col_as_slice(0).iter().map(|&value| value as f32));
        }
        Ok(transform)
    }
}
