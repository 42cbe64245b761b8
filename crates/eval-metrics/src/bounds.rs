//! The empirical lower and upper bounds (ELUB) of Vergeer and others (2016).
//!
//! Someone who acts at a threshold t on the ratio pays miss(t) + t · false alarm(t). Without any
//! evidence they would pay min(1, t). One misleading observation is added to each class, so that an
//! error that was never seen is still expected. The bounds are the thresholds nearest to 1 beyond
//! which the ratios cost more than no evidence does.

use serde::{Deserialize, Serialize};

use crate::Scores;

/// The least and greatest natural-log likelihood ratio that some trials support. Its serialised form
/// is stable.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// At most 0.
    pub lower: f64,
    /// At least 0.
    pub upper: f64,
}

/// One class's log ratios, ascending, and how many independent observations they hold.
struct Class<'a> {
    ratios: &'a [f64],
    observations: usize,
}

impl Bounds {
    /// The nearest log ratio within the bounds.
    pub fn limit(self, llr: f64) -> f64 {
        llr.clamp(self.lower, self.upper)
    }

    /// What both support.
    #[must_use]
    pub fn within(self, other: Self) -> Self {
        Self {
            lower: self.lower.max(other.lower),
            upper: self.upper.min(other.upper),
        }
    }
}

impl Scores {
    /// The empirical bounds of the scores as natural-log likelihood ratios of independent trials.
    pub fn elub(&self) -> Bounds {
        self.elub_of_dependent(self.targets().len(), self.nontargets().len())
    }

    /// The same for trials that share speakers or recordings, and so are worth only this many
    /// independent `targets` and `nontargets`. The added misleading observation then weighs more.
    pub fn elub_of_dependent(&self, targets: usize, nontargets: usize) -> Bounds {
        let class = |ratios, observations| Class {
            ratios,
            observations,
        };
        let mirrored = |ratios: &[f64]| Vec::from_iter(ratios.iter().rev().map(|ratio| -ratio));
        let (against_targets, against_nontargets) =
            (mirrored(self.targets()), mirrored(self.nontargets()));
        let upper = upper_bound(
            &class(self.targets(), targets),
            &class(self.nontargets(), nontargets),
        );
        let lower = upper_bound(
            &class(&against_nontargets, nontargets),
            &class(&against_targets, targets),
        );
        Bounds {
            lower: 0.0 - lower,
            upper,
        }
    }
}

/// The least log threshold from 0 up at which ratios that favour the `right` class stop paying.
fn upper_bound(right: &Class, wrong: &Class) -> f64 {
    let mut threshold = 0.0;
    loop {
        let (right_above, wrong_above) = (right.above(threshold), wrong.above(threshold));
        let hits = right.share_with_extra(right_above.len(), 0.0);
        let false_alarms = wrong.share_with_extra(wrong_above.len(), 1.0);
        // Both rates hold until the next ratio.
        let next = right_above.iter().take(1).chain(wrong_above.first());
        let next = next.copied().fold(f64::INFINITY, f64::min);
        let break_even = (hits / false_alarms).ln();
        if break_even < next {
            return break_even.max(threshold);
        }
        threshold = next;
    }
}

impl Class<'_> {
    fn above(&self, threshold: f64) -> &[f64] {
        &self.ratios[self.ratios.partition_point(|&ratio| ratio <= threshold)..]
    }

    /// The share of `count` ratios, once an observation is added that counts as `extra`.
    fn share_with_extra(&self, count: usize, extra: f64) -> f64 {
        let observations = self.observations as f64;
        let share = count as f64 / self.ratios.len() as f64;
        (share * observations + extra) / (observations + 1.0)
    }
}
