//! The course of an audit: extraction of both versions, the attacks, and who is exposed.

use phonoprint_extract::{Error, Extracted, Result, Workspace};
use phonoprint_report::{Audit, Provenance};
use phonoprint_systems::Context;

use super::attack::Attacks;
use super::caveats::shortened;
use super::exposure::exposures;
use super::versions::Versions;
use crate::outcome::{Findings, Outcome};
use crate::pool::Pool;
use crate::protocol::Batches;
use crate::provenance::repeated_material;
use crate::scoring::Scoring;
use crate::{Experiment, Shard};

const NO_PROOF: &str = "These attacks show what is left, and not what is safe: a stronger attacker may \
                        find more.";

impl Experiment<'_> {
    /// Runs every system on the original speech, and under each attacker on the anonymised speech.
    /// Nothing is written but the workspace's cache and temporary files.
    pub fn audit(&self, workspace: &Workspace) -> Result<Outcome> {
        let config = self.check_audit()?;
        let (anonymised, needs) = (Experiment::new(&config)?, self.needs());
        let of_files = self.compare_files(&anonymised)?;
        let before = self.extract(&needs, workspace)?;
        let after = anonymised.extract(&needs.with_portions(), workspace);
        let after = after.map_err(|error| Error {
            message: format!("in the anonymised speech, {}", error.message),
            ..error
        })?;
        let mut untouched = self.untouched_systems(&before, &after)?;
        let config = self.config.without_fusing(&untouched)?;
        let experiment = Experiment::new(&config)?;
        if !untouched.is_empty() {
            untouched = experiment.untouched_systems(&before, &after)?;
        }
        experiment.attack(before, &after, untouched, of_files, workspace)
    }

    /// Decodes and counts one shard of an audit into the cache, in both versions. Returns the number of its sides.
    pub fn extract_shard_of_audit(&self, shard: Shard, workspace: &Workspace) -> Result<usize> {
        let (config, needs) = (self.check_audit()?, self.needs());
        self.fill_cache(shard, &needs, workspace)?;
        Ok(Experiment::new(&config)?
            .fill_cache(shard, &needs.with_portions(), workspace)?
            .len())
    }

    /// As [`check_quickly`](Self::check_quickly), for both versions of the speech.
    pub fn check_audit_quickly(&self) -> Result<()> {
        self.check_quickly()?;
        Experiment::new(&self.check_audit()?)?.check_quickly()
    }

    /// Attacks the speech as it is `after` anonymising. The `notes` are on its files.
    fn attack(
        &self,
        before: Extracted,
        after: &Extracted,
        untouched: Vec<String>,
        notes: Vec<String>,
        workspace: &Workspace,
    ) -> Result<Outcome> {
        let versions = Versions::new(&self.protocol, &before.sides, &after.sides);
        let batches = versions.batches(None)?;
        let pools = self.audited_pools(&batches)?;
        let mut provenance = self.audit_provenance(before, after, &batches)?;
        let of_pools = pools.iter().filter_map(Pool::caveat);
        provenance.notes.extend(notes.into_iter().chain(of_pools));

        let task = workspace.start("attacking", self.plans.len())?;
        let context = Context::new(self.enrol_sides(), workspace.cancellation());
        let mut attacks = Attacks {
            versions: &versions,
            context: &context,
            scoring: Scoring::new(self, &pools, workspace)?,
            audit: Audit {
                attacks: self.new_report(),
                original: self.new_report(),
                speakers: Vec::new(),
                untouched,
            },
            done: Vec::new(),
        };
        for plan in &self.plans {
            let name = &plan.spec.name;
            let _span = tracing::info_span!("system", name).entered();
            let added = attacks.add_system(plan, &mut provenance.notes);
            added.map_err(|error| error.within("system", name))?;
            task.advance(1)?;
        }
        provenance.notes.push(NO_PROOF.into());

        let (scoring, mut audit, mut done) = (attacks.scoring, attacks.audit, attacks.done);
        done.retain(|attack| audit.counts(&attack.fitting.plan.spec.name));
        if let Some(widest) = audit.widest() {
            audit.speakers = exposures(&done, widest, &versions.batches(widest.attacker)?)?;
        }
        Ok(scoring.finish(Findings::Audit(audit.into()), provenance, &batches))
    }

    /// Listed models that differ in size are measured only all together.
    fn audited_pools(&self, batches: &Batches) -> Result<Vec<Pool>> {
        let mut pools = Pool::all(batches, &self.protocol);
        if let Some(&together) = pools.iter().find(|pool| pool.enrol_sides.is_none()) {
            pools = vec![together];
        }
        if !pools.iter().any(Pool::has_metrics) {
            let problem =
                "an audit needs target and non-target trials; check the trial list and its key";
            return Err(Error::config(problem));
        }
        Ok(pools)
    }

    /// That of a run on the original speech, with what was wrong with the anonymised.
    fn audit_provenance(
        &self,
        mut before: Extracted,
        after: &Extracted,
        batches: &Batches,
    ) -> Result<Provenance> {
        before.skipped.extend_from_slice(&after.skipped);
        let mut provenance = self.provenance(&before, batches);
        let notes = &mut provenance.notes;
        let mut repeats = repeated_material(after);
        repeats.retain(|note| !notes.contains(note));
        notes.extend(repeats);
        notes.extend(self.lost_trials(batches)?);
        notes.extend(shortened(&self.needs(), &before, after));
        Ok(provenance)
    }
}
