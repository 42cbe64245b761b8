//! Fitting and scoring every system on every round.

use std::path::Path;

use phonoprint_extract::Workspace;
use phonoprint_report::Report;
use phonoprint_systems::{Context, Plan, Scores};

use crate::results::Pool;
use crate::rounds::Batch;
use crate::{Error, Experiment, Output, Result};

const CONFIG_FILE: &str = "config.toml";

/// What a run shows on the terminal.
pub struct Outcome {
    /// The metrics of every result that has labels.
    pub report: Report,
    /// Caveats, as whole sentences.
    pub notes: Vec<String>,
}

impl Experiment {
    /// Runs every system and writes the results into `folder`, all together at the end.
    pub fn run(&self, folder: &Path, workspace: &Workspace) -> Result<Outcome> {
        self.check_output(folder)?;
        self.check_protocol()?;
        let extracted = self.extract(&self.design.used(), &self.config.needs(), workspace)?;
        let batches = self.batches(&extracted.sides)?;
        let contexts: Vec<Context> = batches
            .iter()
            .map(|_| Context::new(self.enrol_sides()))
            .collect();
        let pools = Pool::all(&batches, self.enrol_sides(), self.design.lists.as_ref());

        let mut report = Report::new(self.config.protocol.costs);
        let advance = workspace
            .progress
            .start("scoring", self.config.systems.len() * batches.len());
        let mut all_scores: Vec<Vec<Scores>> = Vec::new();
        for plan in &self.config.systems {
            let _span = tracing::info_span!("system", name = plan.name).entered();
            let score = |(batch, context)| score(plan, batch, context).inspect(|_| advance(1));
            let scores: Vec<Scores> = batches
                .iter()
                .zip(&contexts)
                .map(score)
                .collect::<Result<_>>()?;
            pools
                .iter()
                .try_for_each(|pool| pool.measure(plan, &scores, &mut report))?;
            all_scores.push(scores);
        }
        drop(advance);

        let mut output = Output::new(folder);
        for (plan, scores) in self.config.systems.iter().zip(&all_scores) {
            for pool in &pools {
                let Some(size) = pool.enrol_sides else {
                    continue;
                };
                output.add(score_file(plan, size), move |out| pool.write(scores, out));
            }
        }
        let mut provenance = self.provenance(&extracted, &batches);
        provenance
            .notes
            .extend(pools.iter().filter_map(Pool::caveat));
        output.add_files(report.files(&provenance));
        output.add_bytes(CONFIG_FILE, self.config.filled.clone());
        output.publish()?;
        Ok(Outcome {
            report,
            notes: provenance.notes,
        })
    }

    /// The quick checks: that the results can be written, there are trials, and no file is missing.
    pub fn check_before_run(&self, folder: &Path) -> Result<()> {
        self.check_output(folder)?;
        self.check_protocol()?;
        self.locate(&self.design.used(), &self.config.needs())
            .map(drop)
    }

    fn check_output(&self, folder: &Path) -> Result<()> {
        let score_files = self.config.systems.iter().flat_map(|plan| {
            self.enrol_sides()
                .iter()
                .map(|&size| score_file(plan, size))
        });
        let names: Vec<String> = ["metrics.json", "report.html", "det.svg", CONFIG_FILE]
            .map(String::from)
            .into_iter()
            .chain(score_files)
            .collect();
        Output::check(folder, &names)
    }

    pub(crate) fn batches(&self, sides: &[Option<phonoprint_extract::Side>]) -> Result<Vec<Batch>> {
        self.rounds()
            .iter()
            .map(|round| self.design.batch(round, sides))
            .collect()
    }
}

fn score_file(plan: &Plan, size: usize) -> String {
    format!("scores/{}.{size}.tsv", plan.name)
}

fn score(plan: &Plan, batch: &Batch, context: &Context) -> Result<Scores> {
    if batch.trials.models.is_empty() {
        return Ok(Scores::new());
    }
    let system =
        tracing::debug_span!("fit").in_scope(|| plan.recipe.fit(&batch.background, context));
    let scores = tracing::debug_span!("score")
        .in_scope(|| system?.score(&batch.trials))
        .map_err(Error::in_system(&plan.name))?;
    match batch
        .trials
        .models
        .iter()
        .zip(&scores)
        .find(|(_, scores)| !scores.iter().all(|score| score.is_finite()))
    {
        Some((model, _)) => Err(Error::in_system(&plan.name)(format!(
            "model {:?} has a score that is no number; check its settings",
            model.name
        ))),
        None => Ok(scores),
    }
}
