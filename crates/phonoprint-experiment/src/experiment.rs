//! A config with its manifest and protocol.

use std::ops::Range;
use std::str::FromStr;

use phonoprint_config::Config;
use phonoprint_corpus::{Argument, Manifest, read_manifest};
use phonoprint_extract::{
    Error, Extracted, Extractor, Needs, Result, Side, SideInputs, Workspace, locate,
};
use phonoprint_report::Report;
use phonoprint_systems::Plan;

use crate::protocol::{Batches, Protocol};

/// A config whose manifest and lists have been read and checked. It serves one call, since it does
/// not notice when they change.
pub struct Experiment<'a> {
    /// The config.
    pub config: &'a Config,
    pub(crate) manifest: Manifest,
    pub(crate) protocol: Protocol,
    pub(crate) plans: Vec<Plan>,
}

/// One of several equal shares of the sides, written `I/N` and counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// The positions that it takes among so many `sides`.
    pub fn among(self, sides: usize) -> Range<usize> {
        let edge = |number: u32| number as usize * sides / self.count as usize;
        edge(self.number - 1)..edge(self.number)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Some((number, count)) = text.split_once('/')
            && let (Ok(number), Ok(count)) = (number.trim().parse(), count.trim().parse())
            && (1..=count).contains(&number)
        {
            return Ok(Self { number, count });
        }
        Err("write it as I/N with I from 1 to N, such as 3/8")
    }
}

impl<'a> Experiment<'a> {
    /// Reads the manifest and lists that `config` names.
    pub fn new(config: &'a Config) -> Result<Self> {
        let path = &config.corpus.manifest;
        let mut manifest = read_manifest(path)?;
        if let Some(column) = &config.corpus.sessions {
            let taken = manifest.take_sessions_from(column);
            taken.map_err(|error| error.in_file(path))?;
        }
        Ok(Self {
            config,
            protocol: Protocol::new(&config.protocol.trials, &manifest)?,
            manifest,
            plans: Plan::all(config),
        })
    }

    /// The enrolment sizes that the protocol has, ascending.
    pub fn enrol_sides(&self) -> &[usize] {
        &self.protocol.enrol_sides
    }

    /// Where the background of a system for new speakers is: every side but those of
    /// `excluded_fold`, or the background of a protocol of lists.
    pub fn background(
        &self,
        excluded_fold: Option<&str>,
        needs: &Needs,
    ) -> Result<Vec<SideInputs>> {
        self.locate(&self.background_positions(excluded_fold)?, needs)
    }

    /// Decodes and counts one shard of a run into the cache. Returns the number of its sides.
    pub fn extract_shard(&self, shard: Shard, workspace: &Workspace) -> Result<usize> {
        let positions = self.fill_cache(shard, &self.needs_of_run(), workspace)?;
        self.fill_cache_in_conditions(&positions, workspace)?;
        Ok(positions.len())
    }

    /// Checks the protocol, and that every side's files are there, without reading them.
    pub fn check_quickly(&self) -> Result<()> {
        self.check_protocol()?;
        self.locate(&self.protocol.used(), &self.needs()).map(drop)
    }

    /// Returns the positions of the shard's sides.
    pub(crate) fn fill_cache(
        &self,
        shard: Shard,
        needs: &Needs,
        workspace: &Workspace,
    ) -> Result<Vec<usize>> {
        let used = self.protocol.used();
        let positions = &used[shard.among(used.len())];
        self.extractor(workspace)
            .fill_cache(&self.locate(positions, needs)?, needs)?;
        Ok(positions.into())
    }

    /// What all the systems need from each side.
    pub(crate) fn needs(&self) -> Needs {
        self.plans.iter().map(|plan| plan.recipe.needs()).collect()
    }

    pub(crate) fn background_positions(&self, excluded_fold: Option<&str>) -> Result<Vec<usize>> {
        let rounds = &self.protocol.rounds;
        if excluded_fold.is_none() && self.protocol.lists.is_none() {
            return Ok(self.protocol.used());
        }
        if let Some(round) = rounds
            .iter()
            .find(|round| round.fold.as_deref() == excluded_fold)
        {
            return Ok(round.background.clone());
        }
        let folds: Vec<&String> = rounds.iter().flat_map(|round| &round.fold).collect();
        let fold = excluded_fold.unwrap_or_default();
        let message = format!("there is no fold {fold:?} to exclude; the folds are {folds:?}");
        Err(Error::request(message).cured_by(Argument::ExcludeFold))
    }

    /// Extracts the sides that take part. The result has an entry for each side of the manifest.
    pub(crate) fn extract(&self, needs: &Needs, workspace: &Workspace) -> Result<Extracted> {
        let used = self.protocol.used();
        let extracted = self
            .extractor(workspace)
            .extract(&self.locate(&used, needs)?, needs)?;
        extracted
            .repeats
            .refuse_across_speakers(self.config.corpus.allow_shared_material)?;
        if let Some(first) = extracted.skipped.first() {
            let count = extracted.skipped_inputs();
            tracing::warn!(
                "{count} inputs are left out, the first because {}",
                first.reason
            );
        }
        let mut sides = vec![None; self.manifest.sides.len()];
        for (position, side) in used.into_iter().zip(extracted.sides) {
            sides[position] = side;
        }
        Ok(Extracted { sides, ..extracted })
    }

    pub(crate) fn locate(&self, positions: &[usize], needs: &Needs) -> Result<Vec<SideInputs>> {
        locate(&self.manifest, positions, &self.config.streams, needs)
    }

    pub(crate) fn extractor(&self, workspace: &'a Workspace) -> Extractor<'a> {
        let mut extractor = Extractor::new(&self.config.streams, workspace);
        extractor.skips_bad_files = self.config.corpus.skips_bad_files();
        extractor
    }

    /// The batches over sides without features, which is enough to list trials.
    pub(crate) fn bare_batches(&self) -> Result<Batches> {
        self.protocol.batches(&self.bare_sides())
    }

    pub(crate) fn bare_sides(&self) -> Vec<Option<Side>> {
        let listed = self.manifest.sides.iter();
        listed
            .map(|side| Some(Side::new(side.identity.clone(), [])))
            .collect()
    }

    pub(crate) fn new_report(&self) -> Report {
        let curves = self.config.report.curves.clone().unwrap_or_default();
        Report::new(self.config.protocol.costs)
            .with_curves(curves)
            .with_layout(self.config.report.table.clone())
    }
}
