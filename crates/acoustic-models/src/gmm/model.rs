//! The mixture's parameters.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, check_size};

/// How far from 1 the weights may sum: thousands of them are each rounded to `f32`.
const WEIGHT_TOLERANCE: f64 = 1e-3;

/// A mixture of Gaussians with diagonal covariances: p(x) = Σₖ wₖ Πᵢ N(xᵢ; μₖᵢ, σ²ₖᵢ).
///
/// If it was trained on frames with missing values, component k also holds the probability qₖᵢ that
/// value i is present. The factor for i is then qₖᵢ·N(…) if it is, and 1 − qₖᵢ if not.
///
/// Per-dimension parameters are stored one component after another.
///
/// Its serialised form is stable, field order included.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct DiagGmm {
    pub(crate) weights: Vec<f32>,
    pub(crate) means: Vec<f32>,
    pub(crate) variances: Vec<f32>,
    pub(crate) presence: Option<Vec<f32>>,
}

impl DiagGmm {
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

    /// The mean of the whole mixture.
    pub(crate) fn centre(&self) -> Vec<f32> {
        let mut centre = vec![0.0; self.dimension()];
        let components = self.means.chunks_exact(self.dimension());
        for (weight, means) in self.weights.iter().zip(components) {
            for (sum, mean) in centre.iter_mut().zip(means) {
                *sum += weight * mean;
            }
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

    fn try_from(parts: Unchecked) -> Result<Self> {
        let gmm = Self {
            weights: parts.weights,
            means: parts.means,
            variances: parts.variances,
            presence: parts.presence,
        };
        let check = |valid: bool, what| valid.then_some(()).ok_or(Error::Parameters(what));
        let positive = |values: &[f32]| values.iter().all(|x| x.is_normal() && *x > 0.0);
        let total: f64 = gmm.weights.iter().copied().map(f64::from).sum();
        let sums_to_one = (total - 1.0).abs() < WEIGHT_TOLERANCE;
        check(positive(&gmm.weights) && sums_to_one, "weights")?;
        let size = gmm.means.len();
        check_size("means", size, gmm.dimension().max(1) * gmm.components())?;
        check(gmm.means.iter().all(|x| x.is_finite()), "means")?;
        check_size("variances", gmm.variances.len(), size)?;
        check(positive(&gmm.variances), "variances")?;
        if let Some(presence) = &gmm.presence {
            check_size("presence probabilities", presence.len(), size)?;
            let are_probabilities = presence.iter().all(|&q| q > 0.0 && q < 1.0);
            check(are_probabilities, "presence probabilities")?;
        }
        Ok(gmm)
    }
}
