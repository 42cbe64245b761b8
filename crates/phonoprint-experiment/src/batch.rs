//! One background, and the trials that are scored on it.

use std::sync::Arc;

use itertools::izip;
use phonoprint_extract::Side;
use phonoprint_systems::{AnySystem, TrialScores, Trials};

use crate::round_trials::{RoundModel, RoundSide, RoundTrials};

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
    pub fold: Option<String>,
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

/// A block once it is scored.
pub(crate) struct ScoredBlock<'a> {
    /// The position of its round, and that round's sides.
    pub round: usize,
    pub sides: &'a [RoundSide],
    /// That round's fold, in the jackknife, and the system that was fitted for it.
    pub fold: Option<&'a str>,
    pub system: &'a AnySystem,
    pub models: Vec<RoundModel>,
    pub scores: TrialScores,
}

/// One labelled trial, whose model is known by its first side. Sides are numbered as in the round.
pub(crate) struct ScoredTrial {
    pub first: usize,
    pub test: usize,
    pub is_target: bool,
    pub score: f64,
}

impl ScoredBlock<'_> {
    /// Visits the labelled trials of one enrolment size, or of all.
    pub fn each_trial(&self, size: Option<usize>, mut visit: impl FnMut(ScoredTrial)) {
        let scored = self.models.iter().zip(&self.scores);
        for (RoundModel { model, labels }, scores) in scored.filter(|(own, _)| own.is_of(size)) {
            let labels = labels.as_deref().unwrap_or_default();
            for (&test, &is_target, &score) in izip!(&model.tests, labels, scores) {
                visit(ScoredTrial {
                    first: model.enrolment[0],
                    test,
                    is_target,
                    score,
                });
            }
        }
    }
}

impl Batch {
    /// All its trials, made a block at a time.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        let size = |own: &RoundModel| own.model.tests.len();
        in_lots(self.trials.models(None), BLOCK_TRIALS, size).map(|models| {
            let plain = models.iter().map(|each| each.model.clone());
            let trials = Trials::among(&self.evaluated, plain.collect());
            Block { models, trials }
        })
    }
}

/// Successive lots of `items`. A lot ends with the item that takes its `size` to `enough`.
pub(crate) fn in_lots<T>(
    mut items: impl Iterator<Item = T>,
    enough: usize,
    size: impl Fn(&T) -> usize,
) -> impl Iterator<Item = Vec<T>> {
    std::iter::from_fn(move || {
        let (mut lot, mut total) = (Vec::new(), 0);
        while total < enough
            && let Some(next) = items.next()
        {
            total += size(&next);
            lot.push(next);
        }
        (!lot.is_empty()).then_some(lot)
    })
}

/// The sides at `positions`, but for those that were left out.
pub(crate) fn present(sides: &[Option<Side>], positions: &[usize]) -> Vec<Side> {
    positions
        .iter()
        .filter_map(|&at| sides[at].clone())
        .collect()
}
