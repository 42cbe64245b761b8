//! Correcting a log-likelihood ratio for the conditions of its two samples.
//!
//! The corrected ratio is (a·c) · llr + b·c. The terms c are a constant, how many of the two samples
//! are in each condition, and for each condition whether both are. So a pair of conditions that was
//! never tried gets the sum of their effects.

use serde::{Deserialize, Serialize};

use crate::logistic::{Label, Regression, dot};
use crate::{Error, Line};

/// How strongly the weights are drawn to no correction, times the number of speakers. Log ratios are
/// a few units large, so the slope's weights are held harder.
const SLOPE_RIDGE: f64 = 0.05;
const SHIFT_RIDGE: f64 = 0.005;

/// A labelled ratio to learn from.
#[derive(Debug, Clone, Copy)]
pub struct ConditionTrial {
    /// The ratio as it is calibrated for the background's own condition.
    pub llr: f64,
    /// The conditions of its samples, counted from 0.
    pub conditions: [usize; 2],
    /// Whether both are one speaker's.
    pub is_target: bool,
}

/// The fitted correction. Its serialised form is stable.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ConditionCalibration {
    /// a, then b.
    weights: Vec<f64>,
}

impl ConditionCalibration {
    /// Learns for so many `conditions`, from trials among `speakers` speakers.
    pub fn learn(
        trials: &[ConditionTrial],
        conditions: usize,
        speakers: usize,
    ) -> Result<Self, Error> {
        let width = 1 + 2 * conditions;
        let mut rows = Vec::with_capacity(trials.len() * 2 * width);
        for trial in trials {
            let terms = terms(trial.conditions, conditions);
            rows.extend(terms.iter().map(|term| term * trial.llr));
            rows.extend(terms);
        }
        // One speaker's samples are likelier to be taken for one condition, and that is no evidence.
        let labels = trials.iter().map(|trial| Label {
            condition: trial.conditions[0] * conditions + trial.conditions[1],
            is_target: trial.is_target,
        });
        let mut unchanged = vec![0.0; 2 * width];
        unchanged[0] = 1.0;
        let ridges =
            [SLOPE_RIDGE, SHIFT_RIDGE].map(|ridge| vec![ridge / speakers.max(1) as f64; width]);
        let weights = Regression::new(labels, 0.5)?.solve(&rows, &unchanged, &ridges.concat());
        Ok(Self { weights })
    }

    /// The correction for a pair of conditions. It is 0 where the ratio is no evidence.
    pub fn line(&self, conditions: [usize; 2]) -> Line {
        let (slopes, shifts) = self.weights.split_at(self.weights.len() / 2);
        let terms = terms(conditions, slopes.len() / 2);
        match dot(slopes, &terms) {
            ..=0.0 => Line::default(),
            slope => Line {
                slope,
                shift: dot(shifts, &terms),
            },
        }
    }
}

fn terms(pair: [usize; 2], conditions: usize) -> Vec<f64> {
    let is_in = |condition: usize| pair.map(|own| f64::from(own == condition));
    let counts = (0..conditions).map(is_in).map(|[one, other]| one + other);
    let both = (0..conditions).map(is_in).map(|[one, other]| one * other);
    [1.0].into_iter().chain(counts).chain(both).collect()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::logistic::tests::gaussian;

    #[test]
    fn takes_off_what_a_shared_condition_adds() {
        // Scores of N(±2, 4) are their own log ratios. Sharing condition 1 adds 5 to all of them.
        let rng = &mut StdRng::seed_from_u64(5);
        let trial = |index: usize| {
            let (conditions, added) = [([0, 0], 0.0), ([0, 1], 0.0), ([1, 1], 5.0)][index % 3];
            let is_target = index.is_multiple_of(2);
            let llr = added + 2.0 * gaussian(rng) + if is_target { 2.0 } else { -2.0 };
            ConditionTrial {
                llr,
                conditions,
                is_target,
            }
        };
        let trials: Vec<ConditionTrial> = (0..120_000).map(trial).collect();
        let calibration = ConditionCalibration::learn(&trials, 2, 10_000).unwrap();
        for (conditions, shift) in [([0, 0], 0.0), ([1, 0], 0.0), ([1, 1], -5.0)] {
            let line = calibration.line(conditions);
            assert!(
                (line.slope - 1.0).abs() < 0.04 && (line.shift - shift).abs() < 0.2,
                "{line:?}"
            );
        }
    }
}
