//! The protocol as rounds, each a background and the trials that are scored on it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use phonoprint_config::TrialSource;
use phonoprint_corpus::Manifest;
use phonoprint_extract::{Error, ErrorKind, Result, Side};
use phonoprint_systems::{Jackknife, TrialCount};

use crate::batch::{Batch, Round, present};
use crate::lists::Lists;
use crate::round_trials::{Numbering, RoundTrials, Source};

pub(crate) struct Protocol {
    pub rounds: Vec<Round>,
    /// Ascending.
    pub enrol_sides: Vec<usize>,
    /// Absent for the jackknife.
    pub lists: Option<Lists>,
    max_nontargets: Option<u64>,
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
                max_nontargets: *max_nontargets,
            }),
            TrialSource::Lists(files) => {
                let lists = Lists::read(manifest, files)?;
                Ok(Self {
                    rounds: vec![lists.round(manifest, files.background.as_deref())?],
                    enrol_sides: lists.enrol_sides(),
                    lists: Some(lists),
                    max_nontargets: None,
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
        let mut used = [&first.background[..], &first.evaluated].concat();
        used.sort_unstable();
        used
    }

    /// Every round over `sides`, which has an entry for each side of the manifest. Those that are
    /// `None` are left out, and so is a listed model with such a side.
    pub fn batches(&self, sides: &[Option<Side>]) -> Result<Batches> {
        let evaluated = Vec::from_iter(
            self.rounds
                .iter()
                .map(|round| present(sides, &round.evaluated)),
        );
        let (sources, notes) = match &self.lists {
            Some(lists) => (
                vec![Source::Listed(lists.models(&self.rounds[0], sides))],
                Vec::new(),
            ),
            None => self.jackknives(&evaluated),
        };
        let numbering = Numbering::new(evaluated.iter().flatten());
        let numbered = |side: &Side| {
            let spelling = self
                .lists
                .as_ref()
                .and_then(|lists| lists.spellings.get(&side.id));
            numbering.side(side, spelling.unwrap_or(&side.id))
        };
        let mut rounds = Vec::new();
        for ((round, evaluated), source) in self.rounds.iter().zip(&evaluated).zip(sources) {
            let background = present(sides, &round.background);
            if background.is_empty() {
                let problem = "there are no background sides; the jackknife needs speakers in two \
                               folds or more, and a trial list needs speakers who are in no trial";
                return Err(Error::new(ErrorKind::Config, problem));
            }
            let sides = evaluated.iter().map(numbered).collect();
            rounds.push(Batch {
                background,
                evaluated: evaluated.clone(),
                trials: Arc::new(RoundTrials { sides, source }),
            });
        }
        let groups = numbering.groups.iter().map(|&name| name.into()).collect();
        Ok(Batches {
            rounds,
            groups,
            notes,
        })
    }

    /// Each round's rule, and what must be said of the sampling. All rounds are sampled alike.
    fn jackknives(&self, evaluated: &[Vec<Side>]) -> (Vec<Source>, Vec<String>) {
        let rules = Vec::from_iter(evaluated.iter().map(|sides| Jackknife::new(sides)));
        let (mut panels, mut notes) = (BTreeMap::new(), Vec::new());
        for &size in &self.enrol_sides {
            let all: u64 = rules
                .iter()
                .map(|rule| rule.count(size, 1).nontargets)
                .sum();
            let one_in = self
                .max_nontargets
                .map_or(1, |most| all.div_ceil(most).max(1));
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
        (rules.into_iter().map(source).collect(), notes)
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
