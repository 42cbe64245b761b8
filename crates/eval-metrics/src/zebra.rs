//! The zero-evidence assessment of privacy, ZEBRA, after Nautsch and others (2020).
//!
//! Both figures take the scores at their best calibration, which the ROC's convex hull gives: an edge
//! that holds a share t of the targets and n of the non-targets has the likelihood ratio t/n.

use std::f64::consts::LN_2;

use serde::{Deserialize, Serialize};

use crate::Scores;

/// Each tag after `A`, with the least log₁₀ ratio that earns it.
const TAGS: [(char, f64); 5] = [('F', 6.0), ('E', 5.0), ('D', 4.0), ('C', 2.0), ('B', 1.0)];
/// Nearer to a ratio of 1 than this, the closed form loses its digits.
const NEARLY_NEUTRAL: f64 = 1e-4;

/// What an attacker learns from scores.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Zebra {
    /// The expected disclosure in bits: the fall in cross-entropy, averaged over all priors. It is 0 if
    /// the scores say nothing, and 1/(2 ln 2), about 0.721, if they settle every trial.
    pub expected: f64,
    /// The worst-case disclosure: the log₁₀ of the strongest likelihood ratio, for or against.
    pub worst_case: f64,
    /// The worst case's category: `0` for none, and then `A` to `F`.
    pub tag: char,
}

/// Trials that share one calibrated ratio.
#[derive(Clone, Copy)]
struct Block {
    targets: f64,
    nontargets: f64,
    is_invented: bool,
}

impl Scores {
    /// The expected and the worst-case disclosure.
    ///
    /// The worst case would be infinite as soon as one target beat every non-target. So it follows
    /// Laplace's rule of succession, with one more trial of each class at either end of the scores.
    pub fn zebra(&self) -> Zebra {
        let (targets, nontargets) = (self.targets().len() as f64, self.nontargets().len() as f64);
        let blocks = self.hull.windows(2).map(|edge| Block {
            targets: ((edge[1].miss - edge[0].miss) * targets).round(),
            nontargets: ((edge[0].false_alarm - edge[1].false_alarm) * nontargets).round(),
            is_invented: false,
        });
        let mut nats = 0.0;
        for block in blocks.clone() {
            let (same, different) = (block.targets / targets, block.nontargets / nontargets);
            nats += disclosed(same, different) + disclosed(different, same);
        }
        let strength = |block: &Block| {
            let ratio = (block.targets * nontargets) / (block.nontargets * targets);
            ratio.log10().abs()
        };
        let smoothed = with_succession(blocks);
        let real = smoothed.iter().filter(|block| !block.is_invented);
        let worst_case = real.map(strength).fold(0.0, f64::max);
        Zebra {
            expected: (nats / LN_2).max(0.0),
            worst_case,
            tag: tag(worst_case),
        }
    }
}

/// What a share `own` of one class adds, where the other class has the share `other`. With x their
/// ratio, it is own · ((x − 3)(x − 1) + 2 ln x) / (4 (x − 1)²).
fn disclosed(own: f64, other: f64) -> f64 {
    if own == 0.0 || other == 0.0 {
        return own / 4.0;
    }
    let excess = own / other - 1.0;
    if excess.abs() < NEARLY_NEUTRAL {
        return own * (excess / 6.0 - excess * excess / 8.0);
    }
    own * (0.25 + (excess.ln_1p() - excess) / (2.0 * excess * excess))
}

/// Adds a block of one trial of each class at either end, and pools until the ratios rise again.
fn with_succession(blocks: impl Iterator<Item = Block>) -> Vec<Block> {
    let invented = [Block {
        targets: 1.0,
        nontargets: 1.0,
        is_invented: true,
    }];
    let mut pooled: Vec<Block> = Vec::new();
    for mut block in invented.into_iter().chain(blocks).chain(invented) {
        while let Some(earlier) = pooled.pop_if(|earlier| {
            earlier.targets * block.nontargets >= block.targets * earlier.nontargets
        }) {
            block.targets += earlier.targets;
            block.nontargets += earlier.nontargets;
            block.is_invented &= earlier.is_invented;
        }
        pooled.push(block);
    }
    pooled
}

fn tag(worst_case: f64) -> char {
    match TAGS.iter().find(|(_, least)| worst_case >= *least) {
        Some(&(tag, _)) => tag,
        None if worst_case > 0.0 => 'A',
        None => '0',
    }
}
