//! Fitting a model and a population into a new store.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use phonoprint_config::Config;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Extractor, Needs, Side, SideInputs, Streams, Workspace, recordings_of};
use phonoprint_systems::{
    Altered, ConditionPlan, Context, OtherFiles, Purpose, fit_in_conditions, thinned,
};
use rayon::prelude::*;
use serde::Serialize;

use super::carry::carry;
use super::model_plan::NewModel;
use crate::description::values_of;
use crate::disk::format::{
    BackgroundSummary, DescribedSpeaker, Hashes, PlainValues, PopulationFile, Screen,
};
use crate::disk::new_folder::{checked_folder, create};
use crate::disk::validation_file::ValidationFile;
use crate::disk::{layers, streams};
use crate::evidence::lexicon::Lexicon;
use crate::population::content::{Content, Tokens};
use crate::{Carried, ModelPlan, Store};

/// A report shows its samples' phonetic measures beside those of up to this many speakers.
const MOST_DESCRIBED: usize = 100;

/// What a store is trained on.
pub struct Background<'a> {
    /// Where the sides are.
    pub sides: &'a [SideInputs],
    /// The enrolment sizes to tune and fuse at, beside those that every store prepares for.
    pub enrol_sides: &'a [usize],
    /// Where the sides are in each of the config's conditions that has `files`.
    pub other_files: &'a [OtherFiles],
}

/// What a new store was trained on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Trained {
    /// The system's name.
    pub system: String,
    /// The number of background sides.
    pub sides: usize,
    /// The number of background speakers.
    pub speakers: usize,
    /// The conditions that it covers, the background's own first.
    pub conditions: Vec<String>,
    /// What became of an earlier store's speakers, if one was given.
    #[serde(flatten)]
    pub enrolled: Option<Carried>,
}

/// Fits a population on the `background`, with the model of `plan`, and makes the store `folder`, which
/// must be new or empty. It takes over those speakers of an `earlier` store that it can.
pub fn train(
    config: &Config,
    plan: ModelPlan,
    background: &Background,
    earlier: Option<&Store>,
    folder: &Path,
    workspace: &Workspace,
) -> Result<Trained> {
    let folder = &checked_folder(folder)?;
    let needs = plan.needs(config)?;
    let conditions = ConditionPlan::new(config, plan.name(), plan.simulates(), &needs)?;
    let (views, for_training) = (&conditions.views, &conditions.needs);

    let mut extractor = Extractor::new(&config.streams, workspace);
    extractor.skips_bad_files = config.corpus.skips_bad_files();
    let extracted = extractor.extract(background.sides, for_training)?;
    extracted
        .repeats
        .refuse_across_speakers(config.corpus.allow_shared_material)?;
    for skipped in &extracted.skipped {
        tracing::warn!("left out {}: {}", skipped.input, skipped.reason);
    }
    let used = background.sides.iter().zip(extracted.sides);
    let (inputs, sides): (Vec<&SideInputs>, Vec<Side>) = used
        .filter_map(|(inputs, side)| Some((inputs, side?)))
        .unzip();
    plan.check_background(&sides)?;
    let in_system = |error: Error| error.within("system", plan.name());
    let altered = conditions
        .alter(&sides, &inputs, background.other_files, &extractor)
        .map_err(in_system)?;

    let context = Context::new(background.enrol_sides, workspace.cancellation());
    let mut fitted = fit_in_conditions(
        &*plan.recipe(),
        &sides,
        &altered,
        views,
        Purpose::Store,
        &context,
        workspace,
    )
    .map_err(in_system)?;

    let test_forms = sides
        .iter()
        .map(Side::as_test)
        .filter(|_| !inputs[0].test_inputs.is_empty());
    let others: Vec<&Side> = altered
        .iter()
        .flat_map(|each| &each.sides)
        .chain(test_forms)
        .collect();
    let screens = Screen::all(&config.streams, &needs, &sides, &others)?;
    let contents = contents(&config.streams, &screens, &sides, &altered, &needs)?;
    let lexicon = Lexicon::new(&config.streams, for_training, &screens, &sides[0])?;
    let mut values = PlainValues::survey(&lexicon, &sides, &altered, views, &needs)?;
    values.described = describe_speakers(&inputs, &config.streams, workspace)?;
    let mut population = PopulationFile {
        model: String::new(),
        cohorts: fitted.system.swap_cohorts(&mut std::iter::empty()),
        calibrator: fitted.calibrator,
        conditions: fitted.conditions,
        screens,
        contents,
        background: summary(&sides),
        material: Hashes::default(),
        validation: None,
        withholds_ratios: None,
    };
    let mut enrolled = None;
    create(folder, |staging| {
        let new = NewModel {
            system: fitted.system,
            streams: streams::pack(&config.streams, &extractor, inputs[0], staging)?,
            loop_lattices: extracted.loop_lattices,
        };
        let model;
        (model, population.material) = plan.write(new, &sides, staging)?;
        population.validation = Some(ValidationFile::write(staging, &values, &fitted.validation)?);
        layers::write(staging, &model, &mut population)?;
        if let Some(earlier) = earlier {
            enrolled = Some(carry(earlier, &Store::open(staging)?)?);
        }
        Ok(())
    })?;
    Ok(Trained {
        system: plan.name().into(),
        sides: population.background.sides,
        speakers: population.background.speakers,
        conditions: population.conditions.names,
        enrolled,
    })
}

/// What the background says: in each stream of words, and in each of the phone loop's.
fn contents(
    streams: &Streams,
    screens: &[Screen],
    sides: &[Side],
    altered: &[Altered],
    needs: &Needs,
) -> Result<Vec<Content>> {
    let others = altered.iter().map(|each| &each.sides[..]);
    let (conditions, mut contents) = (
        Vec::from_iter([sides].into_iter().chain(others)),
        Vec::<Content>::new(),
    );
    for Screen {
        view, common_words, ..
    } in screens
    {
        let tokens = match common_words {
            _ if !view.has_unigrams()
                || contents.iter().any(|own| own.view.stream == view.stream) =>
            {
                continue;
            }
            Some(_) => Tokens::Words,
            None if streams[&view.stream].has_soft_counts() => Tokens::Phones,
            None => continue,
        };
        contents.extend(Content::learn(view, tokens, &conditions, needs)?);
    }
    Ok(contents)
}

/// The first side of some of the speakers. One that cannot be measured has been named already, if it matters.
fn describe_speakers(
    sides: &[&SideInputs],
    streams: &Streams,
    workspace: &Workspace,
) -> Result<Vec<DescribedSpeaker>> {
    let firsts = BTreeMap::from_iter(
        sides
            .iter()
            .rev()
            .map(|&side| (&side.identity.speaker, side)),
    );
    let describe = |side: &&SideInputs| {
        let phonetics = values_of(
            &recordings_of(side, streams).ok()?,
            workspace.cancellation(),
        )
        .ok()?;
        let group = side.identity.group.clone();
        (!phonetics.is_empty()).then_some(DescribedSpeaker { group, phonetics })
    };
    let firsts = Vec::from_iter(firsts.into_values());
    let described = Vec::from_iter(thinned(&firsts, MOST_DESCRIBED))
        .into_par_iter()
        .filter_map(describe)
        .collect();
    workspace.cancellation().check()?;
    Ok(described)
}

fn summary(sides: &[Side]) -> BackgroundSummary {
    let speakers: BTreeSet<&String> = sides.iter().map(|side| &side.speaker).collect();
    let mut group_speakers = BTreeMap::new();
    let grouped = sides
        .iter()
        .filter_map(|side| Some((side.group.as_ref()?, &side.speaker)));
    for (group, _) in BTreeSet::from_iter(grouped) {
        *group_speakers.entry(group.clone()).or_default() += 1;
    }
    BackgroundSummary {
        sides: sides.len(),
        speakers: speakers.len(),
        groups: group_speakers.keys().cloned().collect(),
        group_speakers,
        has_sessions: sides.iter().all(|side| side.session.is_some()),
    }
}
