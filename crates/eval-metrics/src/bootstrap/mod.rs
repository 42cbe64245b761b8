//! Confidence intervals from resampling speakers.
//!
//! The trials are ranked once (`ranking`). A replicate only changes their weights (`weights`),
//! and a block of replicates is measured at once (`sweep`).

mod ranking;
mod replicates;
mod sweep;
#[cfg(test)]
mod tests;
mod weights;

pub use ranking::Trial;
pub use replicates::{Interval, Intervals, Replicates};

use crate::{Costs, Error, Score};
use ranking::Ranking;
use replicates::Design;
use weights::{LANES, Weights};

/// Settings of a bootstrap over speakers.
///
/// A replicate draws, with replacement, as many speakers as the trials hold. If speaker i is drawn
/// wᵢ times, a target trial of i counts wᵢ times and a non-target trial of i against j counts
/// wᵢ·wⱼ times. The draws depend only on the seed and the set of speaker ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bootstrap {
    /// How many resamples to draw; 1,000 by default.
    pub replicates: usize,
    /// Fixes the draws; 0 by default.
    pub seed: u64,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self {
            replicates: 1000,
            seed: 0,
        }
    }
}

impl Bootstrap {
    /// Measures EER and minDCF on every resample. One that lacks a class is left out.
    pub fn run(
        self,
        trials: impl IntoIterator<Item = Trial<impl Score>>,
        costs: Costs,
    ) -> Result<Replicates, Error> {
        let ranking = Ranking::new(trials)?;
        let mut outcomes = Vec::new();
        for first in (0..self.replicates).step_by(LANES) {
            let weights = Weights::draw(ranking.speakers, self.seed, first);
            let block = sweep::measure(&ranking, &weights, costs);
            outcomes.extend(block.into_iter().take(self.replicates - first).flatten());
        }
        if outcomes.is_empty() {
            return Err(Error::NoReplicates);
        }
        Ok(Replicates {
            design: Design {
                replicates: self.replicates,
                seed: self.seed,
                costs,
                fingerprint: ranking.fingerprint,
            },
            outcomes,
        })
    }
}
