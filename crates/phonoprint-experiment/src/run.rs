//! Fitting and scoring every system on every round.

use phonoprint_extract::{Result, Workspace};
use phonoprint_systems::Context;

use crate::Experiment;
use crate::fitting::Fitting;
use crate::outcome::{Findings, Outcome};
use crate::pool::{Pool, Tally};
use crate::scoring::Scoring;

impl Experiment<'_> {
    /// Runs every system. Nothing is written but the workspace's cache and temporary files.
    pub fn run(&self, workspace: &Workspace) -> Result<Outcome> {
        self.check_protocol()?;
        let extracted = self.extract(&self.needs_of_run(), workspace)?;
        let batches = self.protocol.batches(&extracted.sides)?;
        let pools = Pool::all(&batches, &self.protocol);
        let context = Context::new(self.enrol_sides(), workspace.cancellation());
        let task = workspace.start("scoring", self.plans.len())?;
        let mut provenance = self.provenance(&extracted, &batches);
        let (mut scoring, mut report) = (Scoring::new(self, &pools, workspace)?, self.new_report());
        for plan in &self.plans {
            let name = &plan.spec.name;
            let _span = tracing::info_span!("system", name).entered();
            let mut evaluate = || {
                let mut fitting = Fitting::new(plan, &batches, &context, &mut provenance.notes)?;
                match self.conditions_of(plan) {
                    Ok(Some(conditions)) => {
                        let rows = self.fit_in_conditions(&mut fitting, &conditions, &batches, workspace, &mut provenance.notes)?;
                        report.add_conditions(name, rows);
                    }
                    Ok(None) => {}
                    Err(cause) => provenance.notes.push(format!(
                        "System {name:?} is calibrated only in the corpus's own condition, and `train` would refuse it: {cause}."
                    )),
                }
                let tallies = scoring.keep(&fitting, None, &batches, |_| {})?;
                task.advance(1)?;
                let measure = |tally: Tally| tally.measure(plan, None, &[], &mut report);
                tallies.into_iter().try_for_each(measure)
            };
            evaluate().map_err(|error| error.within("system", name))?;
        }
        provenance
            .notes
            .extend(pools.iter().filter_map(Pool::caveat));
        Ok(scoring.finish(Findings::Run(report), provenance, &batches))
    }
}
