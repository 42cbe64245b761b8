//! Trials in score order, reduced to what every replicate shares.

use rustc_hash::{FxHashMap, FxHashSet};

use super::weights::{Pair, mix};
use super::{MIN_SPEAKERS, Trial};
use crate::Error;
use crate::scores::check_classes;

/// Both classes by descending score, and the corners of the ROC that they trace.
pub(super) struct Ranking {
    pub(super) targets: Vec<Pair>,
    pub(super) nontargets: Vec<Pair>,
    /// Ends at the first corner that accepts every target.
    pub(super) corners: Vec<Accepted>,
    pub(super) speakers: usize,
    /// A hash of the labels and speaker pairs that ignores their order.
    pub(super) fingerprint: u64,
}

/// How many trials of each class reach a threshold.
#[derive(Clone, Copy, Default)]
pub(super) struct Accepted {
    pub(super) targets: usize,
    pub(super) nontargets: usize,
}

/// A score, and the ids of its model and test speakers.
type Scored = (f64, [u32; 2]);

impl Ranking {
    pub(super) fn new(trials: impl IntoIterator<Item = Trial>) -> Result<Self, Error> {
        let (mut targets, mut nontargets) = (Vec::<Scored>::new(), Vec::<Scored>::new());
        let mut ids = FxHashSet::default();
        let mut fingerprint = 0u64;
        for Trial {
            score,
            is_target,
            model_speaker,
            test_speaker,
        } in trials
        {
            let class = if is_target {
                &mut targets
            } else {
                &mut nontargets
            };
            class.push((score, [model_speaker, test_speaker]));
            ids.insert(model_speaker);
            ids.insert(test_speaker);
            let pair = mix(u64::from(model_speaker) << 32 | u64::from(test_speaker));
            fingerprint = fingerprint.wrapping_add(if is_target { mix(pair) } else { pair });
        }
        check_classes(&targets, &nontargets, |trial| trial.0)?;
        let enrolled: FxHashSet<u32> = targets.iter().map(|(_, [model, _])| *model).collect();
        if enrolled.len() < MIN_SPEAKERS {
            return Err(Error::TooFewSpeakers(enrolled.len()));
        }

        let mut ids = Vec::from_iter(ids);
        ids.sort_unstable();
        let row: FxHashMap<u32, u32> = ids.iter().copied().zip(0..).collect();
        let ones = ids.len() as u32;
        for class in [&mut targets, &mut nontargets] {
            class.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        }
        Ok(Self {
            corners: corners(&targets, &nontargets),
            targets: targets
                .into_iter()
                .map(|(_, [model, _])| [row[&model], ones])
                .collect(),
            nontargets: nontargets
                .into_iter()
                .map(|(_, pair)| pair.map(|id| row[&id]))
                .collect(),
            speakers: ids.len(),
            fingerprint,
        })
    }
}

/// Between two corners lie trials of one class, or trials of both classes with one score, so the
/// ROC is straight there under any weights.
fn corners(targets: &[Scored], nontargets: &[Scored]) -> Vec<Accepted> {
    let mut corners = Vec::new();
    let mut accepted = Accepted::default();
    let mut in_run_of_targets = false;
    for group in targets.chunk_by(|a, b| a.0 == b.0) {
        let (score, rest) = (group[0].0, &nontargets[accepted.nontargets..]);
        let above = rest.iter().take_while(|trial| trial.0 > score).count();
        let tied = rest[above..]
            .iter()
            .take_while(|trial| trial.0 == score)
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
