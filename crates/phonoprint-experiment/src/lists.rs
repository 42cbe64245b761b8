//! A protocol of explicit background, enrolment and trial lists.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use itertools::Itertools;
use phonoprint_config::TrialLists;
use phonoprint_corpus::{
    ListedSide, Manifest, Trial, read_enrolments, read_side_list, read_trials,
};
use phonoprint_extract::{Result, Side};
use phonoprint_systems::Model;

use crate::batch::Round;
use crate::round_trials::RoundModel;
use crate::side_finder::SideFinder;

/// The listed trials by model. Sides are positions in the manifest.
pub(crate) struct Lists {
    models: Vec<RoundModel>,
    pub is_labelled: bool,
    /// Each test side as the trial list spells it, which score files must too.
    pub spellings: HashMap<String, String>,
}

impl Lists {
    pub fn read(manifest: &Manifest, files: &TrialLists) -> Result<Self> {
        let path = &files.trials;
        let listed = read_trials(path)?;
        let separate_key = files.key.as_ref().filter(|key| *key != path);
        let key = separate_key.map(read_trials).transpose()?;
        let in_key = key.iter().flat_map(|key| key.iter());
        let labels: HashMap<_, _> = in_key
            .map(|each| ([each.model, each.side], each.label))
            .collect();
        let enrolments = files.enrolment.as_ref().map(read_enrolments).transpose()?;
        let enrolments: HashMap<_, _> = (enrolments.into_iter().flatten())
            .map(|enrolment| (enrolment.model, enrolment.sides))
            .collect();

        let mut finder = SideFinder::new(manifest);
        let is_labelled = files.key.is_some() || listed.labels.is_some();
        let (mut models, mut spellings) = (Vec::new(), HashMap::new());
        let mut positions: Vec<Option<usize>> = Vec::new();
        // The list numbers its models and sides in order of first appearance.
        for (trial, &(model, side)) in listed.iter().zip(&listed.pairs) {
            let (model, side) = (model as usize, side as usize);
            if model == models.len() {
                let model = Model {
                    name: trial.model.into(),
                    enrolled: None,
                    enrolment: enrolment_of(&trial, files, &enrolments, &mut finder),
                    tests: Vec::new(),
                };
                let labels = is_labelled.then(Vec::new);
                models.push(RoundModel { model, labels });
            }
            if side == positions.len() {
                positions.push(finder.find(trial.side, path, trial.line));
                if let Some(position) = positions[side] {
                    let id = manifest.sides[position].identity.id.clone();
                    spellings.insert(id, trial.side.into());
                }
            }
            let (name, test) = (trial.model, trial.side);
            let label = match key {
                Some(_) => labels.get(&[name, test]).copied().flatten(),
                None => trial.label,
            };
            if is_labelled && label.is_none() {
                let problem = format!("the key has no label for {name:?} against {test:?}; add it");
                finder.report(path, trial.line, &problem);
            }
            let Some(side) = positions[side] else {
                continue;
            };
            let RoundModel { model, labels } = &mut models[model];
            if model.enrolment.contains(&side) {
                let problem = format!(
                    "model {name:?} is tested on its own enrolment side {test:?}; remove the trial"
                );
                finder.report(path, trial.line, &problem);
            }
            model.tests.push(side);
            if let Some(labels) = labels {
                labels.extend(label);
            }
        }
        finder.finish()?;
        Ok(Self {
            models,
            is_labelled,
            spellings,
        })
    }

    /// The one round, whose background is listed at `path`, or else is every other speaker.
    pub fn round(&self, manifest: &Manifest, path: Option<&Path>) -> Result<Round> {
        let models = self.models.iter().map(|listed| &listed.model);
        let sides = models.flat_map(|model| model.enrolment.iter().chain(&model.tests));
        let evaluated: BTreeSet<usize> = sides.copied().collect();
        let identity = |side: usize| &manifest.sides[side].identity;
        let speakers = evaluated.iter().map(|&side| &identity(side).speaker);
        let speakers: HashSet<_> = speakers.collect();
        let is_evaluated = |side: usize| speakers.contains(&identity(side).speaker);

        let mut background = Vec::new();
        if let Some(path) = path {
            let mut finder = SideFinder::new(manifest);
            for found in finder.find_all(&read_side_list(path)?, path) {
                if is_evaluated(found.position) {
                    let side = identity(found.position);
                    let problem = format!(
                        "background side {:?} is by {:?}, who is also evaluated; remove the overlap",
                        side.id, side.speaker
                    );
                    finder.report(path, found.line, &problem);
                }
                background.push(found.position);
            }
            finder.finish()?;
            background.sort_unstable();
        } else {
            background.extend((0..manifest.sides.len()).filter(|&side| !is_evaluated(side)));
        }
        Ok(Round {
            fold: None,
            background,
            evaluated: evaluated.into_iter().collect(),
        })
    }

    /// The models' distinct numbers of sides, ascending.
    pub fn enrol_sides(&self) -> Vec<usize> {
        let sizes = self.models.iter().map(|own| own.model.enrolment.len());
        sizes.sorted().dedup().collect()
    }

    /// The trials whose sides are all present, numbered among those of the round's sides that are.
    pub fn models(&self, round: &Round, sides: &[Option<Side>]) -> Vec<RoundModel> {
        let mut numbers = vec![None; sides.len()];
        let present = round.evaluated.iter().filter(|&&at| sides[at].is_some());
        for (number, &side) in present.enumerate() {
            numbers[side] = Some(number);
        }
        let renumbered = |RoundModel { model, labels }: &RoundModel| {
            let enrolment = model.enrolment.iter().map(|&side| numbers[side]);
            let tests = model.tests.iter().map(|&side| numbers[side]);
            let of_present = |labels: &Vec<bool>| {
                let both = tests.clone().zip(labels);
                both.filter_map(|(test, &label)| test.and(Some(label)))
                    .collect()
            };
            Some(RoundModel {
                labels: labels.as_ref().map(of_present),
                model: Model {
                    name: model.name.clone(),
                    enrolled: None,
                    enrolment: enrolment.collect::<Option<_>>()?,
                    tests: tests.flatten().collect(),
                },
            })
        };
        self.models.iter().filter_map(renumbered).collect()
    }
}

/// The sides of a trial's model, as far as they are found.
fn enrolment_of(
    trial: &Trial,
    files: &TrialLists,
    enrolments: &HashMap<String, Vec<ListedSide>>,
    finder: &mut SideFinder,
) -> Vec<usize> {
    let name = trial.model;
    let Some(list) = &files.enrolment else {
        return Vec::from_iter(finder.find(name, &files.trials, trial.line));
    };
    let Some(sides) = enrolments.get(name) else {
        let problem = format!("model {name:?} is not in {}; add it there", list.display());
        finder.report(&files.trials, trial.line, &problem);
        return Vec::new();
    };
    let found = finder.find_all(sides, list);
    found.iter().map(|side| side.position).collect()
}
