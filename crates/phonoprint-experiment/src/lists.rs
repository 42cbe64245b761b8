//! A protocol of explicit background, enrolment and trial lists.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use phonoprint_corpus::{
    ListedSide, Manifest, SideIndex, read_enrolments, read_side_list, read_trials,
};
use phonoprint_extract::{Side, list_some};
use phonoprint_systems::Trials;

use crate::rounds::Round;
use crate::{Error, Result};

/// The listed trials by model. Sides are positions in the manifest.
pub(crate) struct Lists {
    models: Vec<ListedModel>,
    is_labelled: bool,
    /// Each test side as the trial list spells it, which score files must too.
    pub spellings: HashMap<String, String>,
}

struct ListedModel {
    name: String,
    enrolment: Vec<usize>,
    tests: Vec<(usize, bool)>,
}

/// Finds sides by name, and gathers what is wrong so that one pass reports it all.
struct Checker<'a> {
    manifest: &'a Manifest,
    index: SideIndex<'a>,
    /// Each utterance's side.
    utterances: HashMap<&'a str, usize>,
    problems: Vec<String>,
}

impl<'a> Checker<'a> {
    fn new(manifest: &'a Manifest) -> Self {
        let sides = manifest.sides.iter().enumerate();
        let utterances = sides
            .flat_map(|(position, side)| {
                side.utterances.iter().map(move |row| (&*row.id, position))
            })
            .collect();
        Self {
            manifest,
            index: SideIndex::new(manifest),
            utterances,
            problems: Vec::new(),
        }
    }

    fn report(&mut self, path: &Path, line: usize, problem: String) {
        self.problems
            .push(format!("{}:{line}: {problem}", path.display()));
    }

    /// The side of a lone name.
    fn find(&mut self, name: &str, path: &Path, line: usize) -> Option<usize> {
        self.find_all(
            &[ListedSide {
                id: name.into(),
                line,
            }],
            path,
        )
        .pop()
        .map(|found| found.0)
    }

    /// The distinct sides of a list, each with its line. As in Kaldi, it may name all of a side's utterances instead.
    fn find_all(&mut self, list: &[ListedSide], path: &Path) -> Vec<(usize, usize)> {
        let names: HashSet<&str> = list.iter().map(|listed| &*listed.id).collect();
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for ListedSide { id, line } in list {
            let is_whole = |side: usize| {
                self.manifest.sides[side]
                    .utterances
                    .iter()
                    .all(|row| names.contains(&*row.id))
            };
            let side = match (self.index.find(id), self.utterances.get(&**id)) {
                (Some(side), _) => Ok(side),
                (None, Some(&side)) if is_whole(side) => Ok(side),
                (None, Some(&side)) => Err(format!(
                    "{id:?} is only a part of side {:?}; name that, or make each utterance a side in the manifest",
                    self.manifest.sides[side].id
                )),
                (None, None) => Err(format!(
                    "side {id:?} is not in the manifest; add it there, or remove it here"
                )),
            };
            match side {
                Ok(side) => found.extend(seen.insert(side).then_some((side, *line))),
                Err(problem) => self.report(path, *line, problem),
            }
        }
        found
    }

    fn finish(self) -> Result<()> {
        if self.problems.is_empty() {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "the lists do not fit the manifest:{}",
            list_some(&self.problems)
        )))
    }
}

impl Lists {
    pub fn read(
        manifest: &Manifest,
        path: &Path,
        key_path: Option<&Path>,
        enrolment_path: Option<&Path>,
    ) -> Result<Self> {
        let listed = read_trials(path)?;
        let key = key_path
            .filter(|key| *key != path)
            .map(read_trials)
            .transpose()?;
        let labels: Option<HashMap<_, _>> = key.as_ref().map(|key| {
            key.iter()
                .map(|trial| ((trial.model, trial.side), trial.label))
                .collect()
        });
        let enrolments = enrolment_path
            .map(read_enrolments)
            .transpose()?
            .unwrap_or_default();
        let enrolments: HashMap<&str, _> = enrolments
            .iter()
            .map(|model| (model.model.as_str(), &model.sides))
            .collect();

        let mut checker = Checker::new(manifest);
        let mut lists = Self {
            models: Vec::new(),
            is_labelled: key_path.is_some() || listed.labels.is_some(),
            spellings: HashMap::new(),
        };
        let mut sides: Vec<Option<usize>> = Vec::new();
        // Models and sides are numbered in order of first appearance.
        for (trial, &(model, side)) in listed.iter().zip(&listed.pairs) {
            if model as usize == lists.models.len() {
                let enrolment = match (enrolment_path, enrolments.get(trial.model)) {
                    (Some(list), Some(sides)) => checker
                        .find_all(sides, list)
                        .into_iter()
                        .map(|found| found.0)
                        .collect(),
                    (Some(list), None) => {
                        checker.report(
                            path,
                            trial.line,
                            format!(
                                "model {:?} is not in {}; add it there",
                                trial.model,
                                list.display()
                            ),
                        );
                        Vec::new()
                    }
                    (None, _) => Vec::from_iter(checker.find(trial.model, path, trial.line)),
                };
                lists.models.push(ListedModel {
                    name: trial.model.into(),
                    enrolment,
                    tests: Vec::new(),
                });
            }
            if side as usize == sides.len() {
                sides.push(checker.find(trial.side, path, trial.line));
                lists.spellings.extend(
                    sides[side as usize]
                        .map(|found| (manifest.sides[found].id.clone(), trial.side.into())),
                );
            }
            let label = labels.as_ref().map_or(trial.label, |labels| {
                labels.get(&(trial.model, trial.side)).copied().flatten()
            });
            if lists.is_labelled && label.is_none() {
                checker.report(
                    path,
                    trial.line,
                    format!(
                        "the key has no label for {:?} against {:?}; add it",
                        trial.model, trial.side
                    ),
                );
            }
            let (model, Some(test)) = (&mut lists.models[model as usize], sides[side as usize])
            else {
                continue;
            };
            if model.enrolment.contains(&test) {
                checker.report(
                    path,
                    trial.line,
                    format!(
                        "model {:?} is tested on its own enrolment side {:?}; remove the trial",
                        trial.model, trial.side
                    ),
                );
            }
            model.tests.push((test, label.unwrap_or(false)));
        }
        checker.finish().map(|()| lists)
    }

    /// The one round, whose background is listed at `path` or else is every other speaker.
    pub fn round(&self, manifest: &Manifest, path: Option<&Path>) -> Result<Round> {
        let sides_of = |model: &ListedModel| {
            model
                .enrolment
                .iter()
                .copied()
                .chain(model.tests.iter().map(|test| test.0))
                .collect::<Vec<_>>()
        };
        let evaluated: BTreeSet<usize> = self.models.iter().flat_map(sides_of).collect();
        let speakers: HashSet<&str> = evaluated
            .iter()
            .map(|&side| &*manifest.sides[side].speaker)
            .collect();
        let is_evaluated = |side: usize| speakers.contains(&*manifest.sides[side].speaker);
        let mut background: BTreeSet<usize> = (0..manifest.sides.len())
            .filter(|&side| path.is_none() && !is_evaluated(side))
            .collect();
        if let Some(path) = path {
            let mut checker = Checker::new(manifest);
            for (side, line) in checker.find_all(&read_side_list(path)?, path) {
                if is_evaluated(side) {
                    let speaker = &manifest.sides[side].speaker;
                    let problem = format!(
                        "background side {:?} is by {speaker:?}, who is also evaluated; remove the overlap",
                        manifest.sides[side].id
                    );
                    checker.report(path, line, problem);
                }
                background.insert(side);
            }
            checker.finish()?;
        }
        Ok(Round {
            fold: None,
            background: background.into_iter().collect(),
            evaluated: evaluated.into_iter().collect(),
        })
    }

    pub fn enrol_sides(&self) -> Vec<usize> {
        Vec::from_iter(
            self.models
                .iter()
                .map(|model| model.enrolment.len())
                .collect::<BTreeSet<_>>(),
        )
    }

    /// The trials whose sides are all present, with their labels if there is a key.
    pub fn trials(&self, sides: &[Option<Side>]) -> (Trials, Option<Vec<Vec<bool>>>) {
        let (mut trials, mut labels) = (Trials::default(), Vec::new());
        for model in &self.models {
            let Some(enrolment) = model
                .enrolment
                .iter()
                .map(|&side| sides[side].as_ref())
                .collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let (tests, own): (Vec<&Side>, Vec<bool>) = model
                .tests
                .iter()
                .filter_map(|&(side, label)| Some((sides[side].as_ref()?, label)))
                .unzip();
            trials.add(&model.name, enrolment, tests);
            labels.push(own);
        }
        (trials, self.is_labelled.then_some(labels))
    }
}
