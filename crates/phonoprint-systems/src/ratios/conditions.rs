//! Fitting and calibrating a system for several conditions.

use std::collections::{HashMap, HashSet};

use phonoprint_error::Result;
use phonoprint_extract::{ORIGINAL_CONDITION, Side, View, Workspace};
use rayon::prelude::*;
use score_fusion::{Coverage, Describer, KnownSample, LearnedCoverage};

use super::altered::{Altered, circles, with_altered};
use super::circumstances::{Described, measures, most_misfit};
use super::lessons::{Census, Lesson, Pairing, SampleSize};
use super::resampling::score_deviations;
use super::trials::{ENROLMENT_LADDER, Purpose, Seen, Versions, measure, original_trials};
use super::validation::held_out_trials;
use crate::inner_trials::InnerTrials;
use crate::stored::{AnySystem, Calibrator, Conditions, HeldOutTrial, Resamples};
use crate::wrappers::with_topic::Topics;
use crate::{Context, Recipe};

/// The prior odds that a sample's voice is disguised, which are 1 to 25. Higher odds would weaken every ratio that
/// supports different speakers.
pub const DISGUISE_ODDS: f64 = 0.04;
/// How many trials of each pairing a calibrator learns from, which is also how much each pairing weighs.
const LEARNED_FROM: [(Pairing, SampleSize); 3] = [
    (
        Pairing::Original,
        SampleSize {
            targets: 2500,
            impostors: 6000,
        },
    ),
    (
        Pairing::Crossed,
        SampleSize {
            targets: 5000,
            impostors: 12_000,
        },
    ),
    (
        Pairing::Shared,
        SampleSize {
            targets: 3500,
            impostors: 9500,
        },
    ),
];
/// Each held-out part leaves out one in so many of the built-in families.
const LEFT_OUT_ONE_IN: usize = 3;
/// How many times the speakers are resampled for a ratio's interval. This many give its standard deviation to within
/// about a tenth.
const DRAWS: usize = 64;
/// The name of the condition of a stream's `test` files.
const TEST_CONDITION: &str = "test-files";

/// A system with all that makes its scores ratios.
pub struct FittedInConditions {
    /// The system.
    pub system: AnySystem,
    /// What makes its scores ratios.
    pub calibrator: Calibrator,
    /// How samples are measured, and how uncertain a ratio is.
    pub conditions: Conditions,
    /// The trials that show how good a store's ratios are.
    pub validation: Vec<HeldOutTrial>,
}

/// Fits and calibrates `recipe` on the background and the `altered` sides, whose conditions are measured in
/// `views`. For a store, it also learns how far a ratio can be trusted.
///
/// Each held-out part is scored by a system that has not met a third of the built-in families, and its
/// samples' misfits are taken without those too. So the calibrator learns what an unknown condition does.
pub fn fit_in_conditions(
    recipe: &dyn Recipe,
    background: &[Side],
    altered: &[Altered],
    views: &[View],
    purpose: Purpose,
    context: &Context,
    progress: &Workspace,
) -> Result<FittedInConditions> {
    let (context, needs) = (&context.with_sizes(&ENROLMENT_LADDER), &recipe.needs());
    let fit = |sides: &[Side], left_out: &[usize]| {
        context.check_cancellation()?;
        recipe.fit(&with_altered(sides, altered, left_out, needs), context)
    };
    let versions = Versions::new(background, altered, &circles(background), needs);
    let plain = InnerTrials::new(background, &ENROLMENT_LADDER)?;
    let original = original_trials(background, needs, purpose)?;
    // The steps are the held-out parts, the calibrator, its uncertainty, and the system itself.
    let task = progress.start("calibrating and fitting", original.parts.len() + 3)?;
    let (names, measured) = learn_measures(background, altered, &plain, views)?;

    let topics = Topics::of(needs, background, context)?;

    let mut lessons = Vec::new();
    for (turn, part) in original.parts.iter().enumerate() {
        let chains = (1..)
            .zip(altered)
            .filter(|(_, each)| each.is_chain)
            .map(|(condition, _)| condition);
        let left_out = Vec::from_iter(chains.skip(turn).step_by(LEFT_OUT_ONE_IN));
        let mut trials = part.trials.clone();
        versions.add_crossed(&mut trials, &plain.parts[turn].trials, turn);
        let mut scores = fit(&part.background, &left_out)?.score_parts(&trials)?;
        if let Some(topics) = &topics {
            scores.push(topics.score(&trials, &part.background)?);
        }
        let seen = match &measured {
            Some(measured) => measured.see(&versions.wholes(&trials), views, turn, &left_out)?,
            None => HashMap::new(),
        };
        lessons.extend(versions.lessons(&trials, &scores, turn, &seen));
        task.advance(1)?;
    }
    let topics = topics.map(|topics| (topics, Topics::take_off(&mut lessons)));
    let lessons = Vec::from_iter(&lessons);
    let (census, mut taught) = (Census::of(&lessons), lessons.clone());
    if !altered.is_empty() {
        let of_pairing = |(pairing, most): (Pairing, SampleSize)| {
            most.choose(
                lessons.iter().copied().filter(|own| own.pairing == pairing),
                Lesson::is_target,
            )
        };
        taught = LEARNED_FROM.map(of_pairing).concat();
    }
    let calibrator = Calibrator::learn(&taught, &census, measure(needs))?;
    task.advance(1)?;
    let (mut validation, mut resamples) = (Vec::new(), Resamples::default());
    if purpose == Purpose::Store {
        validation = held_out_trials(&lessons, &taught, &census, &calibrator);
        let speakers = HashSet::<_>::from_iter(background.iter().map(|side| &side.speaker)).len();
        let deviations = score_deviations(
            |sides| fit(sides, &[]),
            &original.parts[0],
            &lessons,
            speakers,
        );
        resamples = Resamples::learn(&taught, &census, &deviations, DRAWS);
    }
    task.advance(1)?;
    let (coverage, describer) = measured
        .map(|own| (own.coverage.whole, own.describer))
        .unzip();
    let mut system = fit(background, &[])?;
    if let Some((topics, correction)) = topics {
        system = topics.wrap(system, correction, background)?;
    }
    task.advance(1)?;
    Ok(FittedInConditions {
        system,
        calibrator,
        conditions: Conditions {
            names,
            simulated: (1..)
                .zip(altered)
                .filter(|(_, each)| each.is_chain)
                .map(|(at, _)| at)
                .collect(),
            views: views.to_vec(),
            coverage,
            describer: describer.flatten(),
            resamples,
        },
        validation,
    })
}

/// What is learned of the samples' measures. There is no `describer` if there is one condition.
struct Measured {
    coverage: LearnedCoverage,
    describer: Option<Describer>,
}

impl Measured {
    /// What a store would make of each of a held-out `part`'s `sides`, by its address.
    fn see(
        &self,
        sides: &[&Side],
        views: &[View],
        part: usize,
        left_out: &[usize],
    ) -> Result<HashMap<usize, Seen>> {
        let coverage = &self.coverage.without_part[part];
        let see = |side: &&Side| {
            let measures = measures(side, views)?;
            let both = self.describer.as_ref().zip(measures.as_ref());
            let seen = Seen {
                described: both.map(|(describer, own)| {
                    Described::new(describer, own, coverage.read_without(own, left_out).misfit)
                }),
                is_covered: measures.map_or(self.describer.is_none(), |own| {
                    coverage.read(&own).misfit <= most_misfit(self.describer.as_ref())
                }),
            };
            Ok((side.address(), seen))
        };
        sides.par_iter().map(see).collect()
    }
}

/// The conditions' names, and their models if anything is measured.
fn learn_measures(
    background: &[Side],
    altered: &[Altered],
    inner: &InnerTrials,
    views: &[View],
) -> Result<(Vec<String>, Option<Measured>)> {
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
            samples.extend(measures(side, views)?.map(|measures| KnownSample {
                measures,
                condition,
                part,
            }));
        }
    }
    let least: Vec<f64> = views
        .iter()
        .flat_map(View::measures)
        .map(|measure| measure.least_deviation)
        .collect();
    let disguises = Vec::from_iter(
        (1..)
            .zip(altered)
            .filter(|(_, each)| each.is_disguise)
            .map(|(at, _)| at),
    );
    let learned = (!samples.is_empty()).then(|| Measured {
        coverage: Coverage::learn(&samples, inner.parts.len(), &least),
        describer: (!altered.is_empty())
            .then(|| Describer::learn(&samples, &disguises, DISGUISE_ODDS, &least)),
    });
    Ok((
        conditions
            .into_iter()
            .map(|(name, _)| name.into())
            .collect(),
        learned,
    ))
}
