//! One background, and the trials that are scored on it.

use std::sync::Arc;

use phonoprint_extract::Side;
use phonoprint_systems::Trials;

use crate::round_trials::{RoundModel, RoundTrials};

/// A block ends with the model that takes it to this many trials.
const BLOCK_TRIALS: usize = 1 << 23;

/// The sides of one round of the protocol, as positions in the manifest.
pub(crate) struct Round {
    /// The fold that is evaluated, in the jackknife.
    pub fold: Option<String>,
    pub background: Vec<usize>,
    pub evaluated: Vec<usize>,
}

/// A round with its sides at hand.
pub(crate) struct Batch {
    pub background: Vec<Side>,
    /// The sides that the trials' numbers stand for.
    pub evaluated: Vec<Side>,
    pub trials: Arc<RoundTrials>,
}

/// As many of a round's trials as are scored at once.
pub(crate) struct Block {
    /// As the round numbers them.
    pub models: Vec<RoundModel>,
    /// The same as systems take them.
    pub trials: Trials,
}

impl Batch {
    pub fn has_trials(&self) -> bool {
        self.trials.models(None).next().is_some()
    }

    /// All its trials, made a block at a time.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        let mut all = self.trials.models(None);
        std::iter::from_fn(move || {
            let (mut models, mut count) = (Vec::new(), 0);
            while count < BLOCK_TRIALS
                && let Some(next) = all.next()
            {
                count += next.model.tests.len();
                models.push(next);
            }
            let plain = Vec::from_iter(models.iter().map(|each| each.model.clone()));
            let trials = Trials::among(&self.evaluated, plain);
            (!models.is_empty()).then_some(Block { models, trials })
        })
    }
}

/// The sides at `positions`, but for those that were left out.
pub(crate) fn present(sides: &[Option<Side>], positions: &[usize]) -> Vec<Side> {
    positions
        .iter()
        .filter_map(|&at| sides[at].clone())
        .collect()
}
