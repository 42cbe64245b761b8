//! The mixture and its likelihoods.

use serde::{Deserialize, Serialize};

use crate::error::same_size;
use crate::kernel::Kernel;
use crate::moments::{Moments, Order};
use crate::{Error, Frames};

/// A mixture of Gaussians with diagonal covariances: p(x) = Σₖ wₖ Πᵢ N(xᵢ; μₖᵢ, σ²ₖᵢ).
///
/// If it was trained on frames with missing values, component k also holds the probability qₖᵢ that
/// value i is present. The factor for i is then qₖᵢ·N(…) if it is, and 1 − qₖᵢ if not.
///
/// Per-dimension parameters are stored one component after another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct DiagGmm {
    pub(crate) weights: Vec<f32>,
    pub(crate) means: Vec<f32>,
    pub(crate) variances: Vec<f32>,
    pub(crate) presence: Option<Vec<f32>>,
}

impl DiagGmm {
    /// A mixture for complete frames, from its parameters.
    ///
    /// # Errors
    /// If sizes disagree, a value is not finite, a weight or variance is not positive, or the weights
    /// do not sum to 1.
    pub fn new(weights: Vec<f32>, means: Vec<f32>, variances: Vec<f32>) -> Result<Self, Error> {
        Unchecked {
            weights,
            means,
            variances,
            presence: None,
        }
        .try_into()
    }

    /// The number of components.
    pub fn components(&self) -> usize {
        self.weights.len()
    }

    /// Values per frame.
    pub fn dimension(&self) -> usize {
        self.means.len() / self.weights.len()
    }

    /// The weights w.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// The means μ.
    pub fn means(&self) -> &[f32] {
        &self.means
    }

    /// The variances σ².
    pub fn variances(&self) -> &[f32] {
        &self.variances
    }

    /// The probabilities q that values are present, if missing values are modelled.
    pub fn presence(&self) -> Option<&[f32]> {
        self.presence.as_deref()
    }

    /// Σₜ ln p(xₜ), in natural logs.
    ///
    /// # Errors
    /// If the frames have another dimension, or missing values that the mixture does not model.
    pub fn log_likelihood(&self, frames: Frames<'_>) -> Result<f64, Error> {
        Ok(Moments::gather(&Kernel::new(self, frames)?, frames, Order::Zeroth).log_likelihood)
    }

    /// Each component's posterior probability, summed over the frames.
    ///
    /// # Errors
    /// As [`Self::log_likelihood`].
    pub fn occupancy(&self, frames: Frames<'_>) -> Result<Vec<f64>, Error> {
        let moments = Moments::gather(&Kernel::new(self, frames)?, frames, Order::Zeroth);
        Ok(moments.components().map(|sums| sums.count()).collect())
    }

    /// The mean of the whole mixture.
    pub(crate) fn centre(&self) -> Vec<f32> {
        let mut centre = vec![0.0; self.dimension()];
        for (weight, means) in self
            .weights
            .iter()
            .zip(self.means.chunks_exact(self.dimension()))
        {
            centre
                .iter_mut()
                .zip(means)
                .for_each(|(sum, mean)| *sum += weight * mean);
        }
        centre
    }
}

/// Parameters as read from a file.
#[derive(Deserialize)]
struct Unchecked {
    weights: Vec<f32>,
    means: Vec<f32>,
    variances: Vec<f32>,
    presence: Option<Vec<f32>>,
}

impl TryFrom<Unchecked> for DiagGmm {
    type Error = Error;

    fn try_from(parts: Unchecked) -> Result<Self, Error> {
        let Unchecked {
            weights,
            means,
            variances,
            presence,
        } = parts;
        let check = |valid: bool, what| valid.then_some(()).ok_or(Error::Parameters(what));
        let positive = |values: &[f32]| values.iter().all(|x| x.is_normal() && *x > 0.0);
        let total: f64 = weights.iter().copied().map(f64::from).sum();
        check(positive(&weights) && (total - 1.0).abs() < 1e-3, "weights")?;
        let dimension = (means.len() / weights.len()).max(1);
        same_size("means", means.len(), dimension * weights.len())?;
        check(means.iter().all(|x| x.is_finite()), "means")?;
        same_size("variances", variances.len(), means.len())?;
        check(positive(&variances), "variances")?;
        if let Some(presence) = &presence {
            same_size("presence probabilities", presence.len(), means.len())?;
            check(
                presence.iter().all(|&q| q > 0.0 && q < 1.0),
                "presence probabilities",
            )?;
        }
        Ok(Self {
            weights,
            means,
            variances,
            presence,
        })
    }
}
