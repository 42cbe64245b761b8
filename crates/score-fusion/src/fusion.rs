//! A weighted sum of several systems' scores.

use serde::{Deserialize, Serialize};

use crate::logistic::{Classes, Problem, dot};
use crate::{CohortStatistics, Error};

/// The ridge on standardised weights, times the number of speakers behind the trials.
const RIDGE: f64 = 0.3;

/// Σ weightᵢ · scoreᵢ + offset.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fusion {
    /// One weight per system.
    pub weights: Vec<f64>,
    /// Added to the weighted sum.
    pub offset: f64,
}

impl Fusion {
    /// Learns weights that make the sum a log-likelihood ratio, by prior-weighted logistic regression.
    /// `systems` holds each system's scores for the same trials.
    ///
    /// Trials that share speakers are far from independent, so free weights overfit a small background.
    /// They are therefore drawn towards the best multiple of the sum of the systems calibrated one by
    /// one, the more strongly the fewer `speakers` there are.
    pub fn learn(
        systems: &[Vec<f64>],
        is_target: &[bool],
        prior: f64,
        speakers: usize,
    ) -> Result<Self, Error> {
        let classes = &Classes::new(is_target.iter().map(|&target| (0, target)), prior)?;
        let spreads: Vec<CohortStatistics> = systems
            .iter()
            .map(|scores| CohortStatistics::of(scores))
            .collect();
        let standard =
            |system: usize, trial: usize| spreads[system].normalise(systems[system][trial]);
        let ridge = RIDGE / speakers.max(1) as f64 * 4.0 * prior * (1.0 - prior);
        let line = |score: &dyn Fn(usize) -> f64| {
            let rows: Vec<f64> = (0..is_target.len())
                .flat_map(|trial| [score(trial), 1.0])
                .collect();
            Problem {
                rows: &rows,
                classes,
            }
            .solve(&[0.0; 2], &[ridge / 30.0, 1e-9])
        };
        let alone: Vec<f64> = (0..systems.len())
            .map(|system| line(&|trial| standard(system, trial))[0])
            .collect();
        let common = line(&|trial| {
            alone
                .iter()
                .enumerate()
                .map(|(system, w)| w * standard(system, trial))
                .sum()
        });

        let centre: Vec<f64> = alone
            .iter()
            .map(|w| w * common[0])
            .chain([common[1]])
            .collect();
        let ridges: Vec<f64> = alone.iter().map(|_| ridge).chain([1e-9]).collect();
        let rows: Vec<f64> = (0..is_target.len())
            .flat_map(|trial| {
                (0..systems.len())
                    .map(move |system| standard(system, trial))
                    .chain([1.0])
            })
            .collect();
        let learned = Problem {
            rows: &rows,
            classes,
        }
        .solve(&centre, &ridges);

        let weights: Vec<f64> = learned
            .iter()
            .zip(&spreads)
            .map(|(w, spread)| w / spread.deviation)
            .collect();
        let means: Vec<f64> = spreads.iter().map(|spread| spread.mean).collect();
        Ok(Self {
            offset: learned[systems.len()] - dot(&weights, &means),
            weights,
        })
    }

    /// Fuses one trial's scores, given in the order of the weights.
    pub fn apply(&self, scores: impl IntoIterator<Item = f64>) -> f64 {
        self.weights
            .iter()
            .zip(scores)
            .map(|(weight, score)| weight * score)
            .sum::<f64>()
            + self.offset
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::logistic::tests::gaussian;

    #[test]
    fn recovers_the_likelihood_ratio_of_independent_gaussians() {
        // A score from N(d, σ²) against N(0, σ²) has the log ratio d·s/σ² − d²/2σ².
        let mut rng = StdRng::seed_from_u64(1);
        let is_target: Vec<bool> = (0..60_000).map(|i| i % 3 == 0).collect();
        let systems = [(2.0, 1.0), (10.0, 10.0), (0.0, 1.0)].map(|(d, sigma)| {
            is_target
                .iter()
                .map(|&target| f64::from(u8::from(target)) * d + sigma * gaussian(&mut rng))
                .collect()
        });
        let fusion = Fusion::learn(&systems, &is_target, 0.3, 10_000).unwrap();
        for (found, expected, within) in [(0, 2.0, 0.06), (1, 0.1, 0.006), (2, 0.0, 0.05)] {
            assert!(
                (fusion.weights[found] - expected).abs() < within,
                "{fusion:?}"
            );
        }
        assert!((fusion.offset + 2.5).abs() < 0.08, "{fusion:?}");
    }
}
