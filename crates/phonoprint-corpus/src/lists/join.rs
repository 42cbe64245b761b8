//! Matches trials by name in linear time, without a hash table of pairs.
//!
//! Trials are grouped by model. One model at a time, an array with a slot per side then says
//! which trial, if any, has that side.

use rustc_hash::FxHashMap;

use super::trials::{Trial, TrialList};
use crate::error::Problems;
use crate::{Error, Result};

const NONE: u32 = u32::MAX;

/// The trials' positions, sorted by model and otherwise in file order.
struct ByModel<'a> {
    trials: &'a TrialList,
    starts: Vec<u32>,
    order: Vec<u32>,
}

impl<'a> ByModel<'a> {
    fn new(trials: &'a TrialList) -> Self {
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

    /// A model's trials, each with its side.
    fn of_model(&self, model: usize) -> impl Iterator<Item = (u32, usize)> {
        let trials = &self.order[self.starts[model] as usize..self.starts[model + 1] as usize];
        let side = |trial: u32| self.trials.pairs[trial as usize].1 as usize;
        trials.iter().map(move |&trial| (trial, side(trial)))
    }
}

pub(super) fn refuse_duplicates(trials: &TrialList) -> Result<()> {
    let by_model = ByModel::new(trials);
    let mut slots = vec![NONE; trials.sides.len()];
    let mut problems = Problems::default();
    for model in 0..trials.models.len() {
        let group: Vec<_> = by_model.of_model(model).collect();
        for &(trial, side) in &group {
            let first = std::mem::replace(&mut slots[side], trial);
            if first != NONE {
                problems
                    .push_with(|| repeated(trials.get(trial as usize), trials.get(first as usize)));
            }
        }
        for (_, side) in group {
            slots[side] = NONE;
        }
    }
    problems.finish()
}

fn repeated(trial: Trial<'_>, first: Trial<'_>) -> Error {
    let cause = format!("{} is also on line {}", trial.describe(), first.line);
    Error::new(cause, "keep one row for each trial").at_line(trial.line)
}

/// The label in `key` of each scored trial. A trial of the key that has no score is an error.
pub(super) fn labels_from_key(scored: &TrialList, key: &TrialList) -> Result<Vec<Option<bool>>> {
    let models = positions(&key.models, &scored.models);
    let sides = positions(&key.sides, &scored.sides);
    let (scored_by_model, key_by_model) = (ByModel::new(scored), ByModel::new(key));
    let key_labels = key.labels.as_deref().unwrap_or_default();
    let mut labels = vec![None; scored.pairs.len()];
    let mut slots = vec![NONE; scored.sides.len()];
    let mut problems = Problems::default();
    for (key_model, model) in models.into_iter().enumerate() {
        let group = model.map_or(Vec::new(), |at| scored_by_model.of_model(at).collect());
        for &(trial, side) in &group {
            slots[side] = trial;
        }
        for (key_trial, key_side) in key_by_model.of_model(key_model) {
            match sides[key_side].map_or(NONE, |side| slots[side]) {
                NONE => problems.push_with(|| unscored(scored, key.get(key_trial as usize))),
                trial => labels[trial as usize] = key_labels.get(key_trial as usize).copied(),
            }
        }
        for (_, side) in group {
            slots[side] = NONE;
        }
    }
    problems.finish().map(|()| labels)
}

/// Where each of `names` is in `among`.
fn positions(names: &[String], among: &[String]) -> Vec<Option<usize>> {
    let index: FxHashMap<_, _> = among.iter().zip(0..).collect();
    names.iter().map(|name| index.get(name).copied()).collect()
}

fn unscored(scored: &TrialList, trial: Trial<'_>) -> Error {
    let knows = |names: &[String], name| names.iter().any(|known| known == name);
    let remedy = if !knows(&scored.models, trial.model)
        && knows(&scored.models, trial.side)
        && knows(&scored.sides, trial.model)
    {
        "the two files seem to give model and side in opposite orders, so swap them in one"
    } else {
        "score it, or delete it from the key; names must match exactly"
    };
    Error::new(format!("{} has no score", trial.describe()), remedy).at_line(trial.line)
}
