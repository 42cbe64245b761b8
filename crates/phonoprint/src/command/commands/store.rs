//! `train`, `enrol`, `list` and `remove`.

use std::path::PathBuf;

use crate::{ConditionSpec, Enrolled, NewSide, Training};
use anyhow::Result;
use clap::Args;
use phonoprint_corpus::ListedCase;
use phonoprint_report::printable;
use serde_json::json;

use crate::command::cases::{CasesArgs, Row, speaker_of};
use crate::command::options::{CacheArgs, ConfigArgs, SideArgs, StoreArgs};
use crate::command::terminal::print_answer;

/// Fit a system and its calibration on the manifest, ready for new speakers
#[derive(Args)]
#[command(
    after_help = "Example:\n  phonoprint train configs/sample.toml --system default --exclude-fold 2 --out store"
)]
pub struct Train {
    #[command(flatten)]
    config: ConfigArgs,
    /// The system; needed if the config has several and none is `preferred`
    #[arg(long, value_name = "NAME")]
    system: Option<String>,
    /// The store's folder, which must be new
    #[arg(long, value_name = "STORE")]
    out: PathBuf,
    /// Leave this fold out, so that its speakers can be enrolled
    #[arg(long, value_name = "FOLD")]
    exclude_fold: Option<String>,
    /// Also cover the band and the steady noise of this recording; may be repeated
    #[arg(long, value_name = "FILE")]
    like: Vec<PathBuf>,
    /// Keep this store's model, and fit only the population
    #[arg(long, value_name = "STORE", conflicts_with = "system")]
    model_from: Option<PathBuf>,
    /// Carry over this store's speakers, where their features permit
    #[arg(long, value_name = "STORE")]
    enrolled_from: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheArgs,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let training = Training {
            system: self.system.as_deref(),
            exclude_fold: self.exclude_fold.as_deref(),
            enrolled_from: self.enrolled_from.as_deref(),
        };
        let (mut config, workspace) = (self.config.read()?, self.cache.workspace()?);
        let like = self.like.iter().map(|path| ConditionSpec::like(path));
        config.conditions.extend(like);
        let trained = match &self.model_from {
            Some(store) => crate::train_population(&config, store, training, &self.out, &workspace),
            None => crate::train(&config, training, &self.out, &workspace),
        }?;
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

/// Add one more side to a speaker
#[derive(Args)]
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
    /// The background's group that the speaker is to be compared with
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

/// List a store's speakers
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

/// Delete a speaker from a store and from the cache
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
