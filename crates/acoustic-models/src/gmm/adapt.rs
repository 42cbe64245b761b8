//! Statistics, MAP adaptation of the means, and scores from statistics alone.

use serde::{Deserialize, Serialize};

use super::frames::Frames;
use super::kernel::Kernel;
use super::model::DiagGmm;
use super::moments::{Moments, Order};
use crate::error::{Result, check_size, require_positive};

/// What adaptation needs to know of some frames. γₖₜ is component k's posterior for frame t.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Statistics {
    /// nₖ = Σₜ γₖₜ.
    pub counts: Vec<f32>,
    /// fₖ = Σₜ γₖₜ·(xₜ − μₖ)/σₖ, one component after another.
    pub residuals: Vec<f32>,
}

/// A mixture's means, moved towards one speaker.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AdaptedMeans {
    /// dₖ = (adapted mean − μₖ)/σₖ, one component after another.
    pub offsets: Vec<f32>,
}

impl DiagGmm {
    /// The statistics of `frames`. No frames give zeros.
    ///
    /// # Errors
    /// If the frames have another dimension or missing values.
    pub fn statistics(&self, frames: Frames<'_>) -> Result<Statistics> {
        frames.require_complete()?;
        let kernel = Kernel::new(self, frames)?;
        let moments = Moments::gather(&kernel, frames, Order::First);
        let mut residuals = Vec::with_capacity(self.means.len());
        for sums in moments.components() {
            for (i, centre) in kernel.centre.iter().enumerate() {
                let at = residuals.len();
                let expected = sums.count() * f64::from(self.means[at] - centre);
                residuals.push((sums.linear(i) - expected) as f32 / self.variances[at].sqrt());
            }
        }
        let counts = moments
            .components()
            .map(|sums| sums.count() as f32)
            .collect();
        Ok(Statistics { counts, residuals })
    }

    /// The supervector (√wₖ·dₖ)ₖ.
    ///
    /// Half the squared distance between two bounds the Kullback–Leibler divergence of their mixtures.
    ///
    /// # Errors
    /// If `adapted` comes from a mixture of another size.
    pub fn supervector(&self, adapted: &AdaptedMeans) -> Result<Vec<f32>> {
        check_size("adapted means", adapted.offsets.len(), self.means.len())?;
        let components = adapted
            .offsets
            .chunks_exact(self.dimension())
            .zip(&self.weights);
        Ok(components
            .flat_map(|(offsets, w)| offsets.iter().map(|d| d * w.sqrt()))
            .collect())
    }
}

impl Statistics {
    /// Adds the statistics of further frames.
    ///
    /// # Errors
    /// If they come from a mixture of another size.
    pub fn pool(&mut self, other: &Self) -> Result<()> {
        other.require_size(self.counts.len(), self.residuals.len())?;
        let sums = self.counts.iter_mut().chain(&mut self.residuals);
        for (sum, x) in sums.zip(other.counts.iter().chain(&other.residuals)) {
            *sum += x;
        }
        Ok(())
    }

    /// MAP estimate of the means: dₖ = fₖ/(nₖ + r).
    ///
    /// The relevance r is the number of frames at which a mean moves halfway to the frames' own.
    ///
    /// # Errors
    /// If `relevance` is not positive, or the statistics are malformed.
    pub fn adapt_means(&self, relevance: f32) -> Result<AdaptedMeans> {
        require_positive("relevance", relevance)?;
        let components = self
            .residuals
            .chunks_exact(self.dimension()?)
            .zip(&self.counts);
        let offsets = components.flat_map(|(f, n)| f.iter().map(move |f| f / (n + relevance)));
        Ok(AdaptedMeans {
            offsets: offsets.collect(),
        })
    }

    fn dimension(&self) -> Result<usize> {
        let dimension = (self.residuals.len() / self.counts.len().max(1)).max(1);
        self.require_size(self.counts.len(), self.counts.len() * dimension)?;
        Ok(dimension)
    }

    pub(crate) fn require_size(&self, components: usize, means: usize) -> Result<()> {
        check_size("counts", self.counts.len(), components)?;
        check_size("residuals", self.residuals.len(), means)
    }
}

impl AdaptedMeans {
    /// Σₖ (dₖ·fₖ − ½·nₖ·|dₖ|²) / Σₖ nₖ, which is linear in the test statistics. No frames give 0.
    ///
    /// This is the natural-log likelihood ratio per test frame if each frame keeps the posteriors that the
    /// unadapted mixture gave it, and so a lower bound on the exact ratio.
    ///
    /// # Errors
    /// If `test` comes from a mixture of another size.
    pub fn linear_score(&self, test: &Statistics) -> Result<f64> {
        check_size("adapted means", self.offsets.len(), test.residuals.len())?;
        let dimension = test.dimension()?;
        let components = self
            .offsets
            .chunks_exact(dimension)
            .zip(test.residuals.chunks_exact(dimension));
        let (mut total, mut frames) = (0.0, 0.0);
        for ((offsets, residuals), &count) in components.zip(&test.counts) {
            total += f64::from(gain(offsets, residuals, count));
            frames += f64::from(count);
        }
        Ok(total / frames.max(1.0))
    }
}

/// d·f − ½·n·|d|², summed in a fixed number of lanes so that it vectorises.
fn gain(offsets: &[f32], residuals: &[f32], count: f32) -> f32 {
    let term = |(d, f): (&f32, &f32)| d * (f - 0.5 * count * d);
    let ((d, d_rest), (f, f_rest)) = (offsets.as_chunks::<8>(), residuals.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (d, f) in d.iter().zip(f) {
        lanes = std::array::from_fn(|i| lanes[i] + term((&d[i], &f[i])));
    }
    lanes.iter().sum::<f32>() + d_rest.iter().zip(f_rest).map(term).sum::<f32>()
}
