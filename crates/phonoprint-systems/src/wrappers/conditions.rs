//! Fitting and calibrating a system for several conditions.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use phonoprint_config::ORIGINAL_CONDITION;
use phonoprint_extract::{Form, Needs, Side, View};
use rayon::prelude::*;
use score_fusion::{
    ConditionCalibration, ConditionTrial, Coverage, KnownSample, LearnedCoverage, Reading,
};

use super::assessment::{self, assess};
use super::calibrator::{self, ENROLMENT_LADDER};
use super::crossed_trials::{CrossedTrials, cross};
use crate::inner_trials::InnerTrials;
use crate::split::{splits, thinned};
use crate::stored::{Calibrator, Conditions};
use crate::{Calibrated, Context, Recipe, Result, TrialScores};

/// The sides of each held-out part that are put into other conditions, and of each of its speakers.
const ALTERED_IN_A_PART: usize = 200;
const ALTERED_OF_A_SPEAKER: usize = 12;
/// A system is fitted on at most this many altered sides, or on the fewer if it reads more than counts.
const MOST_FITTED: usize = 5000;
const MOST_FITTED_LARGE: usize = 1500;
/// The name of the condition of a stream's `test` files.
const TEST_CONDITION: &str = "test-files";

/// Some of the background's sides in one other condition. Each keeps its identity.
pub struct Altered {
    /// The condition's name.
    pub name: String,
    /// The sides.
    pub sides: Vec<Side>,
    /// Whether the system is fitted on them too, and not only calibrated.
    pub is_fitted: bool,
}

/// The positions of the sides that are worth putting into other conditions: all of a small
/// background, and of a large one some of the speakers that the calibration tries.
pub fn sides_to_alter(background: &[Side]) -> Result<Vec<usize>> {
    let mut chosen = HashSet::new();
    for split in splits(background)? {
        let mut by_speaker: Vec<Vec<&Side>> = Vec::new();
        for side in &split.held_out {
            match by_speaker
                .iter_mut()
                .find(|own| own[0].speaker == side.speaker)
            {
                Some(own) => own.push(side),
                None => by_speaker.push(vec![side]),
            }
        }
        let sides: usize = by_speaker
            .iter()
            .map(|own| own.len().min(ALTERED_OF_A_SPEAKER))
            .sum();
        for own in thinned(&by_speaker, by_speaker.len() * ALTERED_IN_A_PART / sides) {
            chosen.extend(thinned(own, ALTERED_OF_A_SPEAKER).map(|side| side.address()));
        }
    }
    Ok((0..background.len())
        .filter(|&at| chosen.contains(&background[at].address()))
        .collect())
}

impl Calibrated {
    /// Fits as [`fit`](Self::fit) does, on the `altered` sides too, and learns how each condition is
    /// recognised in the measuring `views` and what it does to a ratio.
    pub fn fit_in_conditions(
        recipe: &dyn Recipe,
        background: &[Side],
        altered: &[Altered],
        views: &[View],
        context: &Context,
    ) -> Result<(Self, Conditions)> {
        let (context, needs) = (&context.with_sizes(&ENROLMENT_LADDER), &recipe.needs());
        let plain = InnerTrials::new(background, &ENROLMENT_LADDER)?;
        let own_trials = calibrator::trials(background, needs, true)?;
        let all_sides = [background]
            .into_iter()
            .chain(altered.iter().map(|each| &each.sides[..]));
        let versions: Vec<HashMap<&str, &Side>> = all_sides.map(by_name).collect();

        let (mut own_scores, mut crossed) = (Vec::new(), Vec::new());
        for (turn, part) in own_trials.parts.iter().enumerate() {
            context.check_cancellation()?;
            let system = recipe.fit(&with_altered(&part.background, altered, needs), context)?;
            own_scores.push(system.score(&part.trials)?);
            if !altered.is_empty() {
                let trials = cross(&plain.parts[turn].trials, &versions, turn, needs);
                crossed.push((system.score(&trials.trials)?, trials));
            }
        }
        let calibrator = Calibrator::learn(&own_trials, &own_scores, needs)?;

        let (names, learned) = learn_coverage(background, altered, &plain, views)?;
        let mut trials = Vec::new();
        for (part, (scores, crossed)) in crossed.iter().enumerate() {
            let coverage = learned.as_ref().map(|learned| &learned.without_part[part]);
            trials.extend(condition_trials(
                crossed,
                scores,
                &calibrator,
                coverage,
                views,
            )?);
        }
        let learn = || ConditionCalibration::learn(&trials, names.len(), plain.speakers_at(1));
        let calibration = (!altered.is_empty()).then(learn).transpose()?;

        let inner = recipe.fit(&with_altered(background, altered, needs), context)?;
        // Any recording may hide a condition, and fitting on others changes every score.
        let keeps_original = views.iter().all(|view| view.form != Form::Signal)
            && altered.iter().all(|each| !each.is_fitted);
        let coverage = learned.map(|learned| learned.whole);
        Ok((
            Self { inner, calibrator },
            Conditions {
                names,
                views: views.to_vec(),
                coverage,
                calibration,
                keeps_original,
            },
        ))
    }
}

fn by_name(sides: &[Side]) -> HashMap<&str, &Side> {
    sides.iter().map(|side| (side.id.as_str(), side)).collect()
}

/// The sides, and then their versions in the conditions that are fitted.
fn with_altered(sides: &[Side], altered: &[Altered], needs: &Needs) -> Vec<Side> {
    let names = by_name(sides);
    let fitted = altered
        .iter()
        .filter(|each| each.is_fitted)
        .flat_map(|each| &each.sides);
    let versions: Vec<&Side> = fitted
        .filter(|side| names.contains_key(&*side.id))
        .collect();
    let has_only_counts = needs
        .views()
        .all(|view| matches!(view.form, Form::Counts(_)));
    let most = if has_only_counts {
        MOST_FITTED
    } else {
        MOST_FITTED_LARGE
    };
    sides
        .iter()
        .chain(thinned(&versions, most).copied())
        .cloned()
        .collect()
}

/// The conditions' names, and their models if anything is measured.
fn learn_coverage(
    background: &[Side],
    altered: &[Altered],
    inner: &InnerTrials,
    views: &[View],
) -> Result<(Vec<String>, Option<LearnedCoverage>)> {
    let test_forms = background
        .iter()
        .filter(|side| side.as_test().address() != side.address());
    let test_forms: Vec<Side> = test_forms.map(|side| side.as_test().clone()).collect();
    let mut conditions = vec![(ORIGINAL_CONDITION, background)];
    conditions.extend(
        altered
            .iter()
            .map(|each| (each.name.as_str(), &each.sides[..])),
    );
    conditions.extend((!test_forms.is_empty()).then_some((TEST_CONDITION, &test_forms[..])));

    let mut part_of = HashMap::new();
    for (index, part) in inner.parts.iter().enumerate() {
        part_of.extend(part.trials.sides.iter().map(|side| (&side.speaker, index)));
    }
    let mut samples = Vec::new();
    for (condition, (_, sides)) in conditions.iter().enumerate() {
        for side in *sides {
            let part = part_of.get(&side.speaker).copied();
            samples.extend(
                assessment::measures(side, views)?.map(|measures| KnownSample {
                    measures,
                    condition,
                    part,
                }),
            );
        }
    }
    let least: Vec<f64> = views
        .iter()
        .flat_map(View::measures)
        .map(|measure| measure.least_deviation)
        .collect();
    let learned =
        (!samples.is_empty()).then(|| Coverage::learn(&samples, inner.parts.len(), &least));
    Ok((
        conditions
            .into_iter()
            .map(|(name, _)| name.into())
            .collect(),
        learned,
    ))
}

/// The trials that a store would answer, each in the conditions that it would find.
fn condition_trials(
    crossed: &CrossedTrials,
    scores: &TrialScores,
    calibrator: &Calibrator,
    coverage: Option<&Coverage>,
    views: &[View],
) -> Result<Vec<ConditionTrial>> {
    let wholes = crossed.wholes.iter().flat_map(|each| {
        let tests = each.tests.iter().map(|side| side.as_test());
        each.enrolment.iter().copied().chain(tests)
    });
    let mut readings: HashMap<usize, Option<Reading>> = HashMap::new();
    for side in wholes {
        if let Entry::Vacant(entry) = readings.entry(side.address()) {
            entry.insert(assessment::read(coverage, side, views)?);
        }
    }
    let all = &crossed.trials;
    let of_model = |index: usize| {
        let (model, wholes) = (&all.models[index], &crossed.wholes[index]);
        let known: Vec<&Reading> = wholes
            .enrolment
            .iter()
            .flat_map(|side| &readings[&side.address()])
            .collect();
        let mut trials = Vec::new();
        for ((test, whole), &score) in all.tests(model).zip(&wholes.tests).zip(&scores[index]) {
            let questioned = readings[&whole.as_test().address()].as_ref();
            trials.extend(
                assess(coverage, &known, questioned).map(|assessment| ConditionTrial {
                    llr: calibrator.ratio(all, model, test, score).unbounded,
                    conditions: assessment.likeness.conditions,
                    is_target: test.speaker == all.first_side(model).speaker,
                }),
            );
        }
        trials
    };
    Ok((0..all.models.len())
        .into_par_iter()
        .flat_map_iter(of_model)
        .collect())
}
