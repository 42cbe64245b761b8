//! A config with its manifest and protocol.

use std::path::Path;
use std::str::FromStr;

use phonoprint_config::Config;
use phonoprint_corpus::{Manifest, read_manifest};
use phonoprint_extract::{
    Extracted, Extractor, Identity, Marks, Needs, Side, SideInputs, Workspace, locate,
};

use crate::rounds::{Design, Round};
use crate::{Error, Result};

/// A config whose manifest and lists have been read and checked.
pub struct Experiment {
    /// The config.
    pub config: Config,
    /// Its manifest.
    pub manifest: Manifest,
    pub(crate) design: Design,
}

/// One of several equal shares of the sides, written `I/N` and counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let parse = || {
            let (index, count) = text.split_once('/')?;
            let (index, count): (u32, u32) =
                (index.trim().parse().ok()?, count.trim().parse().ok()?);
            (1..=count).contains(&index).then_some(Self {
                index: index as usize,
                count: count as usize,
            })
        };
        parse().ok_or("write it as I/N with I from 1 to N, such as 3/8")
    }
}

impl Experiment {
    /// Reads the manifest and lists that `config` names.
    pub fn new(config: Config) -> Result<Self> {
        let manifest = read_manifest(&config.corpus.manifest)?;
        let design = Design::new(&config, &manifest)?;
        Ok(Self {
            config,
            manifest,
            design,
        })
    }

    /// The enrolment sizes that the protocol has, ascending.
    pub fn enrol_sides(&self) -> &[usize] {
        &self.design.enrol_sides
    }

    /// The positions in the manifest of the sides that a system for new speakers is fitted on: all but
    /// those of `excluded_fold`, or the background of a protocol of lists.
    pub fn background(&self, excluded_fold: Option<&str>) -> Result<Vec<usize>> {
        let rounds = &self.design.rounds;
        let Some(fold) = excluded_fold else {
            return Ok(if self.design.lists.is_some() {
                rounds[0].background.clone()
            } else {
                self.design.used()
            });
        };
        let round = rounds
            .iter()
            .find(|round| round.fold.as_deref() == Some(fold))
            .ok_or_else(|| {
                let folds: Vec<&str> = rounds
                    .iter()
                    .filter_map(|round| round.fold.as_deref())
                    .collect();
                Error::Invalid(format!(
                    "there is no fold {fold:?} to exclude; the folds are {folds:?}"
                ))
            })?;
        Ok(round.background.clone())
    }

    /// Extracts the sides at `positions`. The result has an entry for each side of the manifest.
    pub fn extract(
        &self,
        positions: &[usize],
        needs: &Needs,
        workspace: &Workspace,
    ) -> Result<Extracted> {
        let mut extracted = self
            .extractor(needs, workspace)
            .extract(&self.locate(positions, needs)?)?;
        let mut sides = vec![None; self.manifest.sides.len()];
        let mut marks = vec![Marks::default(); sides.len()];
        for ((&position, side), own) in positions.iter().zip(extracted.sides).zip(extracted.marks) {
            (sides[position], marks[position]) = (side, own);
        }
        (extracted.sides, extracted.marks) = (sides, marks);
        if let Some(first) = extracted.skipped.first() {
            tracing::warn!(
                "{} inputs are left out, the first because {}",
                extracted.skipped.len(),
                first.reason
            );
        }
        Ok(extracted)
    }

    /// Decodes and counts one shard into the cache. Returns the number of its sides.
    pub fn extract_shard(
        &self,
        Shard { index, count }: Shard,
        workspace: &Workspace,
    ) -> Result<usize> {
        let (used, needs) = (self.design.used(), self.config.needs());
        let own = &used[(index - 1) * used.len() / count..index * used.len() / count];
        self.extractor(&needs, workspace)
            .fill_cache(&self.locate(own, &needs)?)?;
        Ok(own.len())
    }

    /// Where the material that `needs` asks for is, for the sides at `positions`.
    pub fn locate(&self, positions: &[usize], needs: &Needs) -> Result<Vec<SideInputs>> {
        Ok(locate(
            &self.manifest,
            positions,
            &self.config.streams,
            &needs.streams(),
        )?)
    }

    pub(crate) fn extractor<'a>(
        &'a self,
        needs: &'a Needs,
        workspace: &'a Workspace,
    ) -> Extractor<'a> {
        Extractor {
            streams: &self.config.streams,
            needs,
            workspace,
            skips_bad_files: self.config.corpus.skips_bad_files,
        }
    }

    /// Every side without features, which is enough to list trials.
    pub(crate) fn bare_sides(&self) -> Vec<Option<Side>> {
        self.manifest
            .sides
            .iter()
            .map(|side| Some(Identity::from(side).into()))
            .collect()
    }

    pub(crate) fn rounds(&self) -> &[Round] {
        &self.design.rounds
    }

    pub(crate) fn manifest_path(&self) -> &Path {
        &self.config.corpus.manifest
    }
}
