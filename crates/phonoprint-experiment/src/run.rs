//! Fitting and scoring every system on every round.

use phonoprint_extract::{Error, ErrorKind, Result, Workspace};
use phonoprint_report::Report;
use phonoprint_systems::{Context, Plan, TrialScores};

use crate::Experiment;
use crate::batch::Batch;
use crate::outcome::{Outcome, ScoreSet};
use crate::pool::Pool;
use crate::provenance::provenance;

impl Experiment<'_> {
    /// Runs every system. Nothing is written but the workspace's cache.
    pub fn run(&self, workspace: &Workspace) -> Result<Outcome> {
        self.check_protocol()?;
        let extracted = self.extract(&self.needs(), workspace)?;
        let batches = self.protocol.batches(&extracted.sides)?;
        let pools = Pool::all(&batches, &self.protocol);
        let context = Context::new(self.enrol_sides(), workspace.cancellation());
        let task = workspace.start("scoring", self.plans.len() * batches.len())?;

        let mut report = Report::new(self.config.protocol.costs);
        let mut score_sets = Vec::new();
        for plan in &self.plans {
            let name = &plan.spec.name;
            let _span = tracing::info_span!("system", name).entered();
            let mut by_round = Vec::new();
            for batch in &batches {
                by_round.push(score(plan, batch, &context).map_err(|error| error.in_system(name))?);
                task.advance(1)?;
            }
            for (position, pool) in pools.iter().enumerate() {
                let scores = pool.gather(&by_round);
                let measured = pool.measure(plan, &scores, &mut report);
                measured.map_err(|error| error.in_system(name))?;
                score_sets.extend(pool.enrol_sides.map(|enrol_sides| ScoreSet {
                    system: name.clone(),
                    enrol_sides,
                    pool: position,
                    scores,
                }));
            }
        }
        let mut provenance = provenance(self, &extracted, &batches);
        provenance
            .notes
            .extend(pools.iter().filter_map(Pool::caveat));
        Ok(Outcome {
            report,
            provenance,
            pools,
            score_sets,
        })
    }
}

fn score(plan: &Plan, batch: &Batch, context: &Context) -> Result<TrialScores> {
    if batch.trials.models.is_empty() {
        return Ok(TrialScores::new());
    }
    let system =
        tracing::debug_span!("fit").in_scope(|| plan.recipe.fit(&batch.background, context))?;
    let scores = tracing::debug_span!("score").in_scope(|| system.score(&batch.trials))?;
    for (model, scores) in batch.trials.models.iter().zip(&scores) {
        if !scores.iter().all(|score| score.is_finite()) {
            let name = &model.name;
            let message =
                format!("model {name:?} has a score that is no number; check its settings");
            return Err(Error::new(ErrorKind::System, message));
        }
    }
    Ok(scores)
}
