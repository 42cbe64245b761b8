//! How far a ratio below 1 can be believed where the samples are in unlike conditions.
//!
//! A pair of conditions is calibrated on all the trials that are taken for it, which are a mixture.
//! A voice that is shifted in pitch measures much like an unaltered one, for example, so the two are
//! taken to share a condition. Most such pairs do, and a low score excludes them. The same ratio would
//! exclude the true speaker of the shifted voice. So where the samples' own conditions differ, each
//! keeps only that share of a negative log ratio which its real members bear out.

use serde::{Deserialize, Serialize};

use crate::logistic::{Label, Regression};

/// So much of a log ratio is always left, so that candidates keep their order.
const LEAST_SHARE: f64 = 0.01;
/// How strongly a share is drawn to 1. It only matters where hardly any ratio is below 1.
const RIDGE: f64 = 0.001;

/// A trial of a sample that is in a condition, and is found to be, against an unaltered one.
#[derive(Debug, Clone, Copy)]
pub struct UnlikeTrial {
    /// The ratio as it is calibrated for the conditions that were found.
    pub llr: f64,
    /// The altered sample's condition, counted from 0.
    pub condition: usize,
    /// Whether both samples are one speaker's.
    pub is_target: bool,
}

/// The share of a negative log ratio that each condition keeps. Its serialised form is stable.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Exclusion {
    shares: Vec<f64>,
}

impl Exclusion {
    /// Learns for so many `conditions`. One that lacks trials of either class keeps its ratios.
    pub fn learn(trials: &[UnlikeTrial], conditions: usize) -> Self {
        let share = |condition: usize| {
            let own = trials.iter().filter(|trial| trial.condition == condition);
            let labels = own.clone().map(|trial| Label {
                condition,
                is_target: trial.is_target,
            });
            let Ok(regression) = Regression::new(labels, 0.5) else {
                return 1.0;
            };
            let negative_parts = Vec::from_iter(own.map(|trial| trial.llr.min(0.0)));
            regression.solve(&negative_parts, &[1.0], &[RIDGE])[0].clamp(LEAST_SHARE, 1.0)
        };
        Self {
            shares: (0..conditions).map(share).collect(),
        }
    }

    /// The log ratio that is left for samples whose own conditions are these.
    pub fn apply(&self, llr: f64, conditions: [usize; 2]) -> f64 {
        if llr >= 0.0 || conditions[0] == conditions[1] {
            return llr;
        }
        let [one, other] = conditions.map(|at| self.shares.get(at).copied().unwrap_or(1.0));
        llr * one.min(other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_keeps_what_its_own_trials_bear_out() {
        // Of the trials of each class, so many in ten have a log ratio of −4, and the rest one of 1.
        let trials = |condition: usize, targets: usize, impostors: usize| {
            [(true, targets), (false, impostors)]
                .into_iter()
                .flat_map(move |(is_target, low)| {
                    (0..10).map(move |index| UnlikeTrial {
                        llr: if index < low { -4.0 } else { 1.0 },
                        condition,
                        is_target,
                    })
                })
        };
        let all = Vec::from_iter(trials(1, 4, 8).chain(trials(2, 0, 9)));
        let exclusion = Exclusion::learn(&all, 3);

        // In condition 1 the low ratio is half as common among targets, so it should be 1/2.
        assert!((exclusion.apply(-4.0, [0, 1]) - 0.5_f64.ln()).abs() < 0.01);
        assert_eq!(exclusion.apply(-4.0, [2, 1]), exclusion.apply(-4.0, [1, 0]));
        assert_eq!(exclusion.apply(-4.0, [0, 2]), -4.0);
        assert_eq!(exclusion.apply(-4.0, [1, 1]), -4.0);
        assert_eq!(exclusion.apply(3.0, [0, 1]), 3.0);
    }
}
