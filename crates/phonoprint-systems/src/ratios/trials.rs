//! The trials that a calibrator learns from, among the background's held-out speakers.
//!
//! Target trials cross sessions, and impostors come from the speaker's group. Half of the trials use
//! shortened sides, so that the effect of the amount of speech is measured even where all sides are
//! equally long.

use std::collections::{HashMap, HashSet};

use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side, View};

use super::altered::Altered;
use super::calibrator::{quantity, speech};
use super::circumstances::{Circumstances, Described};
use super::lessons::{Lesson, Pairing, Scored};
use crate::inner_trials::InnerTrials;
use crate::split::numbered;
use crate::stored::Portion;
use crate::{Model, TrialScores, Trials};

/// The numbers of enrolment sides at which a calibration is trained, whichever numbers the experiment tests.
pub(crate) const ENROLMENT_LADDER: [usize; 5] = [1, 2, 4, 8, 16];
/// How many different-speaker trials are kept for each model of unaltered sides. More cost time and add little.
const IMPOSTORS: usize = 40;
/// The same for a model of sides in an altered condition.
const ALTERED_IMPOSTORS: usize = 12;
/// About this many models of each part are tried over all the pairs of conditions: of one side, which is
/// the usual case, and of several.
const SINGLE_MODELS: usize = 3000;
const LARGER_MODELS: usize = 1500;
/// A side is taken whole, as its first half or as its last quarter, by turns.
const LENGTHS: usize = 3;

/// What a system is calibrated for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A store, which also needs its validation and the uncertainty of its ratios.
    Store,
    /// A run.
    Run,
    /// A run with another system's scores, which are known only for whole sides.
    RunOfWholeSides,
}

/// The trials of the background as it is.
pub(crate) fn original_trials(
    background: &[Side],
    needs: &Needs,
    purpose: Purpose,
) -> Result<InnerTrials> {
    let mut inner = InnerTrials::new(background, &ENROLMENT_LADDER)?;
    for part in &mut inner.parts {
        let all = std::mem::take(&mut part.trials);
        for (index, model) in all.models.iter().enumerate() {
            let enrolment = Vec::from_iter(all.enrolment(model));
            let tests =
                with_fewer_impostors(all.tests(model).collect(), enrolment[0], IMPOSTORS, index);
            part.trials.add(
                &model.name,
                enrolment.iter().copied(),
                tests.iter().copied(),
            );
            if purpose != Purpose::RunOfWholeSides {
                add_shortened(&mut part.trials, model, enrolment, tests, needs, index);
            }
        }
    }
    Ok(inner)
}

/// The view in which the amount of speech is measured.
pub(crate) fn measure(needs: &Needs) -> Option<&View> {
    needs.views().find(|view| view.measures_speech())
}

/// All the `tests` that are by the speaker of `known`, and about `most` others, which differ with the `turn`.
fn with_fewer_impostors<'a>(
    tests: Vec<&'a Side>,
    known: &Side,
    most: usize,
    turn: usize,
) -> Vec<&'a Side> {
    let step = tests.len().div_ceil(most).max(1);
    let kept = (turn..)
        .zip(tests)
        .filter(|(turn, test)| test.speaker == known.speaker || turn % step == 0);
    kept.map(|(_, test)| test).collect()
}

/// Adds a model whose sides are shortened by turns. A side that lacks the portion stays whole.
fn add_shortened<'a>(
    trials: &mut Trials,
    model: &Model,
    enrolment: Vec<&'a Side>,
    tests: Vec<&'a Side>,
    needs: &Needs,
    turn: usize,
) {
    let shortened = |turn: usize, side: &'a Side| match turn % LENGTHS {
        0 => side,
        1 => side.half(needs).unwrap_or(side),
        _ => side.quarter(needs).unwrap_or(side),
    };
    let tests = (turn / LENGTHS..)
        .zip(tests)
        .map(|(turn, side)| shortened(turn, side));
    trials.add(
        &model.name,
        enrolment.into_iter().map(|side| shortened(turn, side)),
        tests,
    );
}

/// A background in every condition, and what each side of a trial was made from.
pub(crate) struct Versions<'a> {
    /// Each condition's sides by their names, the original condition first.
    by_name: Vec<HashMap<&'a str, &'a Side>>,
    /// By the address of a side, of a portion or of a test form.
    origins: HashMap<usize, Origin<'a>>,
    needs: &'a Needs,
}

#[derive(Clone, Copy)]
struct Origin<'a> {
    /// The side whose measures stand for it.
    whole: &'a Side,
    speaker: u32,
    side: u32,
    condition: usize,
    portion: Portion,
    /// The circle whose chain of effects it went through, if it shares one.
    circle: Option<u64>,
    is_disguised: bool,
}

/// What a store would make of a whole side.
pub(crate) struct Seen {
    pub described: Option<Described>,
    pub is_covered: bool,
}

impl<'a> Versions<'a> {
    /// `circles` has the circle of each side that is in one, by its name.
    pub fn new(
        background: &'a [Side],
        altered: &'a [Altered],
        circles: &HashMap<&str, u64>,
        needs: &'a Needs,
    ) -> Self {
        let by_name = |sides: &'a [Side]| {
            HashMap::from_iter(sides.iter().map(|side| (side.id.as_str(), side)))
        };
        let others = altered.iter().map(|each| by_name(&each.sides));
        let by_name = Vec::from_iter([by_name(background)].into_iter().chain(others));
        let speakers = numbered(background.iter().map(|side| &side.speaker));
        let mut origins = HashMap::new();
        for (number, original) in background.iter().enumerate() {
            for (condition, sides) in by_name.iter().enumerate() {
                let Some(&whole) = sides.get(&*original.id) else {
                    continue;
                };
                let how = condition.checked_sub(1).map(|at| &altered[at]);
                let is_chain = how.is_some_and(|how| how.is_chain);
                let origin = Origin {
                    whole,
                    speaker: speakers[number] as u32,
                    side: number as u32,
                    condition,
                    // A chain draws a length of its own.
                    portion: match speech(measure(needs), whole) / speech(measure(needs), original)
                    {
                        ..0.375 if is_chain => Portion::Quarter,
                        ..0.7 if is_chain => Portion::Half,
                        _ => Portion::Whole,
                    },
                    circle: circles.get(&*original.id).copied().filter(|_| is_chain),
                    is_disguised: how.is_some_and(|how| how.is_disguise),
                };
                // A stream's own files for tests are the condition after all the others.
                let test = Origin {
                    whole: whole.as_test(),
                    condition: by_name.len(),
                    ..origin
                };
                for origin in [test, origin] {
                    origins.insert(origin.whole.address(), origin);
                    for (side, portion) in [
                        (origin.whole.half(needs), Portion::Half),
                        (origin.whole.quarter(needs), Portion::Quarter),
                    ] {
                        origins.extend(
                            side.map(|side| (side.address(), Origin { portion, ..origin })),
                        );
                    }
                }
            }
        }
        Self {
            by_name,
            origins,
            needs,
        }
    }

    /// Adds to `trials` those of `plain` in like and unlike pairs of conditions. Parts differ in `turn`, so
    /// that they try other unlike pairs.
    pub(super) fn add_crossed(&self, trials: &mut Trials, plain: &Trials, turn: usize) {
        let altered = self.by_name.len() - 1;
        let other = |condition: usize| 1 + (condition + turn * altered / 3) % altered;
        let pairs =
            Vec::from_iter((1..=altered).flat_map(|own| [[own; 2], [0, own], [own, other(own)]]));
        let (single, larger): (Vec<&Model>, _) = plain
            .models
            .iter()
            .partition(|model| model.enrolment.len() == 1);
        for (models, most) in [(single, SINGLE_MODELS), (larger, LARGER_MODELS)] {
            let step = (models.len() * pairs.len()).div_ceil(most).max(1);
            for (offset, pair) in pairs.iter().enumerate() {
                for (count, model) in models.iter().skip(offset % step).step_by(step).enumerate() {
                    // Either sample may be the one in the other condition.
                    let conditions = [0, 1].map(|role| pair[(role + count / 2) % 2]);
                    self.add_model(trials, plain, model, conditions, count + offset);
                }
            }
        }
    }

    fn add_model(
        &self,
        trials: &mut Trials,
        plain: &Trials,
        model: &Model,
        conditions: [usize; 2],
        turn: usize,
    ) {
        let [known, questioned] = conditions.map(|condition| &self.by_name[condition]);
        let enrolment = plain
            .enrolment(model)
            .map(|side| known.get(&*side.id).copied());
        let Some(enrolment) = enrolment.collect::<Option<Vec<&Side>>>() else {
            return;
        };
        let first = &self.origins[&enrolment[0].address()];
        let tests = plain
            .tests(model)
            .filter_map(|side| questioned.get(&*side.id).copied());
        // Few pairs share a chain, so all of those are kept.
        let (mut tests, others): (Vec<&Side>, _) =
            tests.partition(|side| first.shares_chain(&self.origins[&side.address()]));
        tests.extend(with_fewer_impostors(
            others,
            enrolment[0],
            ALTERED_IMPOSTORS,
            turn,
        ));
        if turn.is_multiple_of(2) {
            trials.add(&model.name, enrolment, tests);
        } else {
            add_shortened(trials, model, enrolment, tests, self.needs, turn / 2);
        }
    }

    /// The whole sides behind some `trials`, each once.
    pub(super) fn wholes(&self, trials: &Trials) -> Vec<&'a Side> {
        let mut seen = HashSet::new();
        let all = trials
            .sides
            .iter()
            .map(|side| self.origins[&side.address()].whole);
        all.filter(|side| seen.insert(side.address())).collect()
    }

    /// The lessons of one `part`, in which no trial is twice. `scores` has those of each of the system's parts,
    /// and `seen` any whole sides by their addresses.
    pub fn lessons(
        &self,
        trials: &Trials,
        scores: &[TrialScores],
        part: usize,
        seen: &HashMap<usize, Seen>,
    ) -> Vec<Lesson<'a>> {
        let origins = Vec::from_iter(
            trials
                .sides
                .iter()
                .map(|side| &self.origins[&side.address()]),
        );
        let seen = Vec::from_iter(
            origins
                .iter()
                .map(|origin| seen.get(&origin.whole.address())),
        );
        let described = |side: usize| seen[side]?.described.as_ref();
        let (mut lessons, mut taken) = (Vec::new(), HashSet::new());
        for (row, model) in trials.models.iter().enumerate() {
            let known = || model.enrolment.iter().filter_map(|&side| described(side));
            for (column, &test) in model.tests.iter().enumerate() {
                if !taken.insert((&model.enrolment, test)) {
                    continue;
                }
                let both = [origins[model.enrolment[0]], origins[test]];
                let conditions = both.map(|origin| origin.condition);
                let mut sides = model.enrolment.iter().chain([&test]);
                lessons.push(Lesson {
                    scored: Scored {
                        scores: scores.iter().map(|own| own[row][column]).collect(),
                        quantity: quantity(measure(self.needs), trials, model, &trials.sides[test]),
                    },
                    circumstances: Circumstances::of(known(), described(test)),
                    speakers: both.map(|origin| origin.speaker),
                    test_side: both[1].side,
                    group: both[0].whole.group.as_deref(),
                    part,
                    conditions,
                    pairing: if conditions.iter().all(|own| own % self.by_name.len() == 0) {
                        Pairing::Original
                    } else if model.enrolment.len() == 1 && both[0].shares_chain(both[1]) {
                        Pairing::Shared
                    } else {
                        Pairing::Crossed
                    },
                    portion: both[0].portion.max(both[1].portion),
                    is_disguised: both.iter().any(|origin| origin.is_disguised),
                    is_covered: sides.all(|&side| seen[side].is_none_or(|own| own.is_covered)),
                });
            }
        }
        lessons
    }
}

impl Origin<'_> {
    fn shares_chain(&self, other: &Self) -> bool {
        self.circle.is_some() && (self.circle, self.condition) == (other.circle, other.condition)
    }
}
