//! Trials in score order, reduced to what every replicate shares.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::weights::{Pair, mix};
use crate::error::{Error, MIN_SPEAKERS};
use crate::scores::{Score, check_classes, order_key};

/// A scored trial and the speakers in it. Ids are any integers, shared by models and tests.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Trial<S = f64> {
    /// An `f64` or an `f32`. Higher means "same speaker".
    pub score: S,
    /// Whether it is the same speaker.
    pub is_target: bool,
    /// Who was enrolled.
    pub model_speaker: u32,
    /// Who speaks in the test.
    pub test_speaker: u32,
}

/// Both classes by descending score, and the corners of the ROC that they trace.
pub(super) struct Ranking {
    pub(super) targets: Class,
    pub(super) nontargets: Class,
    /// Ends at the first corner that accepts every target.
    pub(super) corners: Vec<Accepted>,
    pub(super) speakers: usize,
    /// A hash of each class's speaker pairs that ignores their order.
    pub(super) fingerprint: [u64; 2],
}

/// The trials of one class.
pub(super) struct Class {
    pub(super) ranked: Vec<Pair>,
    /// The distinct pairs, by how many trials each has: a short way to the class's total weight.
    pub(super) by_repeats: BTreeMap<u64, Vec<Pair>>,
}

/// How many trials of each class reach a threshold.
#[derive(Clone, Copy, Default)]
pub(super) struct Accepted {
    pub(super) targets: usize,
    pub(super) nontargets: usize,
}

struct Scored {
    score: f64,
    /// The ids of the model's speaker and the test's.
    speakers: [u32; 2],
}

/// How many trials each pair of speaker ids has.
type Tally = FxHashMap<[u32; 2], u64>;

impl Ranking {
    pub(super) fn new(trials: impl IntoIterator<Item = Trial<impl Score>>) -> Result<Self, Error> {
        let (mut targets, mut nontargets) = (Vec::<Scored>::new(), Vec::<Scored>::new());
        for trial in trials {
            let class = if trial.is_target {
                &mut targets
            } else {
                &mut nontargets
            };
            class.push(Scored {
                score: trial.score.to_f64(),
                speakers: [trial.model_speaker, trial.test_speaker],
            });
        }
        check_classes(&targets, &nontargets, |trial| trial.score)?;
        let tallies = [tally(&targets), tally(&nontargets)];
        let enrolled: FxHashSet<u32> = tallies[0].keys().map(|[model, _]| *model).collect();
        if enrolled.len() < MIN_SPEAKERS {
            return Err(Error::TooFewSpeakers(enrolled.len()));
        }

        let ids: FxHashSet<u32> = tallies
            .iter()
            .flat_map(Tally::keys)
            .flatten()
            .copied()
            .collect();
        let mut ids = Vec::from_iter(ids);
        ids.sort_unstable();
        let row: FxHashMap<u32, u32> = ids.iter().copied().zip(0..).collect();
        let ones = ids.len() as u32;
        for class in [&mut targets, &mut nontargets] {
            class.sort_unstable_by_key(|trial| Reverse(order_key(trial.score)));
        }
        Ok(Self {
            corners: corners(&targets, &nontargets),
            targets: Class::new(targets, &tallies[0], |[model, _]| [row[&model], ones]),
            nontargets: Class::new(nontargets, &tallies[1], |[a, b]| [row[&a], row[&b]]),
            speakers: ids.len(),
            fingerprint: tallies.each_ref().map(fingerprint),
        })
    }
}

impl Class {
    fn new(ranked: Vec<Scored>, tally: &Tally, rows: impl Fn([u32; 2]) -> Pair) -> Self {
        let mut by_repeats = BTreeMap::<u64, Vec<Pair>>::new();
        for (&ids, &repeats) in tally {
            by_repeats.entry(repeats).or_default().push(rows(ids));
        }
        Self {
            ranked: ranked
                .into_iter()
                .map(|trial| rows(trial.speakers))
                .collect(),
            by_repeats,
        }
    }
}

fn tally(class: &[Scored]) -> Tally {
    let mut tally = Tally::default();
    for trial in class {
        *tally.entry(trial.speakers).or_default() += 1;
    }
    tally
}

fn fingerprint(tally: &Tally) -> u64 {
    tally.iter().fold(0, |sum, (&[model, test], &repeats)| {
        sum.wrapping_add(mix(mix(u64::from(model) << 32 | u64::from(test)) ^ repeats))
    })
}

/// Between two corners lie trials of one class, or trials of both classes with one score, so the
/// ROC is straight there under any weights.
fn corners(targets: &[Scored], nontargets: &[Scored]) -> Vec<Accepted> {
    let mut corners = Vec::new();
    let mut accepted = Accepted::default();
    let mut in_run_of_targets = false;
    for group in targets.chunk_by(|a, b| a.score == b.score) {
        let (score, rest) = (group[0].score, &nontargets[accepted.nontargets..]);
        let above = rest.iter().take_while(|trial| trial.score > score).count();
        let tied = rest[above..]
            .iter()
            .take_while(|trial| trial.score == score)
            .count();
        if above > 0 {
            accepted.nontargets += above;
            corners.push(accepted);
        } else if tied == 0 && in_run_of_targets {
            corners.pop();
        }
        accepted.targets += group.len();
        accepted.nontargets += tied;
        corners.push(accepted);
        in_run_of_targets = tied == 0;
    }
    corners
}
