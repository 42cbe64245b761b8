//! `train`, `enrol`, `list` and `remove`.

use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};

use crate::command::cluster::{ClusterArgs, Work, beside, run_shard};
use crate::training::PreparedTraining;
use crate::{ConditionSpec, Enrolled, NewSide, Store, Training};
use anyhow::Result;
use clap::Args;
use phonoprint_corpus::ListedCase;
use phonoprint_report::printable;
use serde_json::json;

use crate::command::cases::{CasesArgs, Row, speaker_of};
use crate::command::options::{CacheArgs, ConfigArgs, SideArgs, StoreArgs};
use crate::command::terminal::print_answer;

/// Train a system on a corpus, and save it as a store that can judge new speakers
///
/// A store is a folder that holds the trained system, the calibration that turns its scores into
/// likelihood ratios, and any speakers who are enrolled later. The corpus's speakers become the store's
/// background, so their own speech cannot be enrolled or compared.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(
    after_help = "Example:\n  phonoprint train configs/sample.toml --system default --exclude-fold 2 --out store"
)]
pub struct Train {
    #[command(flatten)]
    config: ConfigArgs,
    /// Which of the config's systems to train; needed if there are several and none sets `preferred`
    #[arg(long, value_name = "NAME")]
    system: Option<String>,
    /// The store's folder, which must be new
    #[arg(long, value_name = "STORE")]
    out: PathBuf,
    /// Leave this fold's speakers out of training, so that they can be enrolled and tested
    #[arg(long, value_name = "FOLD")]
    exclude_fold: Option<String>,
    /// Also train on a copy of the background that imitates this recording's frequency range and steady noise; may be
    /// repeated
    #[arg(long, value_name = "FILE")]
    like: Vec<PathBuf>,
    /// Reuse this store's trained model, and learn only the cohort and the calibration from the config's corpus
    #[arg(long, value_name = "STORE", conflicts_with = "system")]
    model_from: Option<PathBuf>,
    /// Copy this store's enrolled speakers into the new one, where their stored features suit it
    #[arg(long, value_name = "STORE")]
    enrolled_from: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
}

impl Train {
    /// Its options, for a cluster's jobs to repeat.
    fn arguments(&self) -> Result<Vec<OsString>> {
        let mut arguments = Vec::from_iter(self.json.then(|| "--json".into()));
        for (option, value) in [
            ("system", &self.system),
            ("exclude-fold", &self.exclude_fold),
        ] {
            arguments.extend(
                value
                    .iter()
                    .map(|value| format!("--{option}={value}").into()),
            );
        }
        for (option, paths) in [
            ("--like", &self.like[..]),
            ("--model-from", self.model_from.as_slice()),
            ("--enrolled-from", self.enrolled_from.as_slice()),
        ] {
            for path in paths {
                arguments.extend([option.into(), absolute(path)?.into()]);
            }
        }
        Ok(arguments)
    }

    pub fn run(self, program: &Path) -> Result<()> {
        let training = Training {
            system: self.system.as_deref(),
            exclude_fold: self.exclude_fold.as_deref(),
            enrolled_from: self.enrolled_from.as_deref(),
        };
        let (mut config, workspace) = (self.config.read()?, self.cache.workspace()?);
        let like = self.like.iter().map(|path| ConditionSpec::like(path));
        config.conditions.extend(like);
        let kept = self.model_from.as_ref().map(Store::open).transpose()?;
        let prepared = PreparedTraining::new(&config, kept.as_ref(), training)?;
        if let Some(shard) = self.cluster.shard {
            return run_shard(&self.cache, |workspace| {
                prepared.extract_shard(shard, workspace)
            });
        }
        if self.cluster.slurm {
            prepared.check(&self.out)?;
            let work = Work {
                program,
                command: "train",
                arguments: self.arguments()?,
                out: &self.out,
                logs: beside(&self.out)?,
            };
            return self.cluster.submit(work, &self.cache, &prepared.experiment);
        }
        let trained = prepared.train(&self.out, &workspace)?;
        self.cache.trim();
        let (system, sides, speakers) = (&trained.system, trained.sides, trained.speakers);
        let folder = self.out.display();
        let mut text =
            format!("trained {system:?} on {sides} sides of {speakers} speakers into {folder}\n");
        if trained.conditions.len() > 1 {
            let conditions = printable(&trained.conditions.join(", "));
            text += &format!("conditions: {conditions}\n");
        }
        if let Some(enrolled) = &trained.enrolled {
            text += &format!("speakers carried over: {}\n", enrolled.carried.len());
            for left in &enrolled.left_behind {
                let reason = printable(&left.reason);
                text += &format!("left behind {:?}: {reason}\n", left.speaker);
            }
        }
        print_answer(self.json, &trained, text)
    }
}

/// Add a recording or transcript of a known speaker to a store
///
/// All the files of one call make one side, which is one speaker's part of one recording. Run the
/// command again to add another side to the same speaker.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Examples:
  phonoprint enrol store alice interview.wav --group female
  phonoprint enrol store bob call.sph --channel B
  phonoprint enrol store carol phones=carol.slf words=carol.txt
  phonoprint enrol store --cases speakers.csv")]
pub struct Enrol {
    #[command(flatten)]
    store: StoreArgs,
    /// The speaker's name
    #[arg(required = true, conflicts_with = "cases")]
    speaker: Option<String>,
    #[command(flatten)]
    cases: CasesArgs,
    /// Weigh the speaker against only this group of the store's background, as the manifest's `group` column names it
    #[arg(long, conflicts_with = "cases")]
    group: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    side: SideArgs,
    #[command(flatten)]
    cache: CacheArgs,
}

impl Enrol {
    pub fn run(self) -> Result<()> {
        let store = self.store.open()?;
        let workspace = self.cache.workspace()?;
        if let Some(list) = self.cases.list()? {
            let side = |case: &ListedCase, material| {
                Ok(NewSide {
                    speaker: speaker_of(case)?,
                    group: case.group.clone(),
                    material,
                })
            };
            return list.answer(
                side,
                |sides, print| store.enrol_each(sides, &workspace, print),
                self.json,
            );
        }
        let speaker = self.speaker.unwrap_or_default();
        let material = self.side.material(&store)?;
        let enrolled = store.enrol(&speaker, self.group.as_deref(), &material, &workspace)?;
        let text = format!(
            "enrolled side {} of {:?}\n",
            enrolled.sides, enrolled.speaker
        );
        print_answer(self.json, &enrolled, text)
    }
}

/// List the speakers who are enrolled in a store
#[derive(Args)]
#[command(after_help = "Example:\n  phonoprint list store --json")]
pub struct List {
    /// The store's folder
    store: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn run(self) -> Result<()> {
        let listing = crate::list(&self.store)?;
        for error in &listing.damaged {
            tracing::warn!("{error}");
        }
        let speakers = listing.speakers;
        let mut table = format!("{}\n", Enrolled::HEADER);
        table.extend(speakers.iter().map(|speaker| speaker.cells() + "\n"));
        print_answer(self.json, &speakers, table)
    }
}

/// Delete an enrolled speaker from a store, with all that the cache holds of them
#[derive(Args)]
#[command(after_help = "Example:\n  phonoprint remove store alice")]
pub struct Remove {
    /// The store's folder
    store: PathBuf,
    /// The speaker's name
    speaker: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheArgs,
}

impl Remove {
    pub fn run(self) -> Result<()> {
        crate::remove(&self.store, &self.speaker, &self.cache.workspace()?)?;
        let text = format!("removed {:?}\n", self.speaker);
        print_answer(self.json, &json!({"removed": self.speaker}), text)
    }
}
