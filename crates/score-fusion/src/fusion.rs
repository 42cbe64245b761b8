//! A weighted sum of several systems' scores.

use std::iter::zip;

use serde::{Deserialize, Serialize};

use crate::logistic::{Label, Regression, dot};
use crate::{CohortStatistics, Error};

/// The ridge on standardised weights, times the number of speakers behind the trials.
const RIDGE: f64 = 0.3;
/// A single slope cannot overfit as several weights can, so its ridge is this many times weaker.
const SINGLE_SLOPE_RELIEF: f64 = 30.0;
/// The offset is all but free; its ridge only keeps the equations solvable.
const OFFSET_RIDGE: f64 = 1e-9;

/// A map from one score to another, such as its natural-log likelihood ratio.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// What the score is multiplied by.
    pub slope: f64,
    /// What is then added.
    pub shift: f64,
}

impl Line {
    /// slope · score + shift.
    pub fn apply(self, score: f64) -> f64 {
        self.slope * score + self.shift
    }
}

/// Σ weightᵢ · scoreᵢ + offset.
///
/// Its serialised form is stable, field order included.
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
        let labels = is_target.iter().map(|&is_target| Label {
            condition: 0,
            is_target,
        });
        let regression = Regression::new(labels, prior)?;
        let spreads: Vec<_> = systems.iter().map(|s| CohortStatistics::of(s)).collect();
        // A row for each trial: every system's standardised score, and a 1 for the offset.
        let (count, mut rows) = (systems.len(), Vec::new());
        for trial in 0..is_target.len() {
            rows.extend(zip(&spreads, systems).map(|(spread, s)| spread.normalise(s[trial])));
            rows.push(1.0);
        }
        // The loss is flatter at a lopsided prior, by 4·π·(1 − π), and the ridge follows it.
        let ridge = RIDGE / speakers.max(1) as f64 * 4.0 * prior * (1.0 - prior);
        let calibrate = |score: &dyn Fn(&[f64]) -> f64| {
            let trials = rows.chunks(count + 1);
            let scores: Vec<f64> = trials.flat_map(|row| [score(row), 1.0]).collect();
            let ridges = [ridge / SINGLE_SLOPE_RELIEF, OFFSET_RIDGE];
            let solved = regression.solve(&scores, &[0.0; 2], &ridges);
            Line {
                slope: solved[0],
                shift: solved[1],
            }
        };
        let slopes: Vec<f64> = (0..count).map(|i| calibrate(&|row| row[i]).slope).collect();
        let sum = calibrate(&|row| dot(&slopes, row));

        let mut centre: Vec<f64> = slopes.iter().map(|slope| slope * sum.slope).collect();
        centre.push(sum.shift);
        let mut ridges = vec![ridge; count];
        ridges.push(OFFSET_RIDGE);
        let learned = regression.solve(&rows, &centre, &ridges);

        let weights: Vec<f64> = zip(&learned, &spreads)
            .map(|(w, spread)| w / spread.deviation)
            .collect();
        let means: Vec<f64> = spreads.iter().map(|spread| spread.mean).collect();
        Ok(Self {
            offset: learned[count] - dot(&weights, &means),
            weights,
        })
    }

    /// Fuses one trial's scores, given in the order of the weights.
    pub fn apply(&self, scores: impl IntoIterator<Item = f64>) -> f64 {
        let terms = zip(&self.weights, scores).map(|(weight, score)| weight * score);
        terms.sum::<f64>() + self.offset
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
