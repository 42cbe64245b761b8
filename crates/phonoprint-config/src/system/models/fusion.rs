//! The keys of a fusion.

use phonoprint_extract::Streams;
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;

use super::model_keys::ModelKeys;

/// A weighted sum of other systems' scores.
#[derive(Debug, Clone)]
pub struct FusionSpec {
    /// The names of those systems.
    pub parts: Vec<String>,
    /// Where the weights come from.
    pub weights: FusionWeights,
}

/// Where a fusion's weights come from.
#[derive(Debug, Clone)]
pub enum FusionWeights {
    /// One for each part.
    Given(Vec<f64>),
    /// From logistic regression inside the background.
    Learned {
        /// The prior probability of a target trial, by which the regression weighs targets against non-targets.
        prior: f64,
    },
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct FusionKeys {
    /// The names of the systems to fuse.
    #[schemars(length(min = 1))]
    fuse: Vec<String>,
    /// One weight for each fused system. Without this key, the weights are learned by logistic regression on the
    /// background's speakers, for each number of enrolment sides, and the fused score is a log-likelihood ratio.
    weights: Option<Vec<f64>>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct PriorKey {
    /// The prior probability of a target trial, by which the regression weighs targets against non-targets.
    #[schemars(range(min = 1e-6, max = 0.999_999), extend("default" = 0.5))]
    prior: f64,
}

impl ModelKeys for FusionSpec {
    type Keys = (FusionKeys, PriorKey);
    const IMPLIED_BY: &[&str] = &["fuse"];

    fn read(section: &mut Section, _: &Streams) -> Result<Self> {
        let keys: FusionKeys = section.read()?;
        let parts = keys.fuse;
        let weights = match keys.weights {
            Some(weights) if weights.len() == parts.len() => FusionWeights::Given(weights),
            Some(weights) => {
                let (weights, systems) = (weights.len(), parts.len());
                let problem = format!("has {weights} weights for {systems} systems; give one each");
                return Err(section.error("weights", problem));
            }
            None => FusionWeights::Learned {
                prior: section.read::<PriorKey>()?.prior,
            },
        };
        Ok(Self { parts, weights })
    }
}
