//! From scores to a log-likelihood ratio that allows for the circumstances of their trial.
//!
//! With sₖ the standardised scores, llr = Σ αₖ(z) · sₖ + β(z). Each of αₖ and β is linear in z, which holds
//! the logs of the enrolment's sides, of its speech per side and of the test's speech, and then any
//! measures of the samples. It is fitted by logistic regression at prior ½.

use std::iter::{once, repeat_n, zip};

use serde::{Deserialize, Serialize};

use crate::logistic::{Label, Regression, dot};
use crate::{CohortStatistics, Error, Fusion};

/// How many of the first terms of z, in the formula above, are logs of the amounts of speech.
const QUANTITIES: usize = 3;
/// Less speech than this counts as this much, so that its log is finite.
const MIN_AMOUNT: f64 = 1e-3;
/// A calibration is trusted for a test of up to this many times the length of the longest one that it learned from.
const PAST_LONGEST: f64 = 1.25;
/// It is never trusted beyond this many times their geometric mean length, since few trials are that long.
const PAST_USUAL: f64 = 3.0;
/// Keeps the ridge of a measure that never varies above 0.
const LEAST_VARIANCE: f64 = 1e-6;
/// Targets and non-targets weigh alike, as they do in Cllr.
const PRIOR: f64 = 0.5;

/// How strongly weights are drawn to where they start, times the number of speakers.
struct Ridge {
    /// On the constant of a slope.
    slope: f64,
    /// On the constant of the shift.
    shift: f64,
    /// On each log quantity.
    quantities: f64,
    /// On each standardised measure: in a slope, and in the shift.
    measures: [f64; 2],
}

/// Learning starts from zeros, which say nothing, so it is held only enough to stay finite. Measures
/// are many, and are held harder.
const LEARNING: Ridge = Ridge {
    slope: 0.02,
    shift: 1e-6,
    quantities: 0.05,
    measures: [8.0, 1.0],
};
/// One population has few speakers: it may move the line, but hardly the effect of circumstances.
const SPECIALISING: Ridge = Ridge {
    slope: 2.0,
    shift: 1.0,
    quantities: 20.0,
    measures: [100.0, 100.0],
};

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
    /// The logs of the sides, of the speech in each of them and of the test's speech.
    pub fn logs(&self) -> [f64; QUANTITIES] {
        let sides = self.sides as f64;
        [sides, self.enrolment / sides, self.test].map(|amount| amount.max(MIN_AMOUNT).ln())
    }
}

/// A labelled trial to learn from.
#[derive(Debug, Clone, Copy)]
pub struct CalibrationTrial<'a> {
    /// Its uncalibrated scores. Every trial has as many, and at least one.
    pub scores: &'a [f64],
    /// What they rest on.
    pub quantity: Quantity,
    /// Any measures of its samples. Every trial has as many.
    pub measures: &'a [f64],
    /// Trials that were chosen in different ways have different shares of targets, which is no evidence.
    /// So the classes are balanced among those that have the same `kind` and number of sides.
    pub kind: u8,
    /// Whether both sides are one speaker.
    pub is_target: bool,
}

/// A fitted map from scores to natural-log likelihood ratios.
///
/// Its serialised form is stable, field order included.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Calibration {
    score_mean: PerScore,
    score_deviation: PerScore,
    /// The least, mean and greatest of each term of z seen. Nothing is extrapolated.
    ranges: Vec<[f64; 3]>,
    /// Those of each αₖ and then of β: a constant, and one for each term.
    weights: Vec<f64>,
}

/// A number for each score.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum PerScore {
    One(f64),
    Several(Vec<f64>),
}

impl PerScore {
    fn values(&self) -> &[f64] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Several(values) => values,
        }
    }
}

impl Calibration {
    /// Learns from trials among `speakers` speakers; the fewer they are, the stronger the ridge.
    pub fn learn(trials: &[CalibrationTrial], speakers: usize) -> Result<Self, Error> {
        let regression = regression(trials)?;
        let of_score = |which: usize| {
            CohortStatistics::of(&Vec::from_iter(
                trials.iter().map(|trial| trial.scores[which]),
            ))
        };
        let spreads = Vec::from_iter((0..trials[0].scores.len()).map(of_score));
        let mut ranges =
            vec![[f64::INFINITY, 0.0, f64::NEG_INFINITY]; QUANTITIES + trials[0].measures.len()];
        for trial in trials {
            for ([least, mean, greatest], term) in
                zip(&mut ranges, z(trial.quantity, trial.measures))
            {
                (*least, *greatest) = (term.min(*least), term.max(*greatest));
                *mean += term / trials.len() as f64;
            }
        }
        let blank = Self {
            score_mean: PerScore::Several(spreads.iter().map(|own| own.mean).collect()),
            score_deviation: PerScore::Several(spreads.iter().map(|own| own.deviation).collect()),
            weights: vec![0.0; (spreads.len() + 1) * (ranges.len() + 1)],
            ranges,
        };
        Ok(blank.refit(trials, &regression, LEARNING, speakers))
    }

    /// Adjusts this calibration to one population's trials, as far as its `speakers` justify.
    pub fn specialise(&self, trials: &[CalibrationTrial], speakers: usize) -> Result<Self, Error> {
        Ok(self.refit(trials, &regression(trials)?, SPECIALISING, speakers))
    }

    /// The weights of the scores in trials of this `quantity` and these `measures`. Where the ratio would
    /// not rise with all the scores together, they are no evidence and everything is 0.
    pub fn weights(&self, quantity: Quantity, measures: &[f64]) -> Fusion {
        let terms = self.terms(quantity, measures);
        let mut weights =
            Vec::from_iter(self.weights.chunks(terms.len()).map(|own| dot(own, &terms)));
        let mut shift = weights.pop().unwrap_or_default();
        if weights.iter().sum::<f64>() <= 0.0 {
            weights.fill(0.0);
            shift = 0.0;
        }
        for (weight, deviation) in zip(&mut weights, self.score_deviation.values()) {
            *weight /= deviation;
        }
        Fusion {
            offset: shift - dot(&weights, self.score_mean.values()),
            weights,
        }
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

    /// Makes its most sides and its longest side those of `other`, and changes no ratio within both.
    pub fn keep_limits_of(&mut self, other: &Self) {
        let (width, moved) = (
            1 + self.ranges.len(),
            zip(&mut self.ranges, &other.ranges).take(QUANTITIES),
        );
        for (term, (own, other)) in moved.enumerate() {
            for line in self.weights.chunks_mut(width) {
                line[0] += line[1 + term] * (other[1] - own[1]);
            }
            *own = *other;
        }
    }

    fn refit(
        &self,
        trials: &[CalibrationTrial],
        regression: &Regression,
        ridge: Ridge,
        speakers: usize,
    ) -> Self {
        let mut rows = Vec::with_capacity(trials.len() * self.weights.len());
        let mut variances = vec![0.0; self.ranges.len() - QUANTITIES];
        for trial in trials {
            let terms = self.terms(trial.quantity, trial.measures);
            let spreads = zip(self.score_mean.values(), self.score_deviation.values());
            for (score, (mean, deviation)) in zip(trial.scores, spreads) {
                rows.extend(terms.iter().map(|term| term * (score - mean) / deviation));
            }
            for (variance, term) in zip(&mut variances, &terms[1 + QUANTITIES..]) {
                *variance += term * term / trials.len() as f64;
            }
            rows.extend(terms);
        }
        let of_line = |constant: f64, measure: f64| {
            let of_measures = variances
                .iter()
                .map(move |variance: &f64| measure * variance.max(LEAST_VARIANCE));
            once(constant)
                .chain(repeat_n(ridge.quantities, QUANTITIES))
                .chain(of_measures)
        };
        let of_slopes =
            (self.score_mean.values().iter()).flat_map(|_| of_line(ridge.slope, ridge.measures[0]));
        let ridges = of_slopes.chain(of_line(ridge.shift, ridge.measures[1]));
        let ridges = Vec::from_iter(ridges.map(|strength| strength / speakers.max(1) as f64));
        Self {
            weights: regression.solve(&rows, &self.weights, &ridges),
            ..self.clone()
        }
    }

    /// A 1, and z about its mean. A measure that is not given is taken to be at its mean.
    fn terms(&self, quantity: Quantity, measures: &[f64]) -> Vec<f64> {
        let centred = zip(z(quantity, measures), &self.ranges)
            .map(|(term, &[least, mean, greatest])| term.max(least).min(greatest) - mean);
        let mut terms = Vec::from_iter(once(1.0).chain(centred));
        terms.resize(1 + self.ranges.len(), 0.0);
        terms
    }
}

fn z(quantity: Quantity, measures: &[f64]) -> impl Iterator<Item = f64> {
    quantity.logs().into_iter().chain(measures.iter().copied())
}

fn regression(trials: &[CalibrationTrial]) -> Result<Regression, Error> {
    let label = |trial: &CalibrationTrial| Label {
        condition: trial.quantity.sides << u8::BITS | usize::from(trial.kind),
        is_target: trial.is_target,
    };
    Regression::new(trials.iter().map(label), PRIOR)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::logistic::tests::gaussian;

    /// Trials in which each score of a target is N(d + bias, 1), and that of an impostor N(bias, 1). Its
    /// log ratio is then d·(s − bias) − d²/2.
    struct Case {
        speech: f64,
        measure: [f64; 1],
        distances: [f64; 2],
        bias: f64,
    }

    #[test]
    fn each_score_is_weighed_by_what_it_is_worth_in_the_circumstances() {
        let case = |speech, measure, distances, bias| Case {
            speech,
            measure: [measure],
            distances,
            bias,
        };
        let cases = [
            case(100.0, 0.0, [2.0, 1.0], 0.0),
            case(25.0, 0.0, [1.0, 0.5], 0.0),
            case(100.0, 1.0, [0.5, 1.5], 1.0),
        ];
        let amount = |test| Quantity {
            sides: 1,
            enrolment: 100.0,
            test,
        };
        let rng = &mut StdRng::seed_from_u64(2);
        let all = || (0..120_000).map(|at| (&cases[at % 3], at % 2 == 1));
        let scores = Vec::from_iter(all().map(|(case, is_target)| {
            case.distances
                .map(|d| f64::from(is_target) * d + case.bias + gaussian(rng))
        }));
        let trials = Vec::from_iter(zip(all(), &scores).map(|((case, is_target), scores)| {
            CalibrationTrial {
                scores,
                quantity: amount(case.speech),
                measures: &case.measure,
                kind: 0,
                is_target,
            }
        }));
        let calibration = Calibration::learn(&trials, 100_000).unwrap();
        for case in &cases {
            let found = calibration.weights(amount(case.speech), &case.measure);
            let offset: f64 = case
                .distances
                .iter()
                .map(|d| -d * case.bias - d * d / 2.0)
                .sum();
            assert!(
                zip(&found.weights, case.distances).all(|(weight, d)| (weight - d).abs() < 0.07)
                    && (found.offset - offset).abs() < 0.12,
                "{found:?}"
            );
        }
        assert_eq!(
            calibration.weights(amount(1e6), &[9.0]),
            calibration.weights(amount(100.0), &[1.0])
        );
    }
}
