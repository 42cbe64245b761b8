//! The logarithmic cost of likelihood ratios, as they are and at their best.

use std::f64::consts::LN_2;

use crate::Scores;

impl Scores {
    /// The cost of the scores s as natural-log likelihood ratios, in bits:
    /// ½·(mean over targets of log₂(1 + e⁻ˢ) + mean over non-targets of log₂(1 + eˢ)).
    ///
    /// A system that always answers 0 costs 1. An infinite score of the wrong sign costs infinity.
    pub fn cllr(&self) -> f64 {
        let (targets, nontargets) = (self.targets(), self.nontargets());
        (0.5 * mean_softplus(targets, -1.0) + 0.5 * mean_softplus(nontargets, 1.0)) / LN_2
    }

    /// [`cllr`](Self::cllr) after the best order-preserving map of the scores; at most 1.
    ///
    /// A hull edge that holds a share t of the targets and n of the non-targets is best given the
    /// likelihood ratio t/n, and then costs ½·(t·log₂((t+n)/t) + n·log₂((t+n)/n)).
    pub fn min_cllr(&self) -> f64 {
        let cost = |own: f64, other: f64| {
            if own > 0.0 {
                own * (1.0 + other / own).log2()
            } else {
                0.0
            }
        };
        let edges = self.hull.windows(2).map(|edge| {
            let targets = edge[1].miss - edge[0].miss;
            let nontargets = edge[0].false_alarm - edge[1].false_alarm;
            cost(targets, nontargets) + cost(nontargets, targets)
        });
        0.5 * edges.sum::<f64>()
    }
}

/// What one natural-log likelihood ratio costs, in bits.
pub(crate) fn cost(llr: f64, is_target: bool) -> f64 {
    mean_softplus(&[llr], if is_target { -1.0 } else { 1.0 }) / LN_2
}

/// The mean of ln(1 + eˣ) = max(x, 0) + ln(1 + e^−|x|), where x = `sign`·score.
fn mean_softplus(scores: &[f64], sign: f64) -> f64 {
    // Each factor is at most 2, so this many cannot overflow and can share one logarithm.
    const FACTORS: usize = 512;
    let share = 1.0 / scores.len() as f64;
    let chunks = scores.chunks(FACTORS).map(|chunk| {
        let (mut linear, mut product) = (0.0, 1.0);
        for &score in chunk {
            linear += share * (sign * score).max(0.0);
            product *= 1.0 + (-score.abs()).exp();
        }
        linear + share * f64::ln(product)
    });
    chunks.sum()
}
