//! What can be found wrong before the long work starts.

use phonoprint_extract::Workspace;
use phonoprint_systems::{Context, Plan, Trials};

use crate::results::Pool;
use crate::rounds::Batch;
use crate::{Error, Experiment, Result};

impl Experiment {
    /// Checks the protocol, finds the recognisers and reads every file, without decoding, counting or
    /// fitting. Returns a summary.
    pub fn check(&self, workspace: &Workspace) -> Result<String> {
        let trials = self.check_protocol()?;
        let (used, needs) = (self.design.used(), self.config.needs());
        let skipped = self
            .extractor(&needs, workspace)
            .check(&self.locate(&used, &needs)?)?;
        let (sides, streams, systems) =
            (used.len(), needs.streams().len(), self.config.systems.len());
        let mut summary = format!(
            "ok: {sides} sides, {streams} streams, {systems} systems, {trials} trials for each system\n"
        );
        summary.extend(
            skipped
                .iter()
                .map(|reason| format!("would be left out: {reason}\n")),
        );
        Ok(summary)
    }

    /// Checks that every result has trials and that outside scores are complete. Returns the number of trials.
    pub(crate) fn check_protocol(&self) -> Result<usize> {
        let batches = self.batches(&self.bare_sides())?;
        if self.design.lists.is_none() {
            for pool in Pool::all(&batches, self.enrol_sides(), None) {
                let size = pool.enrol_sides.unwrap_or(0);
                let remedy = match pool.classes() {
                    (0, _) => format!("target trials; a speaker needs more than {size} sides, in two sessions or more, so lower `protocol.enrol_sides`"),
                    (_, 0) => "non-target trials; a fold needs two speakers of one group, so use fewer folds or groups".into(),
                    _ => continue,
                };
                return Err(Error::Invalid(format!(
                    "{}: at {size} enrolment sides there are no {remedy}",
                    self.manifest_path().display()
                )));
            }
        }
        for plan in &self.config.systems {
            let needs = plan.needs();
            for files in needs
                .outside_scores()
                .iter()
                .filter_map(|name| self.config.streams[name].outside_scores())
            {
                for trials in self.needed_trials(plan, &batches)? {
                    for model in &trials.models {
                        let tests = model
                            .tests
                            .iter()
                            .map(|&test| trials.sides[test].id.as_str());
                        files.scores(
                            &model.name,
                            &trials.sides[model.enrolment[0]].id,
                            model.enrolment.len(),
                            tests,
                        )?;
                    }
                }
            }
        }
        Ok(batches
            .iter()
            .flat_map(|batch| &batch.trials.models)
            .map(|model| model.tests.len())
            .sum())
    }

    /// The protocol's trials, and those that a system makes inside each background.
    pub(crate) fn needed_trials(&self, plan: &Plan, batches: &[Batch]) -> Result<Vec<Trials>> {
        let mut found: Vec<Trials> = batches.iter().map(|batch| batch.trials.clone()).collect();
        for batch in batches {
            let context = Context::new(self.enrol_sides());
            plan.recipe
                .inner_trials(&batch.background, &context, &mut found)
                .map_err(Error::in_system(&plan.name))?;
        }
        Ok(found)
    }
}
