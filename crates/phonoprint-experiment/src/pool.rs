//! The trials of one result, pooled over all rounds.

use std::collections::{BTreeSet, HashMap};

use phonoprint_extract::{Error, ErrorKind, Result};
use phonoprint_report::{Groups, Report, ScoredTrials};
use phonoprint_systems::{Plan, TrialScores};

use crate::batch::Batch;
use crate::protocol::Protocol;

/// Listed models of more sizes than this are only measured all together.
const MAX_SIZES_MEASURED: usize = 8;

/// It holds names and numbers only, so it outlives the sides' features.
#[derive(Default)]
pub(crate) struct Pool {
    /// `None` for all the sizes of a trial list together.
    pub enrol_sides: Option<usize>,
    pub models: Vec<PooledModel>,
    /// For each round, its sides' names as score files spell them.
    pub side_names: Vec<Vec<String>>,
    /// For each trial, whether it is a target, if there is a key.
    pub labels: Option<Vec<bool>>,
    /// For each trial, the numbers of the model's speaker and of the test's.
    speakers: Vec<(u32, u32)>,
    /// For each trial, the position of the model's group in `group_names`.
    groups: Vec<u32>,
    group_names: Vec<String>,
    is_only_scored: bool,
}

pub(crate) struct PooledModel {
    pub name: String,
    pub round: usize,
    /// Its position among its round's models.
    index: usize,
    /// Positions in its round's `side_names`.
    pub tests: Vec<u32>,
}

impl Pool {
    /// A pool for each enrolment size, and one for all together if a trial list has several.
    pub fn all(batches: &[Batch], protocol: &Protocol) -> Vec<Self> {
        let sizes = &protocol.enrol_sides;
        let of_size = |&size| Self::new(batches, Some(size), protocol);
        let mut pools: Vec<Self> = sizes.iter().map(of_size).collect();
        if protocol.lists.is_some() && sizes.len() > 1 {
            for pool in &mut pools {
                pool.is_only_scored = sizes.len() > MAX_SIZES_MEASURED;
            }
            pools.push(Self::new(batches, None, protocol));
        }
        pools
    }

    fn new(batches: &[Batch], enrol_sides: Option<usize>, protocol: &Protocol) -> Self {
        let sides = || batches.iter().flat_map(|batch| &batch.trials.sides);
        let speakers: BTreeSet<&String> = sides().map(|side| &side.speaker).collect();
        let speaker_numbers: HashMap<&String, u32> = speakers.into_iter().zip(0..).collect();
        let groups: BTreeSet<String> = sides().filter_map(|side| side.group.clone()).collect();
        let spelled = |id: &String| {
            let listed = protocol
                .lists
                .as_ref()
                .and_then(|lists| lists.spellings.get(id));
            listed.unwrap_or(id).clone()
        };
        let mut pool = Self {
            enrol_sides,
            labels: batches[0].labels.as_ref().map(|_| Vec::new()),
            group_names: groups.into_iter().collect(),
            ..Self::default()
        };
        for (round, Batch { trials, labels, .. }) in batches.iter().enumerate() {
            pool.side_names
                .push(trials.sides.iter().map(|side| spelled(&side.id)).collect());
            let numbers = trials
                .sides
                .iter()
                .map(|side| speaker_numbers[&side.speaker]);
            let speaker_of: Vec<u32> = numbers.collect();
            for (index, model) in trials.models.iter().enumerate() {
                if enrol_sides.is_some_and(|size| size != model.enrolment.len()) {
                    continue;
                }
                pool.models.push(PooledModel {
                    name: model.name.clone(),
                    round,
                    index,
                    tests: model.tests.iter().map(|&test| test as u32).collect(),
                });
                if let (Some(pooled), Some(labels)) = (&mut pool.labels, labels) {
                    pooled.extend(&labels[index]);
                }
                let speaker = speaker_of[model.enrolment[0]];
                pool.speakers
                    .extend(model.tests.iter().map(|&test| (speaker, speaker_of[test])));
                let group = trials.first_side(model).group.as_ref();
                let position = pool.group_names.iter().position(|name| Some(name) == group);
                pool.groups
                    .resize(pool.speakers.len(), position.unwrap_or(0) as u32);
            }
        }
        pool
    }

    /// The scores of its trials, out of a system's scores for each round.
    pub fn gather(&self, by_round: &[TrialScores]) -> Vec<f64> {
        let by_model = self
            .models
            .iter()
            .map(|model| &by_round[model.round][model.index]);
        by_model.flatten().copied().collect()
    }

    /// Why there are no metrics, if there are labels of one class only.
    pub fn caveat(&self) -> Option<String> {
        let labels = self.labels.as_ref()?;
        let targets = labels.iter().filter(|&&label| label).count();
        let nontargets = labels.len() - targets;
        let which = match self.enrol_sides {
            _ if targets > 0 && nontargets > 0 => return None,
            Some(size) => format!("The trials with {size} enrolment sides"),
            None => "The trials".into(),
        };
        Some(format!(
            "{which} hold {targets} targets and {nontargets} non-targets, so they have no metrics \
             of their own."
        ))
    }

    /// Adds a system's result to the report, if the trials have both labels.
    pub fn measure(&self, plan: &Plan, scores: &[f64], report: &mut Report) -> Result<()> {
        let Some(labels) = &self.labels else {
            return Ok(());
        };
        if self.is_only_scored || self.caveat().is_some() {
            return Ok(());
        }
        // Intervals need to know who speaks, which a manifest that contradicts the key does not.
        let mut pairs = self.speakers.iter().zip(labels);
        let knows_speakers = pairs.all(|((model, test), &label)| (model == test) == label);
        let trials = ScoredTrials {
            model: Some(plan.spec.model.name()),
            recipe: plan.spec.recipe.map(|recipe| recipe.as_str()),
            enrol_sides: self.enrol_sides,
            speakers: knows_speakers.then_some(&self.speakers),
            groups: (!self.group_names.is_empty()).then_some(Groups {
                names: &self.group_names,
                of_trial: &self.groups,
            }),
            calibrated: plan.gives_ratios(),
            ..ScoredTrials::new(&plan.spec.name, scores, labels)
        };
        let added = report.add(&trials).map(drop);
        added.map_err(|error| Error::new(ErrorKind::System, error))
    }
}
