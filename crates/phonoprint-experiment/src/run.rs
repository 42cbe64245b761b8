//! Fitting and scoring every system on every round.

use std::collections::BTreeMap;

use phonoprint_extract::{Error, ErrorKind, Result, Task, Workspace};
use phonoprint_report::Report;
use phonoprint_systems::{Context, Plan, System, TrialScores, Trials};

use crate::Experiment;
use crate::outcome::{Outcome, ScoreSet};
use crate::pool::{Pool, Tally};
use crate::protocol::Batches;
use crate::provenance::provenance;
use crate::score_log::{Place, ScoreLog};

/// What the systems of one run share.
struct Run<'a> {
    batches: &'a Batches,
    pools: &'a [Pool],
    context: Context,
    workspace: &'a Workspace,
    task: Task<'a>,
    report: Report,
    log: ScoreLog,
}

impl Experiment<'_> {
    /// Runs every system. Nothing is written but the workspace's cache and temporary files.
    pub fn run(&self, workspace: &Workspace) -> Result<Outcome> {
        self.check_protocol()?;
        let extracted = self.extract(&self.needs(), workspace)?;
        let batches = self.protocol.batches(&extracted.sides)?;
        let pools = Pool::all(&batches, &self.protocol);
        let mut run = Run {
            batches: &batches,
            pools: &pools,
            context: Context::new(self.enrol_sides(), workspace.cancellation()),
            workspace,
            task: workspace.start("scoring", self.plans.len() * batches.rounds.len())?,
            report: Report::new(self.config.protocol.costs)
                .with_curves(self.config.report.curves.clone().unwrap_or_default()),
            log: ScoreLog::new()?,
        };
        let mut score_sets = Vec::new();
        for plan in &self.plans {
            let name = &plan.spec.name;
            let _span = tracing::info_span!("system", name).entered();
            let mut places = run.evaluate(plan).map_err(|error| error.in_system(name))?;
            score_sets.extend(self.enrol_sides().iter().map(|&enrol_sides| ScoreSet {
                system: name.clone(),
                enrol_sides,
                places: places.remove(&enrol_sides).unwrap_or_default(),
            }));
        }
        let mut provenance = provenance(self, &extracted, &batches);
        provenance
            .notes
            .extend(pools.iter().filter_map(Pool::caveat));
        Ok(Outcome {
            report: run.report,
            provenance,
            rounds: batches
                .rounds
                .iter()
                .map(|batch| batch.trials.clone())
                .collect(),
            is_labelled: self.protocol.is_labelled(),
            log: run.log,
            score_sets,
        })
    }
}

impl Run<'_> {
    /// Adds a system's results to the report. Returns where its models' scores are, by their size.
    fn evaluate(&mut self, plan: &Plan) -> Result<BTreeMap<usize, Vec<Place>>> {
        let measured = self.pools.iter().filter(|pool| pool.has_metrics());
        let tallies = measured.map(|&pool| Tally::new(pool, &self.batches.groups));
        let mut tallies: Vec<Tally> = tallies.collect::<Result<_>>()?;
        let mut places: BTreeMap<usize, Vec<Place>> = BTreeMap::new();
        for batch in &self.batches.rounds {
            let mut blocks = batch.blocks().peekable();
            if blocks.peek().is_some() {
                let fit = || plan.recipe.fit(&batch.background, &self.context);
                let system = tracing::debug_span!("fit").in_scope(fit)?;
                for block in blocks {
                    self.workspace.cancellation().check()?;
                    let scores = score(&*system, &block.trials)?;
                    let log = || -> Result<()> {
                        for (model, scores) in block.trials.models.iter().zip(&scores) {
                            let place = self.log.append(scores)?;
                            places.entry(model.enrolment.len()).or_default().push(place);
                        }
                        Ok(())
                    };
                    let tally = || {
                        for tally in &mut tallies {
                            tally.add(&batch.trials, &block.models, &scores);
                        }
                    };
                    rayon::join(log, tally).0?;
                }
            }
            self.task.advance(1)?;
        }
        let _span = tracing::debug_span!("measure").entered();
        for tally in tallies {
            tally.measure(plan, &mut self.report)?;
        }
        Ok(places)
    }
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
