//! The protocol as rounds, each a background and the trials that are scored on it.

use std::collections::{BTreeMap, HashMap};

use phonoprint_config::TrialSource;
use phonoprint_corpus::Manifest;
use phonoprint_extract::{Error, ErrorKind, Result, Side};
use phonoprint_systems::jackknife;

use crate::batch::{Batch, Round, present};
use crate::lists::Lists;

pub(crate) struct Protocol {
    pub rounds: Vec<Round>,
    /// Ascending.
    pub enrol_sides: Vec<usize>,
    /// Absent for the jackknife.
    pub lists: Option<Lists>,
}

impl Protocol {
    pub fn new(source: &TrialSource, manifest: &Manifest) -> Result<Self> {
        match source {
            TrialSource::Jackknife { enrol_sides, folds } => Ok(Self {
                rounds: fold_rounds(manifest, *folds),
                enrol_sides: enrol_sides.clone(),
                lists: None,
            }),
            TrialSource::Lists(files) => {
                let lists = Lists::read(manifest, files)?;
                Ok(Self {
                    rounds: vec![lists.round(manifest, files.background.as_deref())?],
                    enrol_sides: lists.enrol_sides(),
                    lists: Some(lists),
                })
            }
        }
    }

    /// The positions in the manifest of the sides that take part, ascending.
    pub fn used(&self) -> Vec<usize> {
        let first = &self.rounds[0];
        let mut used = [&first.background[..], &first.evaluated].concat();
        used.sort_unstable();
        used
    }

    /// Every round over `sides`, which has an entry for each side of the manifest. Those that are
    /// `None` are left out, and so is a listed model with such a side.
    pub fn batches(&self, sides: &[Option<Side>]) -> Result<Vec<Batch>> {
        let mut batches = Vec::new();
        for round in &self.rounds {
            let background = present(sides, &round.background);
            if background.is_empty() {
                let problem = "there are no background sides; the jackknife needs speakers in two \
                               folds or more, and a trial list needs speakers who are in no trial";
                return Err(Error::new(ErrorKind::Config, problem));
            }
            if let Some(lists) = &self.lists {
                batches.push(lists.batch(background, sides));
                continue;
            }
            let trials = jackknife(&present(sides, &round.evaluated), &self.enrol_sides);
            let labels = trials
                .models
                .iter()
                .map(|model| trials.labels(model).collect());
            batches.push(Batch {
                labels: Some(labels.collect()),
                background,
                trials,
            });
        }
        Ok(batches)
    }
}

/// Without a `fold` column, speakers are sorted by group and name and dealt out in turn.
fn fold_rounds(manifest: &Manifest, folds: usize) -> Vec<Round> {
    let mut first_groups = HashMap::new();
    for side in manifest.sides.iter().map(|side| &side.identity) {
        first_groups.entry(&side.speaker).or_insert(&side.group);
    }
    let mut speakers: Vec<&String> = first_groups.keys().copied().collect();
    speakers.sort_unstable_by_key(|speaker| (first_groups[speaker], *speaker));
    let dealt: HashMap<&String, usize> = speakers.into_iter().zip((1..=folds).cycle()).collect();

    let mut members: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (position, side) in manifest.sides.iter().enumerate() {
        let dealt_fold = || dealt[&side.identity.speaker].to_string();
        let fold = side.fold.clone().unwrap_or_else(dealt_fold);
        members.entry(fold).or_default().push(position);
    }
    let mut rounds = Vec::new();
    for (fold, evaluated) in members {
        let others = (0..manifest.sides.len()).filter(|at| evaluated.binary_search(at).is_err());
        rounds.push(Round {
            fold: Some(fold),
            background: others.collect(),
            evaluated,
        });
    }
    rounds
}
