//! Scoring a protocol's trials, and keeping the scores.

use std::collections::BTreeMap;
use std::sync::Arc;

use phonoprint_corpus::Attacker;
use phonoprint_extract::{Error, ErrorKind, Result, Workspace};
use phonoprint_report::Provenance;
use phonoprint_systems::{Plan, System, TrialScores, Trials};

use crate::Experiment;
use crate::batch::Block;
use crate::outcome::{Findings, Outcome, ScoreSet};
use crate::pool::{Pool, Tally};
use crate::protocol::Batches;
use crate::score_log::{Place, ScoreLog};

/// Gives the fitted system of a round, by the round's position.
pub(crate) type SystemOf<'a> = &'a dyn Fn(usize) -> Result<Arc<dyn System>>;

/// One block of a round, once it is scored.
pub(crate) struct ScoredBlock<'a> {
    pub round: usize,
    pub block: &'a Block,
    pub scores: &'a TrialScores,
}

/// The scores of all the systems of one run.
pub(crate) struct Scoring<'a> {
    experiment: &'a Experiment<'a>,
    pools: &'a [Pool],
    workspace: &'a Workspace,
    log: ScoreLog,
    score_sets: Vec<ScoreSet>,
}

impl<'a> Scoring<'a> {
    pub fn new(
        experiment: &'a Experiment,
        pools: &'a [Pool],
        workspace: &'a Workspace,
    ) -> Result<Self> {
        Ok(Self {
            experiment,
            pools,
            workspace,
            log: ScoreLog::new()?,
            score_sets: Vec::new(),
        })
    }

    /// Scores every trial, and shows each block to `observe`. Returns a tally for each pool that has
    /// metrics.
    pub fn score<'b>(
        &mut self,
        plan: &Plan,
        attacker: Option<Attacker>,
        batches: &'b Batches,
        system_of: SystemOf,
        observe: &mut dyn FnMut(&ScoredBlock),
    ) -> Result<Vec<Tally<'b>>> {
        let mut tallies = Tally::for_each(self.pools, attacker, batches)?;
        let mut places: BTreeMap<usize, Vec<Place>> = BTreeMap::new();
        each_block(batches, system_of, self.workspace, &mut |scored| {
            let ScoredBlock {
                round,
                block,
                scores,
            } = *scored;
            let log = || -> Result<()> {
                for (model, scores) in block.trials.models.iter().zip(scores) {
                    let place = self.log.append(scores)?;
                    places.entry(model.enrolment.len()).or_default().push(place);
                }
                Ok(())
            };
            let tally = || {
                for tally in &mut tallies {
                    tally.add(&batches.rounds[round].trials, &block.models, scores);
                }
            };
            observe(scored);
            rayon::join(log, tally).0
        })?;
        for &enrol_sides in self.experiment.enrol_sides() {
            self.score_sets.push(ScoreSet {
                system: plan.spec.name.clone(),
                attacker,
                enrol_sides,
                places: places.remove(&enrol_sides).unwrap_or_default(),
            });
        }
        Ok(tallies)
    }

    /// Any of the `batches` that were scored will do, since they name their trials alike.
    pub fn finish(self, findings: Findings, provenance: Provenance, batches: &Batches) -> Outcome {
        Outcome {
            findings,
            provenance,
            rounds: batches
                .rounds
                .iter()
                .map(|batch| batch.trials.clone())
                .collect(),
            is_labelled: self.experiment.protocol.is_labelled(),
            log: self.log,
            score_sets: self.score_sets,
        }
    }
}

/// Scores each block in turn and hands it to `take`. A round without trials needs no system.
pub(crate) fn each_block(
    batches: &Batches,
    system_of: SystemOf,
    workspace: &Workspace,
    take: &mut dyn FnMut(&ScoredBlock) -> Result<()>,
) -> Result<()> {
    for (round, batch) in batches.rounds.iter().enumerate() {
        if !batch.has_trials() {
            continue;
        }
        let system = system_of(round)?;
        for block in batch.blocks() {
            workspace.cancellation().check()?;
            let (block, scores) = (&block, &score(&*system, &block.trials)?);
            take(&ScoredBlock {
                round,
                block,
                scores,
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
            return Err(Error::new(ErrorKind::System, message));
        }
    }
    Ok(scores)
}
