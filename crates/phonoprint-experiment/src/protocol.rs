//! The protocol as rounds, each a background and the trials that are scored on it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use itertools::{Itertools, izip};
use phonoprint_config::TrialSource;
use phonoprint_corpus::Manifest;
use phonoprint_extract::{Error, Result, Side};
use phonoprint_systems::{Jackknife, TrialCount};

use crate::batch::{Batch, Round, present};
use crate::lists::Lists;
use crate::round_trials::{RoundSide, RoundTrials, Source};

pub(crate) struct Protocol {
    pub rounds: Vec<Round>,
    /// Ascending.
    pub enrol_sides: Vec<usize>,
    /// Absent for the jackknife.
    pub lists: Option<Lists>,
    /// Past this many in a result, the jackknife samples them.
    max_nontargets: u64,
}

/// Every round with its sides at hand.
pub(crate) struct Batches {
    pub rounds: Vec<Batch>,
    /// The names that the groups' numbers stand for.
    pub groups: Vec<String>,
    /// A sentence for each enrolment size whose non-targets are sampled.
    pub notes: Vec<String>,
}

impl Batches {
    /// The rounds that have trials, each with its position.
    pub fn with_trials(&self) -> impl Iterator<Item = (usize, &Batch)> {
        let rounds = self.rounds.iter().enumerate();
        rounds.filter(|(_, batch)| batch.trials.models(None).next().is_some())
    }

    /// The trials of one size, or of all, in all the rounds.
    pub fn count(&self, size: Option<usize>) -> TrialCount {
        let mut count = TrialCount::default();
        for batch in &self.rounds {
            count += batch.trials.count(size);
        }
        count
    }
}

impl Protocol {
    pub fn new(source: &TrialSource, manifest: &Manifest) -> Result<Self> {
        match source {
            TrialSource::Jackknife {
                enrol_sides,
                folds,
                max_nontargets,
            } => Ok(Self {
                rounds: fold_rounds(manifest, *folds),
                enrol_sides: enrol_sides.clone(),
                lists: None,
                max_nontargets: max_nontargets.unwrap_or(u64::MAX),
            }),
            TrialSource::Lists(files) => {
                let lists = Lists::read(manifest, files)?;
                Ok(Self {
                    rounds: vec![lists.round(manifest, files.background.as_deref())?],
                    enrol_sides: lists.enrol_sides(),
                    lists: Some(lists),
                    max_nontargets: u64::MAX,
                })
            }
        }
    }

    /// Whether it is known which trials are targets.
    pub fn is_labelled(&self) -> bool {
        self.lists.as_ref().is_none_or(|lists| lists.is_labelled)
    }

    /// The positions in the manifest of the sides that take part, ascending.
    pub fn used(&self) -> Vec<usize> {
        let first = &self.rounds[0];
        let sides = first.background.iter().chain(&first.evaluated);
        sides.copied().sorted().collect()
    }

    /// Every round over `sides`, which has an entry for each side of the manifest. Those that are
    /// `None` are left out, and so is a listed model with such a side.
    pub fn batches(&self, sides: &[Option<Side>]) -> Result<Batches> {
        let at_hand = |round: &Round| present(sides, &round.evaluated);
        let evaluated = self.rounds.iter().map(at_hand).collect_vec();
        let mut notes = Vec::new();
        let sources = match &self.lists {
            Some(lists) => vec![Source::Listed(lists.models(&self.rounds[0], sides))],
            None => self.jackknives(&evaluated, &mut notes),
        };
        let all = || evaluated.iter().flatten();
        let speakers = sorted_names(all().map(|side| &side.speaker));
        let groups = sorted_names(all().flat_map(|side| &side.group));
        let number =
            |names: &[String], own: &str| names.partition_point(|name| **name < *own) as u32;
        let spelling = |id| self.lists.as_ref()?.spellings.get(id);
        let mut rounds = Vec::new();
        for (round, evaluated, source) in izip!(&self.rounds, &evaluated, sources) {
            let background = present(sides, &round.background);
            if background.is_empty() {
                let problem = "there are no background sides; the jackknife needs speakers in two \
                               folds or more, and a trial list needs speakers who are in no trial";
                return Err(Error::config(problem));
            }
            let sides = Vec::from_iter(evaluated.iter().map(|side| RoundSide {
                name: spelling(&side.id).unwrap_or(&side.id).clone(),
                speaker: number(&speakers, &side.speaker),
                group: number(&groups, side.group.as_deref().unwrap_or_default()),
            }));
            rounds.push(Batch {
                fold: round.fold.clone(),
                background,
                evaluated: evaluated.clone(),
                trials: Arc::new(RoundTrials { sides, source }),
            });
        }
        Ok(Batches {
            rounds,
            groups,
            notes,
        })
    }

    /// Each round's rule. All rounds are sampled alike, and any sampling is put in the `notes`.
    fn jackknives(&self, evaluated: &[Vec<Side>], notes: &mut Vec<String>) -> Vec<Source> {
        let rules = Vec::from_iter(evaluated.iter().map(|sides| Jackknife::new(sides)));
        let mut panels = BTreeMap::new();
        for &size in &self.enrol_sides {
            let nontargets = |rule: &Jackknife| rule.count(size, 1).nontargets;
            let all: u64 = rules.iter().map(nontargets).sum();
            let one_in = all.div_ceil(self.max_nontargets).max(1);
            panels.insert(size, one_in);
            if one_in > 1 {
                notes.push(format!(
                    "At {size} enrolment sides, about one in {one_in} of the {all} non-target trials is \
                     sampled, the same on every run; `protocol.max_nontargets = 0` takes all."
                ));
            }
        }
        let source = |rule| Source::Jackknife {
            rule,
            panels: panels.clone(),
        };
        rules.into_iter().map(source).collect()
    }
}

fn sorted_names<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    names.sorted_unstable().dedup().cloned().collect()
}

/// Without a `fold` column, speakers are sorted by group and name and dealt out in turn.
fn fold_rounds(manifest: &Manifest, folds: usize) -> Vec<Round> {
    let sides = manifest.sides.iter().map(|side| &side.identity);
    let firsts = sides.unique_by(|&side| &side.speaker);
    let in_order = firsts.sorted_by_key(|&side| (&side.group, &side.speaker));
    let speakers = in_order.map(|side| &side.speaker);
    let dealt: HashMap<&String, usize> = speakers.zip((1..=folds).cycle()).collect();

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
