//! Prior-weighted logistic regression (Brümmer and others, 2007), by Newton's method.
//!
//! With π the prior, z = w·x + logit π, and T and N the two classes, it minimises
//!
//! π · mean over T of ln(1 + e^−z) + (1 − π) · mean over N of ln(1 + e^z) + ½ Σ λⱼ (wⱼ − cⱼ)²,
//!
//! so that w·x is a log-likelihood ratio whatever the share of targets in the data. Where trials fall
//! into conditions with different shares of targets, the means are taken within each condition.

use std::collections::BTreeMap;
use std::iter::zip;

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::linalg::solvers::Solve;
use faer::{Accum, Mat, MatMut, MatRef, Par, Side};

use crate::Error;

/// Newton's method needs about ten steps; this only bounds it.
const MAX_STEPS: usize = 100;
/// A step that promises less than this fall in the loss is lost in rounding.
const CONVERGED: f64 = 1e-14;
/// How often a step is halved in search of a lower loss.
const MAX_HALVINGS: i32 = 40;
/// The Hessian is summed over this many trials at a time, which stay in the cache.
const TRIALS_AT_ONCE: usize = 256;

/// A trial's class, and the condition within which the classes are balanced.
#[derive(Clone, Copy)]
pub(crate) struct Label {
    pub condition: usize,
    pub is_target: bool,
}

/// The labelled trials of a regression, which can be solved for any features.
pub(crate) struct Regression {
    /// For each trial, 1 for a target and −1 for a non-target.
    signs: Vec<f64>,
    /// Each trial's weight in the loss.
    shares: Vec<f64>,
    log_odds: f64,
}

#[derive(Default)]
struct Tally {
    targets: usize,
    nontargets: usize,
}

/// The loss and its first two derivatives at one point.
struct Expansion {
    loss: f64,
    gradient: Vec<f64>,
    /// Only its lower triangle is filled.
    hessian: Mat<f64>,
}

impl Regression {
    /// A condition weighs as much as its share of the target trials, and nothing if it lacks a class.
    pub fn new(labels: impl Iterator<Item = Label> + Clone, prior: f64) -> Result<Self, Error> {
        if !(prior > 0.0 && prior < 1.0) {
            return Err(Error::Prior(prior));
        }
        let mut tallies: BTreeMap<usize, Tally> = BTreeMap::new();
        for label in labels.clone() {
            let tally = tallies.entry(label.condition).or_default();
            tally.targets += usize::from(label.is_target);
            tally.nontargets += usize::from(!label.is_target);
        }
        let complete = tallies.values().filter(|tally| tally.nontargets > 0);
        let usable: usize = complete.map(|tally| tally.targets).sum();
        if usable == 0 {
            return Err(Error::OneClass {
                targets: tallies.values().map(|tally| tally.targets).sum(),
                nontargets: tallies.values().map(|tally| tally.nontargets).sum(),
            });
        }
        let sign = |label: Label| if label.is_target { 1.0 } else { -1.0 };
        let share = |label: Label| match &tallies[&label.condition] {
            tally if tally.nontargets == 0 => 0.0,
            _ if label.is_target => prior / usable as f64,
            tally => (1.0 - prior) * tally.targets as f64 / (usable * tally.nontargets) as f64,
        };
        Ok(Self {
            signs: labels.clone().map(sign).collect(),
            shares: labels.map(share).collect(),
            log_odds: (prior / (1.0 - prior)).ln(),
        })
    }

    /// The weights of `rows`, which has a row for each trial; a bias is a column of ones. Each weight
    /// is drawn to `centre` by its `ridge`, which must be above 0.
    pub fn solve(&self, rows: &[f64], centre: &[f64], ridge: &[f64]) -> Vec<f64> {
        let (mut weights, width) = (centre.to_vec(), centre.len());
        let mut here = self.expand(rows, &weights, centre, ridge);
        'newton: for _ in 0..MAX_STEPS {
            // The ridge keeps it positive definite, unless the features are not finite.
            let Ok(factor) = here.hessian.llt(Side::Lower) else {
                break;
            };
            let mut step = here.gradient.clone();
            factor.solve_in_place(MatMut::from_column_major_slice_mut(&mut step, width, 1));
            if dot(&step, &here.gradient) < CONVERGED {
                break;
            }
            for halvings in 0..MAX_HALVINGS {
                let length = 0.5_f64.powi(halvings);
                let moved: Vec<f64> = zip(&weights, &step).map(|(w, s)| w - length * s).collect();
                let there = self.expand(rows, &moved, centre, ridge);
                if there.loss < here.loss {
                    (here, weights) = (there, moved);
                    continue 'newton;
                }
            }
            break;
        }
        weights
    }

    fn expand(&self, rows: &[f64], weights: &[f64], centre: &[f64], ridge: &[f64]) -> Expansion {
        let width = weights.len();
        let mut sum = Expansion {
            loss: 0.0,
            gradient: vec![0.0; width],
            hessian: Mat::zeros(width, width),
        };
        let mut labels = zip(&self.signs, &self.shares);
        let mut scaled = Vec::with_capacity(TRIALS_AT_ONCE * width);
        for block in rows.chunks(TRIALS_AT_ONCE * width) {
            scaled.clear();
            for (row, (sign, share)) in zip(block.chunks(width), &mut labels) {
                let margin = sign * (dot(row, weights) + self.log_odds);
                let tail = (-margin.abs()).exp();
                let wrong = if margin > 0.0 { tail } else { 1.0 } / (1.0 + tail);
                sum.loss += share * (tail.ln_1p() + (-margin).max(0.0));
                for (slope, x) in zip(&mut sum.gradient, row) {
                    *slope -= share * sign * wrong * x;
                }
                let root_of_curvature = (share * wrong * (1.0 - wrong)).sqrt();
                scaled.extend(row.iter().map(|x| root_of_curvature * x));
            }
            let columns = MatRef::from_column_major_slice(&scaled, width, scaled.len() / width);
            let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
            matmul(
                &mut sum.hessian,
                lower,
                Accum::Add,
                columns,
                full,
                columns.transpose(),
                full,
                1.0,
                Par::Seq,
            );
        }
        for i in 0..width {
            let away = weights[i] - centre[i];
            sum.loss += 0.5 * ridge[i] * away * away;
            sum.gradient[i] += ridge[i] * away;
            sum.hessian[(i, i)] += ridge[i];
        }
        sum
    }
}

/// Several sums run side by side, since each addition waits for the last.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<8>(), b[..length].as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in zip(a, b) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let rest = zip(a_rest, b_rest).map(|(x, y)| x * y);
    sums.into_iter().chain(rest).sum()
}

#[cfg(test)]
pub(crate) mod tests {
    use rand::Rng;
    use rand::rngs::StdRng;

    use super::*;

    pub fn gaussian(rng: &mut StdRng) -> f64 {
        (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt()
            * (std::f64::consts::TAU * rng.random::<f64>()).cos()
    }

    fn label(condition: usize, is_target: bool) -> Label {
        Label {
            condition,
            is_target,
        }
    }

    #[test]
    fn a_binary_feature_gets_its_exact_likelihood_ratios_at_any_prior() {
        // x = 1 in 3 of 4 targets and in 1 of 5 non-targets.
        let x = [1, 1, 1, 0, 1, 0, 0, 0, 0];
        let rows: Vec<f64> = x.iter().flat_map(|&x| [f64::from(x), 1.0]).collect();
        for prior in [0.5, 0.05] {
            let regression = Regression::new((0..9).map(|i| label(0, i < 4)), prior).unwrap();
            let w = regression.solve(&rows, &[0.0; 2], &[1e-12; 2]);
            assert!((w[1] - (0.25_f64 / 0.8).ln()).abs() < 1e-5);
            assert!((w[0] + w[1] - (0.75_f64 / 0.2).ln()).abs() < 1e-5);
        }
    }

    #[test]
    fn a_condition_with_fewer_targets_is_no_evidence() {
        // One target against one non-target, then one against three.
        let conditions = [0, 0, 1, 1, 1, 1];
        let labels = (0..6).map(|i| label(conditions[i], i == 0 || i == 2));
        let rows = conditions.map(|condition| [condition as f64, 1.0]);
        let regression = Regression::new(labels, 0.5).unwrap();
        let w = regression.solve(rows.as_flattened(), &[1.0; 2], &[1e-12; 2]);
        assert!(w.iter().all(|w| w.abs() < 1e-5), "{w:?}");
    }

    #[test]
    fn one_class_is_refused() {
        let refusal = Regression::new([label(0, true)].into_iter(), 0.5).err();
        assert_eq!(
            refusal,
            Some(Error::OneClass {
                targets: 1,
                nontargets: 0
            })
        );
    }
}
