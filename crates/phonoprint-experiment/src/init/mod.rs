//! A first manifest and config from a folder of speakers or from Kaldi data directories.

mod anonymised;
mod config_text;
mod found;
mod kaldi;
mod speakers;
mod trials;
mod unit;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use phonoprint_config::quoted;
use phonoprint_corpus::{Argument, Manifest, write_atomically, write_manifest, write_pairs};
use phonoprint_extract::{Error, ErrorKind, Result, find_voice_model};

use self::config_text::{Choices, config_text, enrol_sides};
use self::found::Found;
use self::trials::FoundTrials;
use crate::output::cannot_write;

const CONFIG: &str = "experiment.toml";
const MANIFEST: &str = "manifest.tsv";
const ENROLMENT: &str = "enrolment.tsv";
/// Not a name that a trial list is looked for under.
const JOINED_TRIALS: &str = "all-trials.tsv";

/// What to [`init`].
#[derive(Debug, Clone, Default)]
pub struct Corpus {
    /// A folder with a subfolder for each speaker, or one Kaldi data directory or more.
    pub data: Vec<PathBuf>,
    /// The folders or Kaldi data directories that have the same recordings anonymised, for an audit.
    pub anonymised: Vec<PathBuf>,
    /// Whether the caller states that each recording is an occasion of its own.
    pub is_session_per_file: bool,
}

/// What [`init`] wrote.
pub struct Initialised {
    /// The config's path.
    pub config: PathBuf,
    /// The manifest beside it.
    pub manifest: Manifest,
    /// What the user should know, as whole sentences.
    pub notes: Vec<String>,
}

/// Describes a corpus in `manifest.tsv` and `experiment.toml` in `out`. Existing files are kept.
pub fn init(corpus: &Corpus, out: &Path) -> Result<Initialised> {
    let (data, copies) = (in_full(&corpus.data)?, in_full(&corpus.anonymised)?);
    let config = out.join(CONFIG);
    refuse_existing(&config)?;
    refuse_existing(&out.join(MANIFEST))?;
    let mut found = find(&data, &copies, corpus.is_session_per_file)?;
    let trials = trials::find(&data, &mut found)?;
    for stream in &mut found.streams {
        stream.has_words = unit::has_words(stream, &found.manifest, &data[0]);
    }

    let made = std::fs::create_dir_all(out).and_then(|()| out.canonicalize());
    let out = made.map_err(|cause| cannot_write(out, cause))?;
    let root = &data[0];
    let spelled = |path: &Path| quoted(&path.strip_prefix(root).unwrap_or(path).to_string_lossy());
    let mut corpus = format!("manifest = {}", spelled(&out.join(MANIFEST)));
    if out != *root {
        corpus += &format!("\nroot = {}", quoted(&root.to_string_lossy()));
    }
    let protocol = match &trials {
        Some(trials) => write_lists(trials, &out, &spelled)?,
        None => format!(
            "# How many sides each speaker model is enrolled on. Each number gives one result.\n\
             enrol_sides = {:?}",
            enrol_sides(&found.manifest)
        ),
    };
    let has_audio = found.streams.iter().any(|stream| stream.key == "audio");
    let lacking = has_audio.then(find_voice_model).and_then(Result::err);
    found.notes.extend(lacking.iter().map(|cause| {
        format!("The config has no voice stream, so its ratios will be much weaker. To have one, mend this and run `init` again: {cause}")
    }));
    let choices = Choices {
        has_voice: lacking.is_none(),
        has_trials: trials.is_some(),
    };
    let text = config_text(&corpus, &protocol, &found, choices);
    write_new(&out.join(MANIFEST), |out| {
        write_manifest(out, &found.manifest)
    })?;
    write_new(&config, |out| out.write_all(text.as_bytes()))?;
    Ok(Initialised {
        config,
        manifest: found.manifest,
        notes: found.notes,
    })
}

fn in_full(folders: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let resolve = |folder: &PathBuf| {
        let problem = |cause| format!("{cause}; check the folder");
        let absent = |cause| Error::at(ErrorKind::Missing, folder, problem(cause));
        folder.canonicalize().map_err(absent)
    };
    folders.iter().map(resolve).collect()
}

fn find(data: &[PathBuf], copies: &[PathBuf], is_session_per_file: bool) -> Result<Found> {
    let refuse = |folder, problem| Err(Error::at(ErrorKind::Request, folder, problem));
    let mut found = match data.iter().find(|folder| !folder.join("utt2spk").exists()) {
        None if data.is_empty() => {
            return Err(Error::request("no folder is given"));
        }
        None => kaldi::find(data, is_session_per_file)?,
        Some(folder) if data.len() == 1 => {
            let overlaps = |copy: &&PathBuf| copy.starts_with(folder) || folder.starts_with(copy);
            if let Some(copy) = copies.iter().find(overlaps) {
                let problem = "overlaps the folder of the originals; keep the two apart";
                return refuse(copy, problem);
            }
            speakers::find(folder, is_session_per_file)?
        }
        Some(folder) => {
            let problem = "has no `utt2spk`; only Kaldi data directories can be given together, unless \
                           one folder is the other's anonymised copy";
            return refuse(folder, problem).map_err(|error| error.cured_by(Argument::Anonymised));
        }
    };
    if !copies.is_empty() {
        anonymised::add(&mut found, copies)?;
    }
    Ok(found)
}

/// Writes the lists that the data lacks, and returns the protocol's keys.
fn write_lists(
    trials: &FoundTrials,
    out: &Path,
    spelled: &dyn Fn(&Path) -> String,
) -> Result<String> {
    let mut list = trials.lists[0].path.clone();
    if trials.lists.len() > 1 {
        list = out.join(JOINED_TRIALS);
        write_new(&list, |out| trials.write_joined(out))?;
    }
    let mut keys = format!(
        "# The background is every speaker who is in no trial. Delete these keys for the \
         jackknife.\ntrials = {}",
        spelled(&list)
    );
    if let Some(models) = &trials.enrolment {
        write_new(&out.join(ENROLMENT), |out| write_pairs(out, models))?;
        keys += &format!("\nenrolment = {}", spelled(&out.join(ENROLMENT)));
    }
    Ok(keys)
}

fn write_new(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    refuse_existing(path)?;
    write_atomically(path, write).map_err(Error::output)
}

fn refuse_existing(path: &Path) -> Result<()> {
    if !path.exists() {
        return Ok(());
    }
    let problem = "exists already; move it, or choose another folder";
    Err(Error::at(ErrorKind::Output, path, problem).cured_by(Argument::Out))
}
