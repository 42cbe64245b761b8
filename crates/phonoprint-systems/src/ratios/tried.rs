//! Trials of the background's held-out speakers, reduced to what is learned from them.

use std::collections::{BTreeMap, HashSet};

use eval_metrics::{Bounds, Scores};
use phonoprint_error::Result;
use phonoprint_extract::{Side, View};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use score_fusion::Quantity;

use crate::stored::Portion;
use crate::{Assessment, Model, TrialScores, Trials};

/// The most trials of each class in a sample.
#[derive(Clone, Copy)]
pub(crate) struct SampleSize {
    pub targets: usize,
    pub impostors: usize,
}

/// One scored trial.
#[derive(Clone, Copy)]
pub(crate) struct Tried<'a> {
    pub score: f64,
    pub quantity: Quantity,
    /// The first of the model's sides.
    pub known: &'a Side,
    pub test: &'a Side,
    pub is_target: bool,
    /// The held-out part that its speakers are in.
    pub part: usize,
}

/// A trial with the conditions that its sides were put into, and what a store makes of those.
#[derive(Clone, Copy)]
pub(crate) struct Assessed<'a> {
    pub tried: Tried<'a>,
    pub made_in: [usize; 2],
    pub portion: Portion,
    /// There is none if a store would refuse the trial.
    pub assessment: Option<Assessment>,
}

/// The independent observations that some trials hold.
#[derive(Clone, Copy)]
pub(crate) struct Observed {
    pub speakers: usize,
    target_sides: usize,
    impostor_pairs: usize,
}

/// What was observed of everyone, and of each group.
pub(crate) struct Census<'a> {
    pub everyone: Observed,
    pub groups: BTreeMap<&'a str, Observed>,
}

impl<'a> Tried<'a> {
    /// The trials of one `part`. The amount of speech is that in the view `measure`.
    pub fn all(
        trials: &'a Trials,
        scores: &TrialScores,
        measure: Option<&View>,
        part: usize,
    ) -> Vec<Self> {
        let mut all = Vec::new();
        for (model, scores) in trials.models.iter().zip(scores) {
            let known = trials.first_side(model);
            for (test, &score) in trials.tests(model).zip(scores) {
                all.push(Self {
                    score,
                    quantity: quantity(measure, trials, model, test),
                    known,
                    test,
                    is_target: known.speaker == test.speaker,
                    part,
                });
            }
        }
        all
    }

    pub fn group(&self) -> Option<&'a str> {
        self.known.group.as_deref()
    }
}

impl<'a> AsRef<Tried<'a>> for Tried<'a> {
    fn as_ref(&self) -> &Tried<'a> {
        self
    }
}

impl<'a> AsRef<Tried<'a>> for Assessed<'a> {
    fn as_ref(&self) -> &Tried<'a> {
        &self.tried
    }
}

impl Observed {
    fn of<'a>(trials: impl Iterator<Item = &'a Tried<'a>>) -> Self {
        let (mut speakers, mut sides, mut pairs) = (HashSet::new(), HashSet::new(), HashSet::new());
        for trial in trials {
            if trial.is_target {
                speakers.insert(&trial.known.speaker);
                sides.insert(&trial.test.id);
            } else {
                pairs.insert([&trial.known.speaker, &trial.test.speaker]);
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
    pub fn of(trials: &[Tried<'a>]) -> Self {
        let groups = by_group(trials).into_iter();
        Self {
            everyone: Observed::of(trials.iter()),
            groups: groups
                .map(|(group, own)| (group, Observed::of(own.into_iter())))
                .collect(),
        }
    }
}

pub(crate) fn by_group<'a, 't>(trials: &'t [Tried<'a>]) -> BTreeMap<&'a str, Vec<&'t Tried<'a>>> {
    let mut groups: BTreeMap<&str, Vec<&Tried>> = BTreeMap::new();
    for trial in trials {
        if let Some(group) = trial.group() {
            groups.entry(group).or_default().push(trial);
        }
    }
    groups
}

/// A random sample of each class, the same on every run.
pub(crate) fn sampled<'a, T: AsRef<Tried<'a>> + Copy>(trials: &[T], most: SampleSize) -> Vec<T> {
    let (targets, impostors): (Vec<T>, Vec<T>) =
        trials.iter().partition(|trial| trial.as_ref().is_target);
    let random = &mut StdRng::seed_from_u64(0);
    let mut chosen = Vec::from_iter(targets.choose_multiple(random, most.targets).copied());
    chosen.extend(impostors.choose_multiple(random, most.impostors));
    chosen
}

pub(crate) fn speech(measure: Option<&View>, side: &Side) -> f64 {
    measure.map_or(1.0, |view| side.speech(view))
}

pub(crate) fn quantity(
    measure: Option<&View>,
    trials: &Trials,
    model: &Model,
    test: &Side,
) -> Quantity {
    let speech = |side: &Side| speech(measure, side);
    Quantity {
        sides: model.enrolment.len(),
        enrolment: trials.enrolment(model).map(speech).sum(),
        test: speech(test),
    }
}
