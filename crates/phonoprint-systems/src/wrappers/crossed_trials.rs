//! A held-out part's trials, with its sides in like and in unlike conditions.

use std::collections::HashMap;

use phonoprint_extract::{Needs, Side};

use super::calibrator::shortened;
use crate::Trials;

/// About this many models are tried, over all the pairs of conditions.
const MODELS: usize = 4000;
/// Each is tried against up to this many impostors.
const IMPOSTORS: usize = 12;

/// The trials, and the whole sides behind them, on which conditions are measured.
#[derive(Default)]
pub(super) struct CrossedTrials<'a> {
    pub trials: Trials,
    /// One entry for each model.
    pub wholes: Vec<Wholes<'a>>,
}

pub(super) struct Wholes<'a> {
    pub enrolment: Vec<&'a Side>,
    pub tests: Vec<&'a Side>,
}

/// `plain` are trials of the original sides. `versions` has each condition's sides by their names,
/// the original condition first. Parts differ in `turn`, so that they try other unlike pairs.
pub(super) fn cross<'a>(
    plain: &Trials,
    versions: &[HashMap<&str, &'a Side>],
    turn: usize,
    needs: &Needs,
) -> CrossedTrials<'a> {
    let pairs = pairs(versions.len(), turn);
    let step = (plain.models.len() * pairs.len()).div_ceil(MODELS).max(1);
    let mut crossed = CrossedTrials::default();
    for (offset, pair) in pairs.into_iter().enumerate() {
        let models = plain
            .models
            .iter()
            .enumerate()
            .skip(offset % step)
            .step_by(step);
        for (count, (index, model)) in models.enumerate() {
            // Either sample may be the one in the other condition.
            let [known, questioned] = [0, 1].map(|role| &versions[pair[(role + count / 2) % 2]]);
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
            crossed.trials.add(&model.name, known_sides, tested);
            crossed.wholes.push(Wholes { enrolment, tests });
        }
    }
    crossed
}

/// Each condition with itself, with the original one, and with one other. The original one meets
/// itself several times, since most cases are in it.
fn pairs(conditions: usize, turn: usize) -> Vec<[usize; 2]> {
    let altered = conditions - 1;
    let mut pairs = vec![[0, 0]; altered.div_ceil(4)];
    for condition in 1..conditions {
        let other = 1 + (condition + turn * altered / 3) % altered;
        pairs.extend([[condition; 2], [0, condition], [condition, other]]);
    }
    pairs
}
