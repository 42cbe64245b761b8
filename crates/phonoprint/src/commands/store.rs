//! `train`, `enrol`, `list` and `remove`.

use std::path::PathBuf;

use anyhow::{Error, Result};
use clap::Args;
use phonoprint_corpus::escape_cell;
use phonoprint_extract::Material;
use phonoprint_report::printable;
use phonoprint_store::Store;

use crate::options::{CacheArgs, ConfigArgs, SelectionArgs};
use crate::terminal::{print, print_json};

/// Fit a system and its calibration on the manifest, ready for new speakers
#[derive(Args)]
#[command(
    after_help = "Example:\n  phonoprint train configs/sample.toml --system default --exclude-fold 2 --out store"
)]
pub struct Train {
    #[command(flatten)]
    config: ConfigArgs,
    /// The system; needed if the config has several
    #[arg(long, value_name = "NAME")]
    system: Option<String>,
    /// The store's folder, which must be new
    #[arg(long, value_name = "STORE")]
    out: PathBuf,
    /// Leave this fold out, so that its speakers can be enrolled
    #[arg(long, value_name = "FOLD")]
    exclude_fold: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheArgs,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let experiment = self.config.experiment()?;
        let plan = experiment
            .config
            .system(self.system.as_deref())
            .map_err(Error::msg)?;
        let (sides, speakers) = phonoprint_store::train(
            &experiment,
            plan,
            self.exclude_fold.as_deref(),
            &self.out,
            &self.cache.workspace()?,
        )?;
        if self.json {
            return print_json(
                &serde_json::json!({"system": plan.name, "sides": sides, "speakers": speakers}),
            );
        }
        print(format_args!(
            "trained {:?} on {sides} sides of {speakers} speakers into {}\n",
            plan.name,
            self.out.display()
        ))
    }
}

/// The files of one side.
#[derive(Args)]
pub struct SideArgs {
    /// The side's files; STREAM=FILE where the store's streams read different files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl SideArgs {
    pub fn material(self, store: &Store) -> Result<Material> {
        material(store, &self.files, self.selection)
    }
}

pub fn material(store: &Store, files: &[PathBuf], selection: SelectionArgs) -> Result<Material> {
    Ok(store.material(files, &selection.selection()?)?)
}

/// Add one more side to a speaker
#[derive(Args)]
#[command(after_help = "\
Examples:
  phonoprint enrol store alice interview.wav --group female
  phonoprint enrol store bob call.sph --channel B
  phonoprint enrol store carol phones=carol.slf words=carol.txt")]
pub struct Enrol {
    /// The store's folder
    store: PathBuf,
    /// The speaker's name
    speaker: String,
    /// The background's group that the speaker is to be compared with
    #[arg(long)]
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
        let store = Store::open(&self.store)?;
        let enrolled = store.enrol(
            &self.speaker,
            self.group.as_deref(),
            &self.side.material(&store)?,
            &self.cache.workspace()?,
        )?;
        if self.json {
            print_json(&enrolled)
        } else {
            print(format_args!(
                "enrolled side {} of {:?}\n",
                enrolled.sides, enrolled.speaker
            ))
        }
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
        let speakers = Store::open(&self.store)?.list()?;
        if self.json {
            return print_json(&speakers);
        }
        let cell = |text: &str| escape_cell(&printable(text)).into_owned();
        let rows = speakers.iter().map(|row| {
            format!(
                "{}\t{}\t{}\n",
                cell(&row.speaker),
                row.sides,
                cell(row.group.as_deref().unwrap_or(""))
            )
        });
        print(format_args!(
            "speaker\tsides\tgroup\n{}",
            rows.collect::<String>()
        ))
    }
}

/// Delete a speaker from a store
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
}

impl Remove {
    pub fn run(self) -> Result<()> {
        Store::open(&self.store)?.remove(&self.speaker)?;
        if self.json {
            print_json(&serde_json::json!({"removed": self.speaker}))
        } else {
            print(format_args!("removed {:?}\n", self.speaker))
        }
    }
}
