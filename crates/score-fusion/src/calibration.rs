//! From a score to a log-likelihood ratio that allows for the amount of speech.
//!
//! With s the standardised score and q the logs of the enrolment's sides, its speech per side and the
//! test's speech, llr = (a + a′·q) · s + b + b′·q, fitted by logistic regression at prior ½.

use serde::{Deserialize, Serialize};

use crate::logistic::{Classes, Problem, dot};
use crate::{CohortStatistics, Error};

/// How much material one trial rests on. Speech is in any unit, used throughout.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quantity {
    /// The number of enrolment sides.
    pub sides: usize,
    /// The speech in all of them together.
    pub enrolment: f64,
    /// The speech in the test.
    pub test: f64,
}

impl Quantity {
    fn logs(&self) -> [f64; 3] {
        let sides = self.sides as f64;
        [sides, self.enrolment / sides, self.test].map(|amount| amount.max(1e-3).ln())
    }
}

/// A labelled score to learn from.
#[derive(Debug, Clone, Copy)]
pub struct CalibrationTrial {
    /// The uncalibrated score.
    pub score: f64,
    /// What it rests on.
    pub quantity: Quantity,
    /// Whether both sides are one speaker.
    pub is_target: bool,
}

/// A fitted map from scores to natural-log likelihood ratios.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Calibration {
    score_mean: f64,
    score_deviation: f64,
    /// The least, mean and greatest of each log quantity seen. Nothing is extrapolated.
    ranges: [[f64; 3]; 3],
    /// a and a′, then b and b′.
    weights: Vec<f64>,
}

impl Calibration {
    /// Learns from trials among `speakers` speakers; the fewer they are, the stronger the ridge.
    pub fn learn(trials: &[CalibrationTrial], speakers: usize) -> Result<Self, Error> {
        let scores: Vec<f64> = trials.iter().map(|trial| trial.score).collect();
        let CohortStatistics { mean, deviation } = CohortStatistics::of(&scores);
        let ranges = [0, 1, 2].map(|which| {
            let logs = || trials.iter().map(|trial| trial.quantity.logs()[which]);
            let mean = logs().sum::<f64>() / trials.len() as f64;
            [
                logs().fold(f64::INFINITY, f64::min),
                mean,
                logs().fold(f64::NEG_INFINITY, f64::max),
            ]
        });
        let blank = Self {
            score_mean: mean,
            score_deviation: deviation,
            ranges,
            weights: vec![0.0; 8],
        };
        blank.refit(
            trials,
            [0.02, 0.05, 0.05, 0.05, 1e-6, 0.05, 0.05, 0.05],
            speakers,
        )
    }

    /// Adjusts this calibration to one population's trials, as far as its `speakers` justify.
    pub fn specialise(&self, trials: &[CalibrationTrial], speakers: usize) -> Result<Self, Error> {
        self.refit(
            trials,
            [2.0, 20.0, 20.0, 20.0, 1.0, 20.0, 20.0, 20.0],
            speakers,
        )
    }

    /// The slope and offset that turn a score into a ratio. The slope is never negative.
    pub fn line(&self, quantity: Quantity) -> (f64, f64) {
        let terms = self.terms(quantity);
        let slope = dot(&self.weights[..4], &terms) / self.score_deviation;
        if slope <= 0.0 {
            return (0.0, 0.0);
        }
        (
            slope,
            dot(&self.weights[4..], &terms) - slope * self.score_mean,
        )
    }

    fn refit(
        &self,
        trials: &[CalibrationTrial],
        ridge: [f64; 8],
        speakers: usize,
    ) -> Result<Self, Error> {
        let mut rows = Vec::with_capacity(trials.len() * 8);
        for trial in trials {
            let terms = self.terms(trial.quantity);
            rows.extend(
                terms.map(|term| term * (trial.score - self.score_mean) / self.score_deviation),
            );
            rows.extend(terms);
        }
        let classes = Classes::new(
            trials
                .iter()
                .map(|trial| (trial.quantity.sides, trial.is_target)),
            0.5,
        )?;
        let ridge = ridge.map(|strength| strength / speakers.max(1) as f64);
        let weights = Problem {
            rows: &rows,
            classes: &classes,
        }
        .solve(&self.weights, &ridge);
        Ok(Self { weights, ..*self })
    }

    fn terms(&self, quantity: Quantity) -> [f64; 4] {
        let logs = quantity.logs();
        let [sides, enrolment, test] = [0, 1, 2].map(|which| {
            let [least, mean, greatest] = self.ranges[which];
            logs[which].max(least).min(greatest) - mean
        });
        [1.0, sides, enrolment, test]
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::logistic::tests::gaussian;

    #[test]
    fn less_speech_makes_the_same_score_weaker_evidence() {
        // Targets score N(d, 1) and impostors N(0, 1), so the log ratio is d·s − d²/2.
        let mut rng = StdRng::seed_from_u64(2);
        let amount = |test| Quantity {
            sides: 1,
            enrolment: 100.0,
            test,
        };
        let conditions = [(25.0, 1.0), (100.0, 2.0)];
        let mut trials = Vec::new();
        for (test, d) in conditions {
            trials.extend((0..40_000).map(|i| CalibrationTrial {
                score: f64::from(i % 2) * d + gaussian(&mut rng),
                quantity: amount(test),
                is_target: i % 2 == 1,
            }));
        }
        let calibration = Calibration::learn(&trials, 10_000).unwrap();
        for (test, d) in conditions {
            let (slope, offset) = calibration.line(amount(test));
            assert!(
                (slope - d).abs() < 0.06 && (offset + d * d / 2.0).abs() < 0.08,
                "{slope} {offset}"
            );
        }
        assert_eq!(
            calibration.line(amount(1e6)),
            calibration.line(amount(100.0))
        );
    }
}
