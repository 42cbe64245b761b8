//! Linkability, after Gomez-Barrero, Galbally, Rathgeb and Busch (2018).
//!
//! With LR(s) the ratio of the targets' density at a score s to the non-targets', and both classes
//! equally likely beforehand, the local measure is D(s) = max(0, (LR − 1) / (LR + 1)). The global one
//! is its mean over the targets.

use crate::Scores;

/// The VoicePrivacy challenge's rule for the number of bins.
const TARGETS_PER_BIN: usize = 10;
const MOST_BINS: usize = 100;

impl Scores {
    /// How well scores link two samples of one source, from 0 to 1, whatever the threshold and even if
    /// the scores are not in order.
    ///
    /// The densities are histograms with a bin for every 10 targets, and at most 100. One bin could
    /// only give 0, so there is no figure for fewer than 20 targets.
    pub fn linkability(&self) -> Option<f64> {
        let bins = (self.targets().len() / TARGETS_PER_BIN).min(MOST_BINS);
        (bins >= 2).then(|| self.linkability_in(bins))
    }

    /// The same with so many equal `bins` from the lowest finite score to the highest. A bin holds its
    /// lower edge, and infinite scores go to the end bins.
    pub fn linkability_in(&self, bins: usize) -> f64 {
        let classes = [self.targets(), self.nontargets()];
        let (mut lowest, mut highest) = (f64::MAX, f64::MIN);
        for class in classes {
            let mut finite = class.iter().copied().filter(|score| score.is_finite());
            lowest = finite.clone().next().map_or(lowest, |own| lowest.min(own));
            highest = finite.next_back().map_or(highest, |own| highest.max(own));
        }
        let width = highest / bins as f64 - lowest / bins as f64;
        let share_below = |class: &[f64], edge: usize| match edge {
            0 => 0.0,
            edge if edge == bins => 1.0,
            edge => {
                let limit = lowest + width * edge as f64;
                class.partition_point(|&score| score < limit) as f64 / class.len() as f64
            }
        };
        let mut sum = 0.0;
        for bin in 0..bins {
            let [targets, nontargets] =
                classes.map(|class| share_below(class, bin + 1) - share_below(class, bin));
            if targets > nontargets {
                sum += targets * (targets - nontargets) / (targets + nontargets);
            }
        }
        sum
    }
}
