//! Scoring a protocol's trials, and keeping the scores.

use std::collections::BTreeMap;

use phonoprint_corpus::Attacker;
use phonoprint_extract::{Error, Result, Workspace};
use phonoprint_report::Provenance;
use phonoprint_systems::{System, TrialScores, Trials};

use crate::Experiment;
use crate::batch::{Block, ScoredBlock};
use crate::fitting::Fitting;
use crate::outcome::{Findings, Outcome, ScoreSet};
use crate::pool::{Pool, Tally};
use crate::protocol::Batches;
use crate::score_log::{Place, ScoreLog};

/// Scores the systems of one run or audit, and keeps their scores.
pub(crate) struct Scoring<'a> {
    experiment: &'a Experiment<'a>,
    pub workspace: &'a Workspace,
    /// Those that have metrics.
    pub pools: Vec<Pool>,
    log: ScoreLog,
    score_sets: Vec<ScoreSet>,
}

impl<'a> Scoring<'a> {
    pub fn new(
        experiment: &'a Experiment,
        pools: &[Pool],
        workspace: &'a Workspace,
    ) -> Result<Self> {
        Ok(Self {
            experiment,
            workspace,
            pools: pools.iter().copied().filter(Pool::has_metrics).collect(),
            log: ScoreLog::new()?,
            score_sets: Vec::new(),
        })
    }

    /// An empty tally for each pool.
    pub fn tallies<'b>(&self, batches: &'b Batches) -> Result<Vec<Tally<'b>>> {
        let empty = |&pool| Tally::new(pool, &batches.groups);
        self.pools.iter().map(empty).collect()
    }

    /// Scores every trial, keeps the scores as the system's, and shows each block to `observe`. Returns
    /// the tally of each pool.
    pub fn keep<'b>(
        &mut self,
        fitting: &Fitting,
        attacker: Option<Attacker>,
        batches: &'b Batches,
        mut observe: impl FnMut(&ScoredBlock) + Send,
    ) -> Result<Vec<Tally<'b>>> {
        let mut tallies = self.tallies(batches)?;
        let mut places: BTreeMap<usize, Vec<Place>> = BTreeMap::new();
        each_block(fitting, batches, self.workspace, |block| {
            let log = || {
                for (own, scores) in block.models.iter().zip(&block.scores) {
                    let of_size = places.entry(own.model.enrolment.len()).or_default();
                    of_size.push(self.log.append(scores)?);
                }
                Ok(())
            };
            let count = || {
                tallies.iter_mut().for_each(|tally| tally.add(block));
                observe(block);
            };
            rayon::join(log, count).0
        })?;
        for &enrol_sides in self.experiment.enrol_sides() {
            self.score_sets.push(ScoreSet {
                system: fitting.plan.spec.name.clone(),
                attacker,
                enrol_sides,
                places: places.remove(&enrol_sides).unwrap_or_default(),
            });
        }
        Ok(tallies)
    }

    /// Any of the `batches` that were scored will do, since they name their trials alike.
    pub fn finish(self, findings: Findings, provenance: Provenance, batches: &Batches) -> Outcome {
        let rounds = batches.rounds.iter().map(|batch| batch.trials.clone());
        Outcome {
            findings,
            provenance,
            rounds: rounds.collect(),
            is_labelled: self.experiment.protocol.is_labelled(),
            log: self.log,
            score_sets: self.score_sets,
        }
    }
}

/// Scores each block in turn and hands it to `take`. A round without trials needs no system.
pub(crate) fn each_block(
    fitting: &Fitting,
    batches: &Batches,
    workspace: &Workspace,
    mut take: impl FnMut(&ScoredBlock) -> Result<()>,
) -> Result<()> {
    for (round, batch) in batches.with_trials() {
        let system = fitting.system(batches, round)?;
        for Block { models, trials } in batch.blocks() {
            workspace.cancellation().check()?;
            take(&ScoredBlock {
                round,
                sides: &batch.trials.sides,
                fold: batch.fold.as_deref(),
                system: &system,
                models,
                scores: score(&*system, &trials)?,
            })?;
        }
    }
    Ok(())
}

fn score(system: &dyn System, trials: &Trials) -> Result<TrialScores> {
    let scores = tracing::debug_span!("score").in_scope(|| system.score(trials))?;
    for (model, scores) in trials.models.iter().zip(&scores) {
        if !scores.iter().all(|score| score.is_finite()) {
            let name = &model.name;
            let message =
                format!("model {name:?} has a score that is no number; check its settings");
            return Err(Error::system(message));
        }
    }
    Ok(scores)
}
