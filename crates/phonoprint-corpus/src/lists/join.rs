//! Matches trials by name in linear time, without a hash table of pairs.
//!
//! Trials are grouped by model. One model at a time, an array with a slot per side then says
//! which trial, if any, has that side.

use rustc_hash::FxHashMap;

use super::TrialList;
use crate::error::Problems;
use crate::{Error, Result};

const NONE: u32 = u32::MAX;

/// The trials' positions, sorted by model and otherwise in file order.
pub(super) struct ByModel<'a> {
    trials: &'a TrialList,
    starts: Vec<u32>,
    order: Vec<u32>,
}

impl<'a> ByModel<'a> {
    pub fn new(trials: &'a TrialList) -> Self {
        let mut starts = vec![0; trials.models.len() + 1];
        for (model, _) in &trials.pairs {
            starts[*model as usize + 1] += 1;
        }
        for model in 1..starts.len() {
            starts[model] += starts[model - 1];
        }
        let mut next = starts.clone();
        let mut order = vec![0; trials.pairs.len()];
        for (trial, (model, _)) in (0..).zip(&trials.pairs) {
            order[next[*model as usize] as usize] = trial;
            next[*model as usize] += 1;
        }
        Self {
            trials,
            starts,
            order,
        }
    }

    /// Replaces `group` with a model's trials, each with its side.
    fn gather(&self, model: usize, group: &mut Vec<(u32, usize)>) {
        let trials = &self.order[self.starts[model] as usize..self.starts[model + 1] as usize];
        group.clear();
        group.extend(
            trials
                .iter()
                .map(|&trial| (trial, self.trials.pairs[trial as usize].1 as usize)),
        );
    }

    pub fn refuse_duplicates(&self) -> Result<()> {
        let mut slots = vec![NONE; self.trials.sides.len()];
        let (mut problems, mut group) = (Problems::default(), Vec::new());
        for model in 0..self.trials.models.len() {
            self.gather(model, &mut group);
            for &(trial, side) in &group {
                match std::mem::replace(&mut slots[side], trial) {
                    NONE => {}
                    first => problems.push_with(|| {
                        let cause = format!(
                            "{} is also on line {}",
                            self.trials.describe(trial as usize),
                            self.trials.get(first as usize).line
                        );
                        Error::new(cause, "keep one row for each trial")
                            .at_line(self.trials.get(trial as usize).line)
                    }),
                }
            }
            group.iter().for_each(|&(_, side)| slots[side] = NONE);
        }
        problems.finish()
    }
}

/// The label in `key` of each scored trial. A trial of the key that has no score is an error.
pub(super) fn labels_from_key(scored: &TrialList, key: &TrialList) -> Result<Vec<Option<bool>>> {
    let (models, sides) = (
        positions(&key.models, &scored.models),
        positions(&key.sides, &scored.sides),
    );
    let (scored_by_model, key_by_model) = (ByModel::new(scored), ByModel::new(key));
    let mut labels = vec![None; scored.pairs.len()];
    let mut slots = vec![NONE; scored.sides.len()];
    let (mut problems, mut scored_group, mut key_group) =
        (Problems::default(), Vec::new(), Vec::new());
    for (key_model, model) in models.into_iter().enumerate() {
        scored_group.clear();
        if let Some(model) = model {
            scored_by_model.gather(model, &mut scored_group);
        }
        scored_group
            .iter()
            .for_each(|&(trial, side)| slots[side] = trial);
        key_by_model.gather(key_model, &mut key_group);
        for &(key_trial, key_side) in &key_group {
            let key_trial = key_trial as usize;
            match sides[key_side].map_or(NONE, |side| slots[side]) {
                NONE => problems.push_with(|| unscored(scored, key, key_trial)),
                trial => {
                    labels[trial as usize] = key.labels.as_ref().map(|labels| labels[key_trial])
                }
            }
        }
        scored_group
            .iter()
            .for_each(|&(_, side)| slots[side] = NONE);
    }
    problems.finish().map(|()| labels)
}

/// Where each of `names` is in `among`.
fn positions(names: &[String], among: &[String]) -> Vec<Option<usize>> {
    let index: FxHashMap<_, _> = among.iter().zip(0..).collect();
    names.iter().map(|name| index.get(name).copied()).collect()
}

fn unscored(scored: &TrialList, key: &TrialList, index: usize) -> Error {
    let trial = key.get(index);
    let knows = |names: &[String], name| names.iter().any(|known| known == name);
    let remedy = if !knows(&scored.models, trial.model)
        && knows(&scored.models, trial.side)
        && knows(&scored.sides, trial.model)
    {
        "the two files seem to give model and side in opposite orders, so swap them in one"
    } else {
        "score it, or delete it from the key; names must match exactly"
    };
    Error::new(format!("{} has no score", key.describe(index)), remedy).at_line(trial.line)
}
