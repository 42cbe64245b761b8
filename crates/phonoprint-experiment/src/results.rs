//! Pooling the rounds' scores by enrolment size.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use phonoprint_corpus::ScoreWriter;
use phonoprint_report::{Groups, Report, Trials};
use phonoprint_systems::{Plan, Scores};

use crate::lists::Lists;
use crate::rounds::Batch;
use crate::{Error, Result};

/// Listed models of more sizes than this are only measured all together.
const MAX_SIZES_MEASURED: usize = 8;

/// The trials of one result, over all rounds.
pub(crate) struct Pool<'a> {
    /// `None` for all the sizes of a trial list together.
    pub enrol_sides: Option<usize>,
    batches: &'a [Batch],
    lists: Option<&'a Lists>,
    /// As (round, model).
    models: Vec<(usize, usize)>,
    /// These have an entry for each trial; `labels` only if there is a key.
    labels: Vec<bool>,
    speakers: Vec<(u32, u32)>,
    groups: Vec<u32>,
    group_names: Vec<String>,
    is_measured: bool,
}

impl<'a> Pool<'a> {
    pub fn all(batches: &'a [Batch], sizes: &[usize], lists: Option<&'a Lists>) -> Vec<Self> {
        let is_mixed_list = lists.is_some() && sizes.len() > 1;
        let mut pools: Vec<Self> = sizes
            .iter()
            .map(|&size| Self::new(batches, Some(size), lists))
            .collect();
        if is_mixed_list {
            pools
                .iter_mut()
                .for_each(|pool| pool.is_measured &= sizes.len() <= MAX_SIZES_MEASURED);
            pools.push(Self::new(batches, None, lists));
        }
        pools
    }

    fn new(batches: &'a [Batch], enrol_sides: Option<usize>, lists: Option<&'a Lists>) -> Self {
        let sides = || batches.iter().flat_map(|batch| &batch.trials.sides);
        let speaker_ids: HashMap<&str, u32> = sides()
            .map(|side| &*side.speaker)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .zip(0..)
            .collect();
        let group_names = Vec::from_iter(
            sides()
                .filter_map(|side| side.group.clone())
                .collect::<BTreeSet<_>>(),
        );
        let (mut models, mut labels, mut speakers, mut groups) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (round, batch) in batches.iter().enumerate() {
            let ids: Vec<u32> = batch
                .trials
                .sides
                .iter()
                .map(|side| speaker_ids[&*side.speaker])
                .collect();
            for (index, model) in batch.trials.models.iter().enumerate() {
                if enrol_sides.is_some_and(|size| size != model.enrolment.len()) {
                    continue;
                }
                let first = model.enrolment[0];
                let group = group_names
                    .iter()
                    .position(|name| Some(name) == batch.trials.sides[first].group.as_ref());
                models.push((round, index));
                labels.extend(batch.labels.iter().flat_map(|labels| &labels[index]));
                speakers.extend(model.tests.iter().map(|&test| (ids[first], ids[test])));
                groups.resize(speakers.len(), group.unwrap_or(0) as u32);
            }
        }
        let is_measured = labels.contains(&true) && labels.contains(&false);
        Self {
            enrol_sides,
            batches,
            lists,
            models,
            labels,
            speakers,
            groups,
            group_names,
            is_measured,
        }
    }

    /// The numbers of target and non-target trials.
    pub fn classes(&self) -> (usize, usize) {
        let targets = self.labels.iter().filter(|&&label| label).count();
        (targets, self.labels.len() - targets)
    }

    /// Why there are no metrics, if there are labels of one class only.
    pub fn caveat(&self) -> Option<String> {
        let (targets, nontargets) = self.classes();
        let which = self.enrol_sides.map_or("The trials".into(), |size| {
            format!("The trials with {size} enrolment sides")
        });
        let is_labelled = self.batches.iter().all(|batch| batch.labels.is_some());
        (is_labelled && targets.min(nontargets) == 0).then(|| format!("{which} hold {targets} targets and {nontargets} non-targets, so they have no metrics of their own."))
    }

    /// Adds a system's result to the report, if the trials have both labels. `scores` is by round.
    pub fn measure(&self, plan: &Plan, scores: &[Scores], report: &mut Report) -> Result<()> {
        if !self.is_measured {
            return Ok(());
        }
        let scores: Vec<f64> = self
            .models
            .iter()
            .flat_map(|&(round, model)| &scores[round][model])
            .copied()
            .collect();
        // Intervals need to know who speaks, which a manifest that contradicts the key does not.
        let knows_speakers = self
            .speakers
            .iter()
            .zip(&self.labels)
            .all(|((model, test), &label)| (model == test) == label);
        let trials = Trials {
            enrol_sides: self.enrol_sides,
            speakers: knows_speakers.then_some(&self.speakers),
            groups: (!self.group_names.is_empty()).then_some(Groups {
                names: &self.group_names,
                of_trial: &self.groups,
            }),
            calibrated: plan.recipe.is_calibrated(),
            ..Trials::new(&plan.name, &scores, &self.labels)
        };
        report
            .add(&trials)
            .map(drop)
            .map_err(Error::in_system(&plan.name))
    }

    /// Writes a system's score file.
    pub fn write(&self, scores: &[Scores], out: &mut dyn Write) -> io::Result<()> {
        let mut labels = self.labels.iter().copied();
        let mut writer = ScoreWriter::new(out, !self.labels.is_empty())?;
        for &(round, index) in &self.models {
            let trials = &self.batches[round].trials;
            let model = &trials.models[index];
            for (&test, &score) in model.tests.iter().zip(&scores[round][index]) {
                let id = &trials.sides[test].id;
                writer.write(
                    &model.name,
                    self.lists
                        .and_then(|lists| lists.spellings.get(id))
                        .unwrap_or(id),
                    score,
                    labels.next(),
                )?;
            }
        }
        Ok(())
    }
}
