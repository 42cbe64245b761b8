//! What can be found wrong before the long work starts.

use std::fmt;
use std::path::Path;

use phonoprint_extract::{Condition, Error, ErrorKind, Result, Workspace, measuring_views};
use phonoprint_systems::TrialCount;

use crate::outcome::file_names;
use crate::{Experiment, Output};

/// The metrics of one system take up to 24 bytes a trial, and their intervals 60 bytes a target.
const MAX_TRIALS: u64 = 400_000_000;
const MAX_TARGETS: u64 = 100_000_000;

/// What a check found, when nothing was wrong.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The number of sides that take part.
    pub sides: usize,
    /// The number of streams that are read.
    pub streams: usize,
    /// The number of systems.
    pub systems: usize,
    /// The number of trials for each system.
    pub trials: usize,
    /// Why each input that a run would leave out is unusable.
    pub skipped: Vec<String>,
}

impl Experiment<'_> {
    /// Checks the protocol, finds the recognisers and reads every file, without decoding, counting
    /// or fitting. Any `anonymised` files are checked too, and all that the conditions name.
    pub fn check(&self, workspace: &Workspace) -> Result<Checked> {
        let mut checked = self.check_own_files(workspace)?;
        let mut streams = self.config.streams.values();
        if streams.any(|stream| stream.anonymised.is_some()) {
            checked.skipped.extend(self.check_anonymised(workspace)?);
        }
        checked.skipped.extend(self.check_conditions(workspace)?);
        Ok(checked)
    }

    /// Finds each condition's program or recording, or reads the background's files in it. Returns why
    /// any of those would be left out.
    fn check_conditions(&self, workspace: &Workspace) -> Result<Vec<String>> {
        let (config, needs) = (self.config, self.needs());
        let simulated = self
            .plans
            .iter()
            .filter(|plan| plan.spec.simulate == Some(true));
        let simulated = simulated.map(|plan| plan.recipe.needs()).collect();
        let built_in = Condition::built_in(&measuring_views(&config.streams, &simulated));
        Condition::of_specs(&config.conditions, &config.corpus.root, &built_in)?;
        let mut skipped = Vec::new();
        for condition in &config.conditions {
            let Some(other) = config.in_condition(condition, &needs.streams())? else {
                continue;
            };
            let check = || {
                let other = Experiment::new(&other)?;
                let sides = other.background(None, &needs)?;
                other.extractor(workspace).check(&sides, &needs)
            };
            let checked = check().map_err(|error| error.within("condition", &condition.name))?;
            skipped.extend(checked.skipped.into_iter().map(|each| each.reason));
        }
        Ok(skipped)
    }

    pub(crate) fn check_own_files(&self, workspace: &Workspace) -> Result<Checked> {
        let trials = self.check_protocol()?;
        let needs = self.needs();
        let sides = self.locate(&self.protocol.used(), &needs)?;
        let checked = self.extractor(workspace).check(&sides, &needs)?;
        checked
            .repeats
            .refuse_across_speakers(self.config.corpus.allow_shared_material)?;
        let reasons = checked.skipped.into_iter().map(|each| each.reason);
        Ok(Checked {
            sides: sides.len(),
            streams: needs.streams().len(),
            systems: self.plans.len(),
            trials,
            skipped: reasons.collect(),
        })
    }

    /// Checks that the results of a run, or else of an audit, could be written into `folder`.
    pub fn check_output(&self, folder: &Path, is_audit: bool) -> Result<()> {
        let names = file_names(self.config, self.enrol_sides(), is_audit);
        Output::check(folder, &names)
    }

    /// Checks that every result has trials of both kinds and not too many, and that other systems'
    /// scores are complete. Returns the number of trials.
    pub(crate) fn check_protocol(&self) -> Result<usize> {
        let batches = self.bare_batches()?;
        let refuse = |problem| Error::at(ErrorKind::Config, &self.config.corpus.manifest, problem);
        if self.protocol.lists.is_none() {
            for &size in self.enrol_sides() {
                check_classes(batches.count(Some(size)), size).map_err(refuse)?;
            }
        }
        let TrialCount {
            targets,
            nontargets,
        } = batches.count(None);
        if targets + nontargets > MAX_TRIALS || targets > MAX_TARGETS {
            let problem = format!(
                "the protocol has {targets} target and {nontargets} non-target trials, and the limits \
                 are {MAX_TARGETS} targets and {MAX_TRIALS} trials in all; lower \
                 `protocol.max_nontargets`, or use fewer sizes in `protocol.enrol_sides` or fewer sides"
            );
            return Err(refuse(problem));
        }
        self.check_outside_scores(&batches)?;
        Ok((targets + nontargets) as usize)
    }
}

fn check_classes(count: TrialCount, size: usize) -> Result<(), String> {
    if count.targets == 0 {
        Err(format!(
            "at {size} enrolment sides there are no target trials; a speaker needs more than \
             {size} sides, in two sessions or more, so lower `protocol.enrol_sides`"
        ))
    } else if count.nontargets == 0 {
        Err(format!(
            "at {size} enrolment sides there are no non-target trials; a fold needs two \
             speakers of one group, so use fewer folds or groups"
        ))
    } else {
        Ok(())
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "ok: {} sides, {} streams, {} systems, {} trials for each system",
            self.sides, self.streams, self.systems, self.trials
        )?;
        for reason in &self.skipped {
            writeln!(f, "would be left out: {reason}")?;
        }
        Ok(())
    }
}
