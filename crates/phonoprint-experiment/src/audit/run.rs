//! The course of an audit: checks, extraction of both versions, the attacks, and who is exposed.

use std::collections::HashSet;

use phonoprint_config::Config;
use phonoprint_corpus::Attacker;
use phonoprint_extract::{Error, ErrorKind, Result, Workspace};
use phonoprint_report::Audit;
use phonoprint_systems::Context;

use super::attack::{Attacks, Fitted};
use super::caveats::{refuse_inverted, shortened};
use super::exposure::exposures;
use super::versions::Versions;
use crate::fitting::{check_fitting, check_scores};
use crate::outcome::{Findings, Outcome};
use crate::pool::Pool;
use crate::provenance::{provenance, repeated_material};
use crate::scoring::Scoring;
use crate::{Checked, Experiment};

const NO_PROOF: &str = "These attacks show what is left, and not what is safe: a stronger attacker may \
                        find more.";

impl Experiment<'_> {
    /// Runs every system on the original speech, and under each attacker on the anonymised speech.
    /// Nothing is written but the workspace's cache and temporary files.
    pub fn audit(&self, workspace: &Workspace) -> Result<Outcome> {
        let anonymised = self.check_audit()?;
        let (anonymised, needs) = (Experiment::new(&anonymised)?, self.needs());
        let of_files = self.compare_files(&anonymised)?;
        let in_anonymised = |error: Error| Error {
            message: format!("in the anonymised speech, {}", error.message),
            ..error
        };
        let mut extracted = self.extract(&needs, workspace)?;
        let altered = anonymised
            .extract(&needs.clone().with_portions(), workspace)
            .map_err(in_anonymised)?;
        let versions = Versions::new(&self.protocol, &extracted.sides, &altered.sides);
        let plain = versions.batches(None)?;
        let informed = versions.batches(Some(Attacker::SemiInformed))?;
        let mut pools = Pool::all(&plain, &self.protocol);
        if let Some(&together) = pools.iter().find(|pool| pool.enrol_sides.is_none()) {
            pools = vec![together];
        }
        if !pools.iter().any(Pool::has_metrics) {
            let problem =
                "an audit needs target and non-target trials; check the trial list and its key";
            return Err(Error::new(ErrorKind::Config, problem));
        }

        extracted.skipped.extend_from_slice(&altered.skipped);
        let mut listed = HashSet::new();
        extracted
            .skipped
            .retain(|each| listed.insert(each.input.clone()));
        let mut provenance = provenance(self, &extracted, &plain);
        let notes = &mut provenance.notes;
        let mut repeats = repeated_material(&altered);
        repeats.retain(|note| !notes.contains(note));
        notes.extend(repeats);
        notes.extend(pools.iter().filter_map(Pool::caveat));
        notes.extend(of_files);
        notes.extend(self.lost_trials(&plain)?);
        notes.extend(shortened(&needs, &extracted, &altered));
        notes.push(NO_PROOF.into());

        let context = Context::new(self.enrol_sides(), workspace.cancellation());
        let task = workspace.start("attacking", 2 * self.plans.len())?;
        let mut original = self.new_report();
        let mut attacks = Attacks {
            versions: &versions,
            pools: &pools,
            workspace,
            scoring: Scoring::new(self, &pools, workspace)?,
            report: self.new_report(),
            done: Vec::new(),
        };
        for plan in &self.plans {
            let name = &plan.spec.name;
            let _span = tracing::info_span!("system", name).entered();
            let mut attack = || {
                let unaware = Fitted::new(plan, &plain, &context, notes)?;
                let mut scoring = Scoring::new(self, &pools, workspace)?;
                for tally in scoring.score(
                    plan,
                    None,
                    &plain,
                    &|round| Ok(unaware.of(round)),
                    &mut |_| (),
                )? {
                    tally.measure(plan, &mut original)?;
                }
                refuse_inverted(&original)?;
                attacks.add(plan, Attacker::Ignorant, &unaware)?;
                attacks.add(plan, Attacker::LazyInformed, &unaware)?;
                task.advance(1)?;
                let aware = Fitted::new(plan, &informed, &context, notes)?;
                attacks.add(plan, Attacker::SemiInformed, &aware)?;
                task.advance(1)
            };
            attack().map_err(|error| error.in_system(name))?;
        }

        let mut audit = Audit {
            attacks: attacks.report,
            original,
            speakers: Vec::new(),
        };
        if let Some(widest) = audit.widest() {
            audit.speakers = exposures(&attacks.done, widest, &versions.batches(widest.attacker)?)?;
        }
        Ok(attacks
            .scoring
            .finish(Findings::Audit(audit), provenance, &plain))
    }

    /// Checks the protocol and every attacker's outside scores. Returns the config of the anonymised
    /// speech.
    fn check_audit(&self) -> Result<Config> {
        let anonymised = self.config.anonymised(&self.streams_used())?;
        if !self.protocol.is_labelled() {
            let problem = "an audit needs to know which trials are targets; give `protocol.key`";
            return Err(Error::new(ErrorKind::Config, problem));
        }
        self.check_protocol()?;
        let bare = self.bare_sides();
        let versions = Versions::new(&self.protocol, &bare, &bare);
        for attacker in Attacker::ALL {
            let batches = versions.batches(Some(attacker))?;
            for plan in &self.plans {
                check_scores(plan, &batches)?;
                check_fitting(plan, &batches, self.enrol_sides())?;
            }
        }
        Ok(anonymised)
    }

    /// Checks all that an audit needs beyond a run.
    pub(crate) fn check_anonymised(&self, workspace: &Workspace) -> Result<Checked> {
        let config = self.check_audit()?;
        let anonymised = Experiment::new(&config)?;
        for note in self.compare_files(&anonymised)? {
            tracing::warn!("{note}");
        }
        anonymised.check_own_files(workspace)
    }

    /// The names of the streams that any system reads, those of outside scores included.
    fn streams_used(&self) -> Vec<String> {
        let mut names = Vec::from_iter(self.needs().streams().into_iter().map(String::from));
        let scores = self.plans.iter().flat_map(|plan| &plan.outside_scores);
        names.extend(scores.map(|scores| scores.stream().to_owned()));
        names
    }
}
