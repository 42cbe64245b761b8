//! A held-out part's trials, with its sides in like and in unlike conditions.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side, View};
use rayon::prelude::*;
use score_fusion::{Coverage, Reading};

use super::assessment;
use super::assessment::assess;
use super::calibrator::shortened;
use super::tried::{Assessed, Tried};
use crate::Trials;
use crate::stored::Portion;

/// About this many models are tried over all the pairs of conditions, to learn the correction from.
const MODELS: usize = 4000;
/// Validation has these as well: models of one side in other conditions, which is the usual case, and
/// models of every size in the original one.
const ALTERED_MODELS: usize = 3000;
const ORIGINAL_MODELS: usize = 1200;
/// Each is tried against up to this many impostors.
const IMPOSTORS: usize = 12;

/// Each condition's sides by their names, the original condition first.
pub(super) type Versions<'a> = [HashMap<&'a str, &'a Side>];

/// The trials, and the whole sides behind them, on which conditions are measured.
pub(super) struct CrossedTrials<'a> {
    pub trials: Trials,
    /// The correction is learned from this many of the first trials. The rest only validate.
    pub for_learning: usize,
    /// One entry for each model.
    wholes: Vec<Wholes<'a>>,
    versions: &'a Versions<'a>,
    needs: &'a Needs,
}

struct Wholes<'a> {
    conditions: [usize; 2],
    enrolment: Vec<&'a Side>,
    tests: Vec<&'a Side>,
}

impl<'a> CrossedTrials<'a> {
    /// `plain` are trials of the original sides, and `single` those of one known side. Parts differ in
    /// `turn`, so that they try other unlike pairs.
    pub fn new(
        plain: &Trials,
        single: &Trials,
        versions: &'a Versions<'a>,
        turn: usize,
        needs: &'a Needs,
    ) -> Self {
        let mut crossed = Self {
            trials: Trials::default(),
            for_learning: 0,
            wholes: Vec::new(),
            versions,
            needs,
        };
        crossed.add(plain, &pairs(versions.len(), turn), MODELS);
        crossed.for_learning = crossed.wholes.iter().map(|wholes| wholes.tests.len()).sum();
        let usual = (1..versions.len()).flat_map(|condition| [[condition; 2], [0, condition]]);
        crossed.add(single, &Vec::from_iter(usual), ALTERED_MODELS);
        crossed.add(plain, &[[0, 0]], ORIGINAL_MODELS);
        crossed
    }

    /// Adds to each of the trials, once they are `tried`, what `coverage` makes of its conditions.
    pub fn assess<'t>(
        &self,
        tried: Vec<Tried<'t>>,
        coverage: Option<&Coverage>,
        views: &[View],
    ) -> Result<Vec<Assessed<'t>>> {
        let mut readings: HashMap<usize, Option<Reading>> = HashMap::new();
        let mut behind = Vec::new();
        for wholes in &self.wholes {
            let tests = wholes.tests.iter().map(|side| side.as_test());
            for side in wholes.enrolment.iter().copied().chain(tests) {
                if let Entry::Vacant(entry) = readings.entry(side.address()) {
                    entry.insert(assessment::read(coverage, side, views)?);
                }
            }
            behind.extend(wholes.tests.iter().map(|&test| (wholes, test)));
        }
        let assessed = |(tried, (wholes, test)): (Tried<'t>, (&Wholes, &Side))| {
            let known = wholes
                .enrolment
                .iter()
                .flat_map(|side| &readings[&side.address()]);
            let questioned = readings[&test.as_test().address()].as_ref();
            let mut made_in = wholes.conditions;
            // A stream's own files for tests are the condition after all the others.
            if tried.test.address() == test.as_test().address()
                && test.as_test().address() != test.address()
            {
                made_in[1] = self.versions.len();
            }
            Assessed {
                tried,
                made_in,
                portion: self
                    .portion(tried.known, wholes.enrolment[0])
                    .max(self.portion(tried.test, test)),
                assessment: assess(coverage, &Vec::from_iter(known), questioned),
            }
        };
        Ok(tried.into_par_iter().zip(behind).map(assessed).collect())
    }

    /// Adds about `most` of the models of `plain`, shared among the `pairs` of conditions.
    fn add(&mut self, plain: &Trials, pairs: &[[usize; 2]], most: usize) {
        let (versions, needs) = (self.versions, self.needs);
        let step = (plain.models.len() * pairs.len()).div_ceil(most).max(1);
        for (offset, pair) in pairs.iter().enumerate() {
            let models = plain
                .models
                .iter()
                .enumerate()
                .skip(offset % step)
                .step_by(step);
            for (count, (index, model)) in models.enumerate() {
                // Either sample may be the one in the other condition.
                let conditions = [0, 1].map(|role| pair[(role + count / 2) % 2]);
                let [known, questioned] = conditions.map(|condition| &versions[condition]);
                let enrolment = plain
                    .enrolment(model)
                    .map(|side| known.get(&*side.id).copied());
                let Some(enrolment) = enrolment.collect::<Option<Vec<&Side>>>() else {
                    continue;
                };
                let speaker = &enrolment[0].speaker;
                let tests = plain
                    .tests(model)
                    .filter_map(|side| questioned.get(&*side.id).copied());
                let (mut tests, impostors): (Vec<&Side>, Vec<&Side>) =
                    tests.partition(|side| side.speaker == *speaker);
                let apart = impostors.len().div_ceil(IMPOSTORS).max(1);
                tests.extend(
                    impostors
                        .into_iter()
                        .skip((index + offset) % apart)
                        .step_by(apart),
                );

                // Every other model is of whole sides.
                let length = |side, turn: usize| shortened(side, needs, turn * (count % 2));
                let known_sides = enrolment.iter().map(|&side| length(side, index));
                let tested = (index / 3..)
                    .zip(&tests)
                    .map(|(turn, &side)| length(side, turn));
                self.trials.add(&model.name, known_sides, tested);
                self.wholes.push(Wholes {
                    conditions,
                    enrolment,
                    tests,
                });
            }
        }
    }

    fn portion(&self, taken: &Side, whole: &Side) -> Portion {
        let is_taken =
            |portion: Option<&Side>| portion.is_some_and(|side| side.address() == taken.address());
        if is_taken(whole.quarter(self.needs)) {
            Portion::Quarter
        } else if is_taken(whole.half(self.needs)) {
            Portion::Half
        } else {
            Portion::Whole
        }
    }
}

/// Each condition with itself, with the original one, and with one other. The original one meets
/// itself several times, since most cases are in it. There are none if it is the only one.
fn pairs(conditions: usize, turn: usize) -> Vec<[usize; 2]> {
    let altered = conditions - 1;
    let mut pairs = vec![[0, 0]; altered.div_ceil(4)];
    for condition in 1..conditions {
        let other = 1 + (condition + turn * altered / 3) % altered;
        pairs.extend([[condition; 2], [0, condition], [condition, other]]);
    }
    pairs
}
