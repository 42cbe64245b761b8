//! Options that several commands share.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::{Cache, CacheLimit, Config, Costs, Error, Material, Store, Workspace};
use anyhow::{Context, Result, ensure};
use clap::Args;
use phonoprint_corpus::{SegmentChoice, read_segments};
use phonoprint_extract::Selection;
use serde_json::json;

use crate::command::terminal;

#[derive(Args)]
pub struct ConfigArgs {
    /// The config: a TOML file that describes the corpus and the systems
    config: PathBuf,
    /// Replace one key of the config, as in --set corpus.root=/data; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
    /// Skip files that are damaged or hold no speech, and list them, instead of stopping
    #[arg(long)]
    skip_bad_files: bool,
}

impl ConfigArgs {
    pub fn read(&self) -> Result<Config> {
        let mut overrides: Vec<&str> = self.overrides.iter().map(String::as_str).collect();
        if self.skip_bad_files {
            overrides.push("corpus.bad_files=skip");
        }
        Ok(Config::read_with(&self.config, &overrides)?)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Cache")]
pub struct CacheFolder {
    /// The folder in which decoded audio and features are kept for reuse [default: phonoprint in the user's cache
    /// folder]
    #[arg(long = "cache", value_name = "DIR", env = "PHONOPRINT_CACHE")]
    folder: Option<PathBuf>,
    /// The most that the cache may hold, such as 20GB [default: 5GB]
    #[arg(long = "cache-size", value_name = "SIZE")]
    #[arg(env = "PHONOPRINT_CACHE_SIZE", value_parser = given_limit)]
    size: Option<GivenLimit>,
}

/// An empty variable gives no limit of its own.
#[derive(Clone, Copy)]
struct GivenLimit(Option<CacheLimit>);

fn given_limit(text: &str) -> Result<GivenLimit, String> {
    let given = Some(text.trim()).filter(|text| !text.is_empty());
    given.map(str::parse).transpose().map(GivenLimit)
}

impl CacheFolder {
    pub fn cache(&self) -> Result<Cache> {
        self.cache_limited_to(CacheLimit::default())
    }

    /// The cache, with the `usual` limit unless the user has given one.
    pub fn cache_limited_to(&self, usual: CacheLimit) -> Result<Cache> {
        let cache = self.folder.clone().map(Cache::at).or_else(Cache::of_user);
        let cache = cache.context("there is no home folder; name a cache with --cache DIR")?;
        Ok(cache.with_limit(self.size.and_then(|size| size.0).unwrap_or(usual)))
    }
}

#[derive(Args)]
pub struct CacheArgs {
    #[command(flatten)]
    pub folder: CacheFolder,
    /// Neither read nor write the cache
    #[arg(long, help_heading = "Cache")]
    no_cache: bool,
}

impl CacheArgs {
    pub fn workspace(&self) -> Result<Workspace> {
        if self.no_cache {
            return Ok(terminal::workspace());
        }
        Ok(terminal::workspace().with_cache(self.folder.cache()?))
    }

    /// Brings the cache within its limit, which shards or a higher limit may have let it pass. The work
    /// is done by then, so a failure is only logged.
    pub fn trim(&self) {
        if let (Ok(cache), false) = (self.folder.cache(), self.no_cache)
            && let Err(error) = cache.keep_within_limit()
        {
            tracing::warn!("{error}");
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Decision")]
pub struct CostArgs {
    /// The probability, before the evidence, that the speakers are the same [default: 0.01]
    #[arg(long, value_name = "P", alias = "prior")]
    p_target: Option<f64>,
    /// The cost of a miss, which is rejecting the right speaker [default: 10]
    #[arg(long, value_name = "M")]
    c_miss: Option<f64>,
    /// The cost of a false alarm, which is accepting the wrong speaker [default: 1]
    #[arg(long, value_name = "F")]
    c_fa: Option<f64>,
}

impl CostArgs {
    pub fn has_prior(&self) -> bool {
        self.p_target.is_some()
    }

    pub fn or(&self, usual: Costs) -> Result<Costs> {
        Ok(Costs::new(
            self.p_target.unwrap_or(usual.p_target()),
            self.c_miss.unwrap_or(usual.c_miss()),
            self.c_fa.unwrap_or(usual.c_fa()),
        )?)
    }
}

#[derive(Args)]
pub struct Answer {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// State that the samples were recorded and processed as the store's background was. A store of lattices, phones,
    /// posteriors or vectors cannot check this, and gives no ratio without this option or references
    #[arg(long)]
    same_conditions: bool,
    #[command(flatten)]
    pub costs: CostArgs,
}

impl Answer {
    /// The store, with any statement that the user has made of the samples.
    pub fn tell(&self, mut store: Store) -> Store {
        if self.same_conditions {
            store.state_same_conditions();
        }
        store
    }

    /// Passes an outcome on. If it has a score but no ratio, the JSON of that is printed first.
    pub fn print_bare_score<T>(&self, outcome: crate::Result<T>) -> Result<T> {
        if let Err(error) = &outcome
            && self.json
            && error.score.is_some()
        {
            terminal::print_json(&error_json(error))?;
        }
        Ok(outcome?)
    }
}

/// Why there is no answer, after the score if there is one but no sound ratio.
pub fn error_json(error: &Error) -> serde_json::Value {
    match error.score {
        Some(score) => json!({"score": score, "llr": null, "error": error.message}),
        None => json!({"error": error.message}),
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Choosing one speaker's speech")]
pub struct SelectionArgs {
    /// The channel that the speaker is on: 1, 2, A or B, or mix for all of them together
    #[arg(long)]
    pub channel: Option<String>,
    /// Use only the stretches of time in this file: RTTM, a TextGrid, or lines of `start end` in seconds
    #[arg(long, value_name = "FILE")]
    pub segments: Option<PathBuf>,
    /// Use only this speaker's turns, by the name that the transcript or the --segments file gives them
    #[arg(long, value_name = "NAME", alias = "segments-speaker")]
    pub speaker_label: Option<String>,
    /// Which recording's times to use, if the --segments file covers several
    #[arg(long, value_name = "NAME")]
    pub recording: Option<String>,
    /// Which tier of a TextGrid or ELAN file to use, by its name or its number from 1
    #[arg(long, value_name = "NAME")]
    pub tier: Option<String>,
}

impl SelectionArgs {
    pub fn selection(self) -> Result<Selection> {
        ensure!(
            self.segments.is_some() || self.recording.is_none(),
            "--recording needs --segments"
        );
        let choice = SegmentChoice {
            tier: self.tier.clone(),
            speaker: self.speaker_label.clone(),
            recording: self.recording,
        };
        let spans = self.segments.map(|path| read_segments(path, &choice));
        Ok(Selection {
            channel: self.channel,
            spans: spans.transpose()?,
            tier: self.tier,
            speaker_label: self.speaker_label,
        })
    }

    /// One side made of `files`, each a path or `STREAM=FILE`.
    pub fn material(self, store: &Store, files: &[PathBuf]) -> Result<Material> {
        let mut material = Material::default();
        for file in files {
            let named = in_stream(store, file)
                .map(|(stream, path)| Material::from_path(path).in_stream(stream));
            material = material.and(named.unwrap_or_else(|| Material::from_path(file)));
        }
        self.choose_from(material)
    }

    /// Each of `files` as a sample of its own, with its name. Where they are given as `STREAM=FILE`, those whose names
    /// agree up to the first dot are one sample, and so are all of them if no stream has two.
    pub fn each_sample(&self, store: &Store, files: &[PathBuf]) -> Result<Vec<(String, Material)>> {
        let in_streams = Vec::from_iter(files.iter().filter_map(|file| in_stream(store, file)));
        let is_one = in_streams.len() == files.len()
            && BTreeSet::from_iter(in_streams.iter().map(|(stream, _)| stream)).len()
                == files.len();
        let mut samples: Vec<(Option<&OsStr>, Vec<PathBuf>)> = Vec::new();
        for file in files {
            let key = in_stream(store, file).and_then(|(_, path)| {
                if is_one {
                    Some("".as_ref())
                } else {
                    Path::new(path).file_prefix()
                }
            });
            match samples
                .iter_mut()
                .find(|(other, _)| key.is_some() && *other == key)
            {
                Some((_, own)) => own.push(file.clone()),
                None => samples.push((key, vec![file.clone()])),
            }
        }
        self.check_segments(samples.len())?;
        let sample = |(_, files): &(_, Vec<PathBuf>)| {
            Ok((
                files[0].display().to_string(),
                self.clone().material(store, files)?,
            ))
        };
        samples.iter().map(sample).collect()
    }

    /// Fails if segments are to choose from several `samples`.
    pub fn check_segments(&self, samples: usize) -> Result<()> {
        ensure!(
            samples == 1 || self.segments.is_none(),
            "segments are times in one recording; give one file"
        );
        Ok(())
    }

    pub fn choose_from(self, mut material: Material) -> Result<Material> {
        let selection = self.selection()?;
        if let Some(channel) = &selection.channel {
            material = material.with_channel(channel);
        }
        if let Some(spans) = &selection.spans {
            material = material.with_spans(spans);
        }
        if let Some(tier) = &selection.tier {
            material = material.with_tier(tier);
        }
        if let Some(label) = &selection.speaker_label {
            material = material.with_speaker_label(label);
        }
        Ok(material)
    }
}

/// The stream and the path of an argument that is `STREAM=FILE`.
fn in_stream<'a>(store: &'a Store, argument: &'a Path) -> Option<(&'a str, &'a str)> {
    store.streams().find_map(|stream| {
        Some((
            stream,
            argument.to_str()?.strip_prefix(stream)?.strip_prefix('=')?,
        ))
    })
}

/// The files of one side.
#[derive(Args)]
pub struct SideArgs {
    /// The speaker's files from one recording. If the store's streams read different files, write each as STREAM=FILE
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl SideArgs {
    pub fn material(self, store: &Store) -> Result<Material> {
        self.selection.material(store, &self.files)
    }
}

/// A store that is given speech.
#[derive(Args)]
pub struct StoreArgs {
    /// The store's folder
    store: PathBuf,
    #[command(flatten)]
    allowed: AllowedCommands,
}

impl StoreArgs {
    pub fn open(&self) -> Result<Store> {
        self.allowed.open(&self.store)
    }
}

/// The same, or else the ready-made model.
#[derive(Args)]
pub struct StoreOrReadyMade {
    /// The store's folder [default: the ready-made model, which compares recordings]
    pub store: Option<PathBuf>,
    #[command(flatten)]
    allowed: AllowedCommands,
}

impl StoreOrReadyMade {
    pub fn open(&self) -> Result<Store> {
        match &self.store {
            Some(folder) => self.allowed.open(folder),
            None => Ok(Store::ready_made()?),
        }
    }
}

#[derive(Args)]
struct AllowedCommands {
    /// Allow the store to run an outside program that it was trained with. Without this, the error shows the program
    /// and its TOKEN
    #[arg(
        long,
        value_name = "TOKEN",
        env = "PHONOPRINT_ALLOW_COMMAND",
        value_delimiter = ','
    )]
    allow_command: Vec<String>,
}

impl AllowedCommands {
    fn open(&self, folder: &Path) -> Result<Store> {
        let mut store = Store::open(folder)?;
        for token in &self.allow_command {
            store.allow_command(token);
        }
        Ok(store)
    }
}
