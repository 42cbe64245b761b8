//! `init`, `cache`, `schema` and `completions`.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::Corpus;
use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use phonoprint_extract::CacheKind;

use crate::command::options::CacheFolder;
use crate::command::terminal::{print, print_json, print_with};

/// Set up an experiment for a folder of speakers or a Kaldi data directory
///
/// This writes two files. manifest.tsv lists each recording with its speaker, and experiment.toml is a
/// commented config that `run` and `train` can use as it is.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Examples:
  phonoprint init recordings        with recordings/alice/monday.wav and so on
  phonoprint init recordings --session-per-file
  phonoprint init data/train data/enroll data/test --out my-experiment
  phonoprint init recordings --anonymised anonymised --out audit")]
pub struct Init {
    /// A folder with a subfolder for each speaker, or one Kaldi data directory or more
    #[arg(value_name = "DIR", required = true)]
    data: Vec<PathBuf>,
    /// The same recordings after anonymisation, as folders or Kaldi data directories, for `privacy`
    #[arg(long, value_name = "DIR", num_args = 1.., alias = "anonymized")]
    anonymised: Vec<PathBuf>,
    /// Where to write manifest.tsv and experiment.toml [default: the first DIR]
    #[arg(long)]
    out: Option<PathBuf>,
    /// State that each file was recorded on a separate occasion (a session). Without sessions, ratios may be overstated
    #[arg(long)]
    session_per_file: bool,
}

impl Init {
    pub fn run(self) -> Result<()> {
        let out = self.out.unwrap_or(self.data[0].clone());
        let corpus = Corpus {
            data: self.data,
            anonymised: self.anonymised,
            is_session_per_file: self.session_per_file,
        };
        let made = crate::init(&corpus, &out)?;
        for note in &made.notes {
            tracing::warn!("{note}");
        }
        let sides = &made.manifest.sides;
        if sides.iter().all(|side| side.identity.session.is_none()) {
            tracing::warn!(
                "No sessions are marked, so ratios may be overstated and will not be put in words. \
                 Add a `session` column to the manifest, with one name for the recordings of one \
                 occasion. If each file is an occasion of its own, init with --session-per-file."
            );
        }
        let speakers: HashSet<_> = sides.iter().map(|side| &side.identity.speaker).collect();
        let (config, sides, speakers) = (made.config.display(), sides.len(), speakers.len());
        print(format!(
            "wrote {config} and its manifest: {sides} sides of {speakers} speakers\n"
        ))
    }
}

/// Show, trim or clear the cache of decoded audio and counts
#[derive(Args)]
#[command(
    after_help = "Examples:\n  phonoprint cache\n  phonoprint cache trim --cache-size 20GB\n  phonoprint cache clear --keep-decoded"
)]
pub struct CacheCommand {
    /// Whether to show the cache's size, trim it to its limit, or empty it
    #[arg(value_enum, default_value_t = Action::Info)]
    action: Action,
    /// When clearing, keep the recognisers' output, which is slow to make again
    #[arg(long)]
    keep_decoded: bool,
    #[command(flatten)]
    folder: CacheFolder,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Action {
    Info,
    Trim,
    Clear,
}

impl CacheCommand {
    pub fn run(self) -> Result<()> {
        let cache = self.folder.cache()?;
        print(format!("{}\n", cache.folder().display()))?;
        if self.action == Action::Trim {
            ensure!(
                !self.keep_decoded,
                "--keep-decoded is for `cache clear`; trimming removes decoded audio last"
            );
            let removed = cache.trim(cache.limit().bytes)?;
            let (entries, megabytes) = (removed.entries, removed.bytes as f64 / 1e6);
            print(format!("removed: {entries} entries, {megabytes:.1} MB\n"))?;
        }
        for kind in [CacheKind::Decoded, CacheKind::Extracted] {
            let is_kept = self.keep_decoded && kind == CacheKind::Decoded;
            let (usage, outcome) = if self.action == Action::Clear && !is_kept {
                (cache.clear(kind)?, " removed")
            } else {
                (cache.usage(kind)?, "")
            };
            let (name, entries, megabytes) = (kind.name(), usage.entries, usage.bytes as f64 / 1e6);
            print(format!(
                "{name}: {entries} entries, {megabytes:.1} MB{outcome}\n"
            ))?;
        }
        Ok(())
    }
}

/// Print a JSON Schema of the config, with which an editor can check and complete its keys
#[derive(Args)]
#[command(after_help = "Example:\n  phonoprint schema > phonoprint.schema.json")]
pub struct Schema {
    /// Print tables of all the keys in Markdown instead
    #[arg(long)]
    markdown: bool,
}

impl Schema {
    pub fn run(self) -> Result<()> {
        if self.markdown {
            print(phonoprint_config::reference())
        } else {
            print_json(&phonoprint_config::schema())
        }
    }
}

/// Print a script that lets a shell complete phonoprint's commands and options
#[derive(Args)]
#[command(
    after_help = "Example:\n  phonoprint completions bash > ~/.local/share/bash-completion/completions/phonoprint"
)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut definition: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut definition, "phonoprint", &mut script);
        print_with(|out| out.write_all(&script))
    }
}
