//! From a score to a log-likelihood ratio that allows for the amount of speech.
//!
//! With s the standardised score and q the logs of the enrolment's sides, its speech per side and the
//! test's speech, llr = (a + a′·q) · s + b + b′·q, fitted by logistic regression at prior ½.

use serde::{Deserialize, Serialize};

use crate::logistic::{Label, Regression, dot};
use crate::{CohortStatistics, Error};

/// Terms in the slope, and again in the shift: a constant and the three log quantities.
const TERMS: usize = 4;
/// Less speech than this counts as this much, so that its log is finite.
const MIN_AMOUNT: f64 = 1e-3;
/// Few trials are longer than these multiples of the longest test and of the geometric mean.
const PAST_LONGEST: f64 = 1.25;
const PAST_USUAL: f64 = 3.0;
/// Targets and non-targets weigh alike, as they do in Cllr.
const PRIOR: f64 = 0.5;

/// How strongly weights are drawn to where they start, times the number of speakers.
struct Ridge {
    /// On a.
    slope: f64,
    /// On b.
    shift: f64,
    /// On each of a′ and b′.
    quantities: f64,
}

/// Learning starts from zeros, which say nothing, so it is held only enough to stay finite.
const LEARNING: Ridge = Ridge {
    slope: 0.02,
    shift: 1e-6,
    quantities: 0.05,
};
/// One population has few speakers: it may move the line, but hardly the effect of quantity.
const SPECIALISING: Ridge = Ridge {
    slope: 2.0,
    shift: 1.0,
    quantities: 20.0,
};

/// The map from a score to a natural-log likelihood ratio, for one amount of speech.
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
        [sides, self.enrolment / sides, self.test].map(|amount| amount.max(MIN_AMOUNT).ln())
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
///
/// Its serialised form is stable, field order included.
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
            weights: vec![0.0; 2 * TERMS],
        };
        blank.refit(trials, LEARNING, speakers)
    }

    /// Adjusts this calibration to one population's trials, as far as its `speakers` justify.
    pub fn specialise(&self, trials: &[CalibrationTrial], speakers: usize) -> Result<Self, Error> {
        self.refit(trials, SPECIALISING, speakers)
    }

    /// The line for trials of this `quantity`. Where its slope would not be positive, the score is no
    /// evidence and the line is 0.
    pub fn line(&self, quantity: Quantity) -> Line {
        let terms = self.terms(quantity);
        let slope = dot(&self.weights[..TERMS], &terms) / self.score_deviation;
        if slope <= 0.0 {
            return Line::default();
        }
        let shift = dot(&self.weights[TERMS..], &terms) - slope * self.score_mean;
        Line { slope, shift }
    }

    /// The most enrolment sides that it has learned from.
    pub fn most_sides(&self) -> usize {
        let [_, _, greatest] = self.ranges[0];
        greatest.exp().round().max(1.0) as usize
    }

    /// The most speech in one side that it can be trusted with: a little more than the longest test
    /// that it has learned from, and no more than a few times the usual one.
    pub fn longest_side(&self) -> f64 {
        let [_, usual, longest] = self.ranges[2].map(f64::exp);
        (PAST_LONGEST * longest).min(PAST_USUAL * usual)
    }

    fn refit(
        &self,
        trials: &[CalibrationTrial],
        ridge: Ridge,
        speakers: usize,
    ) -> Result<Self, Error> {
        let mut rows = Vec::with_capacity(trials.len() * 2 * TERMS);
        for trial in trials {
            let (terms, centred) = (self.terms(trial.quantity), trial.score - self.score_mean);
            rows.extend(terms.map(|term| term * centred / self.score_deviation));
            rows.extend(terms);
        }
        let labels = trials.iter().map(|trial| Label {
            condition: trial.quantity.sides,
            is_target: trial.is_target,
        });
        let mut ridges = [ridge.quantities; 2 * TERMS];
        (ridges[0], ridges[TERMS]) = (ridge.slope, ridge.shift);
        let ridges = ridges.map(|strength| strength / speakers.max(1) as f64);
        let weights = Regression::new(labels, PRIOR)?.solve(&rows, &self.weights, &ridges);
        Ok(Self { weights, ..*self })
    }

    fn terms(&self, quantity: Quantity) -> [f64; TERMS] {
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
            let Line { slope, shift } = calibration.line(amount(test));
            assert!(
                (slope - d).abs() < 0.06 && (shift + d * d / 2.0).abs() < 0.08,
                "{slope} {shift}"
            );
        }
        assert_eq!(
            calibration.line(amount(1e6)),
            calibration.line(amount(100.0))
        );
    }
}
