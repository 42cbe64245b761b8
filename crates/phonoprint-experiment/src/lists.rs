//! A protocol of explicit background, enrolment and trial lists.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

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
    models: Vec<ListedModel>,
    pub is_labelled: bool,
    /// Each test side as the trial list spells it, which score files must too.
    pub spellings: HashMap<String, String>,
}

struct ListedModel {
    name: String,
    enrolment: Vec<usize>,
    tests: Vec<ListedTest>,
}

struct ListedTest {
    side: usize,
    is_target: bool,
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
        let enrolments = files
            .enrolment
            .iter()
            .map(read_enrolments)
            .next()
            .transpose()?;
        let enrolments: HashMap<_, _> = (enrolments.into_iter().flatten())
            .map(|enrolment| (enrolment.model, enrolment.sides))
            .collect();

        let mut finder = SideFinder::new(manifest);
        let mut lists = Self {
            models: Vec::new(),
            is_labelled: files.key.is_some() || listed.labels.is_some(),
            spellings: HashMap::new(),
        };
        let mut positions: Vec<Option<usize>> = Vec::new();
        // The list numbers its models and sides in order of first appearance.
        for (trial, &(model, side)) in listed.iter().zip(&listed.pairs) {
            let (model, side) = (model as usize, side as usize);
            if model == lists.models.len() {
                lists
                    .models
                    .push(ListedModel::new(&trial, files, &enrolments, &mut finder));
            }
            if side == positions.len() {
                positions.push(finder.find(trial.side, path, trial.line));
                if let Some(position) = positions[side] {
                    let id = manifest.sides[position].identity.id.clone();
                    lists.spellings.insert(id, trial.side.into());
                }
            }
            let (name, test) = (trial.model, trial.side);
            let label = match key {
                Some(_) => labels.get(&[name, test]).copied().flatten(),
                None => trial.label,
            };
            if lists.is_labelled && label.is_none() {
                let problem = format!("the key has no label for {name:?} against {test:?}; add it");
                finder.report(path, trial.line, &problem);
            }
            let Some(side) = positions[side] else {
                continue;
            };
            if lists.models[model].enrolment.contains(&side) {
                let problem = format!(
                    "model {name:?} is tested on its own enrolment side {test:?}; remove the trial"
                );
                finder.report(path, trial.line, &problem);
            }
            let is_target = label.unwrap_or(false);
            lists.models[model]
                .tests
                .push(ListedTest { side, is_target });
        }
        finder.finish()?;
        Ok(lists)
    }

    /// The one round, whose background is listed at `path`, or else is every other speaker.
    pub fn round(&self, manifest: &Manifest, path: Option<&Path>) -> Result<Round> {
        let mut evaluated = BTreeSet::new();
        for model in &self.models {
            evaluated.extend(&model.enrolment);
            evaluated.extend(model.tests.iter().map(|test| test.side));
        }
        let identity = |side: usize| &manifest.sides[side].identity;
        let speakers: HashSet<_> = evaluated
            .iter()
            .map(|&side| &identity(side).speaker)
            .collect();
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
        let sizes = self.models.iter().map(|model| model.enrolment.len());
        sizes.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The trials whose sides are all present, numbered among those of the round's sides that are.
    pub fn models(&self, round: &Round, sides: &[Option<Side>]) -> Vec<RoundModel> {
        let mut numbers = vec![None; sides.len()];
        let present = round
            .evaluated
            .iter()
            .filter(|&&side| sides[side].is_some());
        for (number, &side) in present.enumerate() {
            numbers[side] = Some(number);
        }
        let model = |listed: &ListedModel| {
            let enrolment = listed.enrolment.iter().map(|&side| numbers[side]);
            let tests = listed
                .tests
                .iter()
                .filter(|test| numbers[test.side].is_some());
            Some(RoundModel {
                labels: self
                    .is_labelled
                    .then(|| tests.clone().map(|test| test.is_target).collect()),
                model: Model {
                    name: listed.name.clone(),
                    enrolment: enrolment.collect::<Option<_>>()?,
                    tests: tests.filter_map(|test| numbers[test.side]).collect(),
                },
            })
        };
        self.models.iter().filter_map(model).collect()
    }
}

impl ListedModel {
    /// The model of `trial`, without tests yet.
    fn new(
        trial: &Trial,
        files: &TrialLists,
        enrolments: &HashMap<String, Vec<ListedSide>>,
        finder: &mut SideFinder,
    ) -> Self {
        let name = trial.model;
        let mut enrolment = Vec::new();
        match (&files.enrolment, enrolments.get(name)) {
            (None, _) => enrolment.extend(finder.find(name, &files.trials, trial.line)),
            (Some(list), Some(sides)) => {
                enrolment.extend(
                    finder
                        .find_all(sides, list)
                        .iter()
                        .map(|found| found.position),
                );
            }
            (Some(list), None) => {
                let problem = format!("model {name:?} is not in {}; add it there", list.display());
                finder.report(&files.trials, trial.line, &problem);
            }
        }
        Self {
            name: name.into(),
            enrolment,
            tests: Vec::new(),
        }
    }
}
