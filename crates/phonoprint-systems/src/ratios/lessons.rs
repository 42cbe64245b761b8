//! Trials of the background's held-out speakers, reduced to what is learned from them.

use std::collections::{BTreeMap, HashSet};

use eval_metrics::{Bounds, Scores};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use score_fusion::Quantity;

use super::circumstances::Circumstances;
use crate::stored::Portion;

/// The most trials of each class in a sample.
#[derive(Clone, Copy)]
pub struct SampleSize {
    /// Of the same speaker.
    pub targets: usize,
    /// Of different speakers.
    pub impostors: usize,
}

/// How a trial's samples were put together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    /// Both are as the background has them.
    Original,
    /// One or both are altered, each in its own way.
    Crossed,
    /// Both went through the very same chain of effects.
    Shared,
}

/// What a system made of one trial.
#[derive(Debug, Clone)]
pub struct Scored {
    /// The score of each of its parts.
    pub scores: Vec<f64>,
    /// The speech that they rest on.
    pub quantity: Quantity,
}

/// One held-out trial. Its pairs are of the known and the questioned sample.
#[derive(Clone)]
pub struct Lesson<'a> {
    /// Its scores.
    pub scored: Scored,
    /// Its samples' measures.
    pub circumstances: Circumstances,
    /// A number for each speaker.
    pub speakers: [u32; 2],
    /// A number for the questioned side, whatever was done to it.
    pub test_side: u32,
    /// The speakers' group.
    pub group: Option<&'a str>,
    /// The held-out part that they are in.
    pub part: usize,
    /// The conditions that its samples were put into.
    pub conditions: [usize; 2],
    /// How they were put together.
    pub pairing: Pairing,
    /// How much of a side the shorter one is.
    pub portion: Portion,
    /// Whether either voice is disguised.
    pub is_disguised: bool,
    /// Whether a store would answer it.
    pub is_covered: bool,
}

/// The independent observations that some trials hold.
#[derive(Clone, Copy)]
pub(super) struct Observed {
    pub speakers: usize,
    target_sides: usize,
    impostor_pairs: usize,
}

/// What some lessons hold of everyone, and of each group.
pub struct Census<'a> {
    pub(super) everyone: Observed,
    pub(super) groups: BTreeMap<&'a str, Observed>,
}

impl Lesson<'_> {
    pub(crate) fn is_target(&self) -> bool {
        self.speakers[0] == self.speakers[1]
    }
}

impl Observed {
    fn of(lessons: &[&Lesson]) -> Self {
        let (mut speakers, mut sides, mut pairs) = (HashSet::new(), HashSet::new(), HashSet::new());
        for lesson in lessons {
            if lesson.is_target() {
                speakers.insert(lesson.speakers[0]);
                sides.insert(lesson.test_side);
            } else {
                pairs.insert(lesson.speakers);
            }
        }
        Self {
            speakers: speakers.len(),
            target_sides: sides.len(),
            impostor_pairs: pairs.len(),
        }
    }

    /// The empirical bounds of log ratios, each with whether it is a target's. However many they are,
    /// they count as no more than was observed.
    pub fn bounds(
        &self,
        ratios: impl IntoIterator<Item = (f64, bool)>,
    ) -> Result<Bounds, eval_metrics::Error> {
        Ok(
            Scores::from_labelled(ratios)?
                .elub_of_dependent(self.target_sides, self.impostor_pairs),
        )
    }
}

impl<'a> Census<'a> {
    /// Counts the speakers, the sides and the pairs of speakers.
    pub fn of(lessons: &[&Lesson<'a>]) -> Self {
        let groups = by_group(lessons).into_iter();
        Self {
            everyone: Observed::of(lessons),
            groups: groups
                .map(|(group, own)| (group, Observed::of(&own)))
                .collect(),
        }
    }
}

pub(super) fn by_group<'a, 'l>(
    lessons: &[&'l Lesson<'a>],
) -> BTreeMap<&'a str, Vec<&'l Lesson<'a>>> {
    let mut groups: BTreeMap<&str, Vec<&Lesson>> = BTreeMap::new();
    for lesson in lessons {
        if let Some(group) = lesson.group {
            groups.entry(group).or_default().push(lesson);
        }
    }
    groups
}

impl SampleSize {
    /// A random sample of each class, the same on every run.
    pub fn choose<T: Copy>(
        self,
        trials: impl IntoIterator<Item = T>,
        is_target: impl Fn(T) -> bool,
    ) -> Vec<T> {
        let (targets, impostors): (Vec<T>, Vec<T>) =
            trials.into_iter().partition(|&trial| is_target(trial));
        let random = &mut StdRng::seed_from_u64(0);
        let mut chosen = Vec::from_iter(targets.choose_multiple(random, self.targets).copied());
        chosen.extend(impostors.choose_multiple(random, self.impostors));
        chosen
    }
}
