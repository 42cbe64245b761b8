//! The protocol as rounds, each a background and the trials that are scored on it.

use std::collections::{BTreeMap, HashMap};

use phonoprint_config::{Config, Design as Wanted};
use phonoprint_corpus::Manifest;
use phonoprint_extract::Side;
use phonoprint_systems::{Trials, jackknife};

use crate::lists::Lists;
use crate::{Error, Result};

pub(crate) struct Design {
    pub rounds: Vec<Round>,
    /// Ascending.
    pub enrol_sides: Vec<usize>,
    /// Absent for the jackknife.
    pub lists: Option<Lists>,
}

/// Numbers are positions in the manifest.
pub(crate) struct Round {
    pub fold: Option<String>,
    pub background: Vec<usize>,
    pub evaluated: Vec<usize>,
}

/// One round's sides and trials.
pub(crate) struct Batch {
    pub background: Vec<Side>,
    pub trials: Trials,
    /// For each model, whether each test is a target, if that is known.
    pub labels: Option<Vec<Vec<bool>>>,
}

impl Design {
    pub fn new(config: &Config, manifest: &Manifest) -> Result<Self> {
        match &config.protocol.design {
            Wanted::Jackknife { enrol_sides, folds } => Ok(Self {
                rounds: fold_rounds(manifest, *folds),
                enrol_sides: enrol_sides.clone(),
                lists: None,
            }),
            Wanted::Lists {
                trials,
                key,
                enrolment,
                background,
            } => {
                let lists = Lists::read(manifest, trials, key.as_deref(), enrolment.as_deref())?;
                let round = lists.round(manifest, background.as_deref())?;
                Ok(Self {
                    rounds: vec![round],
                    enrol_sides: lists.enrol_sides(),
                    lists: Some(lists),
                })
            }
        }
    }

    /// The sides that take part, ascending.
    pub fn used(&self) -> Vec<usize> {
        let mut used = [&self.rounds[0].background[..], &self.rounds[0].evaluated].concat();
        used.sort_unstable();
        used
    }

    /// A round over `sides`, which has an entry for each side of the manifest. Those that are `None`
    /// are left out, and so is a listed model with such a side.
    pub fn batch(&self, round: &Round, sides: &[Option<Side>]) -> Result<Batch> {
        let present = |positions: &[usize]| -> Vec<Side> {
            positions
                .iter()
                .filter_map(|&side| sides[side].clone())
                .collect()
        };
        let background = present(&round.background);
        if background.is_empty() {
            return Err(Error::Invalid(
                "there are no background sides; the jackknife needs speakers in two folds or more, \
                 and a trial list needs speakers who are in no trial"
                    .into(),
            ));
        }
        let (trials, labels) = match &self.lists {
            Some(lists) => lists.trials(sides),
            None => {
                let trials = jackknife(&present(&round.evaluated), &self.enrol_sides);
                let labels = trials.models.iter().map(|model| {
                    model
                        .tests
                        .iter()
                        .map(|&test| trials.is_target(model, test))
                        .collect()
                });
                let labels = Some(labels.collect());
                (trials, labels)
            }
        };
        Ok(Batch {
            background,
            trials,
            labels,
        })
    }
}

/// Without a `fold` column, speakers are sorted by group and name and dealt out in turn.
fn fold_rounds(manifest: &Manifest, folds: usize) -> Vec<Round> {
    let mut first_groups: HashMap<&str, Option<&str>> = HashMap::new();
    for side in &manifest.sides {
        first_groups
            .entry(&side.speaker)
            .or_insert(side.group.as_deref());
    }
    let mut speakers: Vec<_> = first_groups
        .into_iter()
        .map(|(speaker, group)| (group, speaker))
        .collect();
    speakers.sort_unstable();
    let dealt: HashMap<&str, usize> = speakers
        .iter()
        .enumerate()
        .map(|(turn, entry)| (entry.1, turn % folds + 1))
        .collect();

    let mut members: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (position, side) in manifest.sides.iter().enumerate() {
        members
            .entry(
                side.fold
                    .clone()
                    .unwrap_or_else(|| dealt[&*side.speaker].to_string()),
            )
            .or_default()
            .push(position);
    }
    let round = |(fold, evaluated): (String, Vec<usize>)| {
        let background = (0..manifest.sides.len())
            .filter(|side| evaluated.binary_search(side).is_err())
            .collect();
        Round {
            fold: Some(fold),
            background,
            evaluated,
        }
    };
    members.into_iter().map(round).collect()
}
