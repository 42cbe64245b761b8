//! The trials that show how good a store's ratios are.
//!
//! Each held-out part is scored by a system that was fitted without it, and rated by a calibration that
//! was learned from the other parts. Only the bounds are the store's own.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::relearning::Lessons;
use super::scale::Scale;
use super::tried::{Assessed, SampleSize, sampled};
use crate::stored::{HeldOutRatio, HeldOutTrial};

/// What is kept of each kind of trial: in the background's own condition, and in others.
const OF_ORIGINAL: SampleSize = SampleSize {
    targets: 1000,
    impostors: 4000,
};
const OF_ALTERED: SampleSize = SampleSize {
    targets: 400,
    impostors: 1200,
};
/// A speaker's trials grow as the square of their sides, so without this a few would decide the figures.
const OF_A_SPEAKER: SampleSize = SampleSize {
    targets: 20,
    impostors: 200,
};

/// Rates a sample of each kind of the `trials` of so many `parts`. `whole` is the store's own scale.
pub(super) fn held_out_trials(
    trials: &[Assessed],
    parts: usize,
    lessons: &Lessons,
    whole: Scale,
) -> Vec<HeldOutTrial> {
    let without = Vec::from_iter(
        (0..parts).map(|part| lessons.learn(|trial| usize::from(trial.part != part))),
    );
    let mut numbers = HashMap::new();
    let mut kept = Vec::new();
    for trial in some_of_each_kind(trials) {
        let tried = trial.tried;
        let Some(learned) = &without[tried.part] else {
            continue;
        };
        let unseen = Scale {
            calibrator: &learned.calibrator,
            correction: learned.correction.as_ref(),
            ..whole
        };
        let both = unseen.rate_trial(&trial).zip(whole.rate_trial(&trial));
        let quantity = tried.quantity;
        kept.push(HeldOutTrial {
            speakers: [tried.known, tried.test].map(|side| {
                let next = numbers.len() as u32;
                *numbers.entry(&side.speaker).or_insert(next)
            }),
            conditions: trial.made_in,
            sides: quantity.sides,
            speech: [quantity.enrolment / quantity.sides as f64, quantity.test]
                .map(|speech| speech as f32),
            portion: trial.portion,
            ratio: both.map(|(unseen, whole)| HeldOutRatio {
                llr: whole.bounds.limit(unseen.unbounded) as f32,
                unbounded: unseen.unbounded as f32,
            }),
        });
    }
    kept
}

/// A kind is a pair of conditions, a number of known sides and a portion. No trial is taken twice.
fn some_of_each_kind<'a>(trials: &[Assessed<'a>]) -> Vec<Assessed<'a>> {
    let mut seen = HashSet::new();
    let mut kinds: BTreeMap<_, Vec<Assessed>> = BTreeMap::new();
    for trial in trials {
        let (tried, mut conditions) = (&trial.tried, trial.made_in);
        conditions.sort_unstable();
        let sides = tried.quantity.sides;
        if seen.insert((tried.known.address(), sides, tried.test.address())) {
            kinds
                .entry((conditions, sides, trial.portion))
                .or_default()
                .push(*trial);
        }
    }
    let mut chosen = Vec::new();
    for (([_, last], ..), of_kind) in kinds {
        let mut by_speaker: BTreeMap<&str, Vec<Assessed>> = BTreeMap::new();
        for trial in of_kind {
            by_speaker
                .entry(&trial.tried.known.speaker)
                .or_default()
                .push(trial);
        }
        let evened = Vec::from_iter(
            by_speaker
                .values()
                .flat_map(|own| sampled(own, OF_A_SPEAKER)),
        );
        chosen.extend(sampled(
            &evened,
            if last == 0 { OF_ORIGINAL } else { OF_ALTERED },
        ));
    }
    chosen
}
