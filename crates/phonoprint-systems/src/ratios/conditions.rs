//! Fitting and calibrating a system for several conditions.

use std::collections::{HashMap, HashSet};

use phonoprint_error::Result;
use phonoprint_extract::{Needs, ORIGINAL_CONDITION, Side, View};
use score_fusion::{Coverage, KnownSample, LearnedCoverage};

use super::calibrator::ENROLMENT_LADDER;
use super::crossed_trials::CrossedTrials;
use super::relearning::Lessons;
use super::resampling::score_deviation;
use super::scale::Scale;
use super::tried::{Census, Tried};
use super::validation::held_out_trials;
use super::{assessment, calibrator};
use crate::inner_trials::InnerTrials;
use crate::split::{splits, thinned};
use crate::stored::{AnySystem, Calibrator, Conditions, Correction, HeldOutTrial, Resamples};
use crate::{Context, Recipe};

/// The sides of each held-out part that are put into other conditions, and of each of its speakers.
const ALTERED_IN_A_PART: usize = 200;
const ALTERED_OF_A_SPEAKER: usize = 12;
/// A system is fitted on at most this many altered sides, or on the fewer if its features are large.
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

/// All that is fitted for a store.
pub struct FittedInConditions {
    /// The system.
    pub system: AnySystem,
    /// Its calibration for the background's own condition.
    pub calibrator: Calibrator,
    /// How conditions are recognised, what they do to a ratio, and how uncertain it is.
    pub conditions: Conditions,
    /// The trials that show how good its ratios are.
    pub validation: Vec<HeldOutTrial>,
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

/// Fits and calibrates `recipe` on the background and the `altered` sides, and learns how each condition is
/// recognised in the measuring `views`, what it does to a ratio, and how far a ratio can be trusted.
pub fn fit_in_conditions(
    recipe: &dyn Recipe,
    background: &[Side],
    altered: &[Altered],
    views: &[View],
    context: &Context,
) -> Result<FittedInConditions> {
    let (context, needs) = (&context.with_sizes(&ENROLMENT_LADDER), &recipe.needs());
    let fit = |sides: &[Side]| {
        context.check_cancellation()?;
        recipe.fit(&with_altered(sides, altered, needs), context)
    };
    let plain = InnerTrials::new(background, &ENROLMENT_LADDER)?;
    let single = InnerTrials::new(background, &[1])?;
    let own_trials = calibrator::trials(background, needs, true)?;
    let all_sides = [background]
        .into_iter()
        .chain(altered.iter().map(|each| &each.sides[..]));
    let versions: Vec<HashMap<&str, &Side>> = all_sides.map(by_name).collect();

    let (mut own_scores, mut crossed) = (Vec::new(), Vec::new());
    for (turn, part) in own_trials.parts.iter().enumerate() {
        let system = fit(&part.background)?;
        own_scores.push(system.score(&part.trials)?);
        let [plain, single] = [&plain, &single].map(|inner| &inner.parts[turn].trials);
        let trials = CrossedTrials::new(plain, single, &versions, turn, needs);
        crossed.push((system.score(&trials.trials)?, trials));
    }
    let own = calibrator::tried(&own_trials, &own_scores, needs);
    let (census, measure) = (Census::of(&own), calibrator::measure(needs));
    let calibrator = Calibrator::learn(&own, &census, measure)?;

    let (names, learned) = learn_coverage(background, altered, &plain, views)?;
    let (mut for_learning, mut for_validation) = (Vec::new(), Vec::new());
    for (part, (scores, crossed)) in crossed.iter().enumerate() {
        let coverage = learned.as_ref().map(|learned| &learned.without_part[part]);
        let tried = Tried::all(&crossed.trials, scores, measure, part);
        let assessed = crossed.assess(tried, coverage, views)?;
        for_learning.extend_from_slice(&assessed[..crossed.for_learning]);
        for_validation.extend(assessed);
    }
    let learn = || Correction::learn(&for_learning, &calibrator, names.len(), &census);
    let correction = (!altered.is_empty()).then(learn).transpose()?;
    // Any recording may hide a condition, and fitting on others changes every score.
    let keeps_original =
        !views.iter().any(View::measures_signal) && altered.iter().all(|each| !each.is_fitted);

    let lessons = Lessons::new(&own, &for_learning, names.len(), &census);
    let scale = Scale {
        calibrator: &calibrator,
        correction: correction.as_ref(),
        keeps_original,
    };
    let validation = held_out_trials(&for_validation, crossed.len(), &lessons, scale);
    let speakers = HashSet::<_>::from_iter(background.iter().map(|side| &side.speaker)).len();
    let deviation = score_deviation(fit, &own_trials.parts[0], &own_scores[0], speakers);
    let (coverage, coverages) = learned
        .map(|learned| (learned.whole, learned.without_part))
        .unzip();
    let resamples = Resamples::learn(&lessons, deviation, coverages.unwrap_or_default());
    Ok(FittedInConditions {
        system: fit(background)?,
        calibrator,
        conditions: Conditions {
            names,
            views: views.to_vec(),
            coverage,
            correction,
            keeps_original,
            resamples,
        },
        validation,
    })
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
    let most = if needs.views().all(View::is_small) {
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
