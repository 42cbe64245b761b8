//! Prior-weighted logistic regression (Brümmer and others, 2007), by Newton's method.
//!
//! With π the prior, z = w·x + logit π, and T and N the two classes, it minimises
//!
//! π · mean over T of ln(1 + e^−z) + (1 − π) · mean over N of ln(1 + e^z) + ½ Σ λⱼ (wⱼ − cⱼ)²,
//!
//! so that w·x is a log-likelihood ratio whatever the share of targets in the data. Where trials fall
//! into conditions with different shares of targets, the means are taken within each condition.

use std::collections::BTreeMap;

use crate::Error;

/// Labelled rows of equal length. A bias is a column of ones.
pub(crate) struct Problem<'a> {
    pub rows: &'a [f64],
    pub classes: &'a Classes,
}

/// Each trial's class and its weight in the loss.
pub(crate) struct Classes {
    trials: Vec<(bool, f64)>,
    log_odds: f64,
}

impl Classes {
    /// From each trial's condition and whether it is a target. A condition weighs as much as its
    /// share of the target trials, and nothing if it lacks a class.
    pub fn new(
        trials: impl Iterator<Item = (usize, bool)> + Clone,
        prior: f64,
    ) -> Result<Self, Error> {
        if !(prior > 0.0 && prior < 1.0) {
            return Err(Error::Prior(prior));
        }
        let mut counts: BTreeMap<usize, [usize; 2]> = BTreeMap::new();
        trials.clone().for_each(|(condition, target)| {
            counts.entry(condition).or_default()[usize::from(target)] += 1
        });
        let usable: usize = counts
            .values()
            .filter(|count| count[0] > 0)
            .map(|count| count[1])
            .sum();
        if usable == 0 {
            let [nontargets, targets] =
                [0, 1].map(|class| counts.values().map(|count| count[class]).sum());
            return Err(Error::OneClass {
                targets,
                nontargets,
            });
        }
        let weigh = |(condition, target)| match (counts[&condition], target) {
            ([0, _], _) => (target, 0.0),
            (_, true) => (target, prior / usable as f64),
            ([nontargets, targets], false) => (
                target,
                (1.0 - prior) * targets as f64 / (usable * nontargets) as f64,
            ),
        };
        Ok(Self {
            trials: trials.map(weigh).collect(),
            log_odds: (prior / (1.0 - prior)).ln(),
        })
    }
}

impl Problem<'_> {
    /// The weights, each drawn to `centre` by its `ridge`, which must be above 0.
    pub fn solve(&self, centre: &[f64], ridge: &[f64]) -> Vec<f64> {
        let at = |weights: &[f64]| self.expand(weights, centre, ridge);
        let mut weights = centre.to_vec();
        let mut here = at(&weights);
        for _ in 0..100 {
            let step = solve_positive_definite(here.hessian.clone(), here.gradient.clone());
            if dot(&step, &here.gradient) < 1e-14 {
                break;
            }
            let shorter = (0..40).map(|halvings| {
                let length = 0.5_f64.powi(halvings);
                let moved: Vec<f64> = weights
                    .iter()
                    .zip(&step)
                    .map(|(w, s)| w - length * s)
                    .collect();
                (at(&moved), moved)
            });
            let Some(better) = shorter
                .into_iter()
                .find(|(there, _)| there.loss < here.loss)
            else {
                break;
            };
            (here, weights) = better;
        }
        weights
    }

    fn expand(&self, weights: &[f64], centre: &[f64], ridge: &[f64]) -> Expansion {
        let width = weights.len();
        let mut sum = Expansion {
            loss: 0.0,
            gradient: vec![0.0; width],
            hessian: vec![vec![0.0; width]; width],
        };
        for (row, &(target, weight)) in self.rows.chunks(width).zip(&self.classes.trials) {
            let sign = if target { 1.0 } else { -1.0 };
            let margin = sign * (dot(row, weights) + self.classes.log_odds);
            let tail = (-margin.abs()).exp();
            let wrong = if margin > 0.0 { tail } else { 1.0 } / (1.0 + tail);
            sum.loss += weight * (tail.ln_1p() + (-margin).max(0.0));
            for (i, x) in row.iter().enumerate() {
                sum.gradient[i] -= weight * sign * wrong * x;
                let curvature = weight * wrong * (1.0 - wrong) * x;
                sum.hessian[i]
                    .iter_mut()
                    .zip(row)
                    .for_each(|(h, y)| *h += curvature * y);
            }
        }
        for i in 0..width {
            let away = weights[i] - centre[i];
            sum.loss += 0.5 * ridge[i] * away * away;
            sum.gradient[i] += ridge[i] * away;
            sum.hessian[i][i] += ridge[i];
        }
        sum
    }
}

/// The loss and its first two derivatives at one point.
struct Expansion {
    loss: f64,
    gradient: Vec<f64>,
    hessian: Vec<Vec<f64>>,
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

/// Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix.
fn solve_positive_definite(mut matrix: Vec<Vec<f64>>, mut right: Vec<f64>) -> Vec<f64> {
    for pivot in 0..right.len() {
        let pivot_row = matrix[pivot].clone();
        for row in (0..right.len()).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / pivot_row[pivot];
            matrix[row]
                .iter_mut()
                .zip(&pivot_row)
                .for_each(|(value, p)| *value -= factor * p);
            right[row] -= factor * right[pivot];
        }
    }
    right
        .iter()
        .enumerate()
        .map(|(i, value)| value / matrix[i][i])
        .collect()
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

    #[test]
    fn a_binary_feature_gets_its_exact_likelihood_ratios_at_any_prior() {
        // x = 1 in 3 of 4 targets and in 1 of 5 non-targets.
        let x = [1, 1, 1, 0, 1, 0, 0, 0, 0];
        let rows: Vec<f64> = x.iter().flat_map(|&x| [f64::from(x), 1.0]).collect();
        for prior in [0.5, 0.05] {
            let classes = Classes::new((0..9).map(|i| (0, i < 4)), prior).unwrap();
            let w = Problem {
                rows: &rows,
                classes: &classes,
            }
            .solve(&[0.0; 2], &[1e-12; 2]);
            assert!((w[1] - (0.25_f64 / 0.8).ln()).abs() < 1e-5);
            assert!((w[0] + w[1] - (0.75_f64 / 0.2).ln()).abs() < 1e-5);
        }
    }

    #[test]
    fn a_condition_with_fewer_targets_is_no_evidence() {
        let trials = [
            (0, true),
            (0, false),
            (1, true),
            (1, false),
            (1, false),
            (1, false),
        ];
        let rows: Vec<f64> = trials
            .iter()
            .flat_map(|trial| [trial.0 as f64, 1.0])
            .collect();
        let classes = Classes::new(trials.into_iter(), 0.5).unwrap();
        let w = Problem {
            rows: &rows,
            classes: &classes,
        }
        .solve(&[1.0; 2], &[1e-12; 2]);
        assert!(w.iter().all(|w| w.abs() < 1e-5), "{w:?}");
    }

    #[test]
    fn one_class_is_refused() {
        let refusal = Classes::new([(0, true)].into_iter(), 0.5).err();
        assert_eq!(
            refusal,
            Some(Error::OneClass {
                targets: 1,
                nontargets: 0
            })
        );
    }
}
