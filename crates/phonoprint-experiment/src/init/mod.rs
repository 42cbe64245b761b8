//! A first manifest and config from a folder of speakers or a Kaldi data directory.

mod found;
mod kaldi;
mod speakers;
mod trials;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use phonoprint_config::quoted;
use phonoprint_corpus::{Argument, Manifest, write_atomically, write_enrolments, write_manifest};
use phonoprint_extract::{Error, ErrorKind, Result};

use self::found::{Found, FoundStream};
use crate::output::cannot_write;

const MANIFEST: &str = "manifest.tsv";

/// What [`init`] wrote.
pub struct Initialised {
    /// The config's path.
    pub config: PathBuf,
    /// The manifest beside it.
    pub manifest: Manifest,
    /// What the user should know, as whole sentences.
    pub notes: Vec<String>,
}

/// Describes a folder of speakers, or one Kaldi data directory or more, in `manifest.tsv` and
/// `experiment.toml` in `out`. Existing files are kept.
///
/// With `is_session_per_file`, the caller states that each recording is an occasion of its own.
pub fn init(data: &[PathBuf], out: &Path, is_session_per_file: bool) -> Result<Initialised> {
    let in_full = |folder: &PathBuf| {
        let absent = |cause| {
            Error::at(
                ErrorKind::Missing,
                folder,
                format!("{cause}; check the folder"),
            )
        };
        folder.canonicalize().map_err(absent)
    };
    let data: Vec<PathBuf> = data.iter().map(in_full).collect::<Result<_>>()?;
    let config = out.join("experiment.toml");
    refuse_existing(&config)?;
    refuse_existing(&out.join(MANIFEST))?;
    let mut found = match data.iter().find(|folder| !folder.join("utt2spk").exists()) {
        None => kaldi::find(&data, is_session_per_file)?,
        Some(folder) if data.len() == 1 => speakers::find(folder, is_session_per_file)?,
        Some(folder) => {
            let problem = "has no `utt2spk`; only Kaldi data directories can be given together";
            return Err(Error::at(ErrorKind::Request, folder, problem));
        }
    };
    let trials = trials::find(&data, &mut found.manifest)?;

    let made = std::fs::create_dir_all(out).and_then(|()| out.canonicalize());
    let out = made.map_err(|cause| cannot_write(out, cause))?;
    let root = &data[0];
    let spelled = |path: &Path| quoted(&path.strip_prefix(root).unwrap_or(path).to_string_lossy());
    let mut corpus = format!("manifest = {}", spelled(&out.join(MANIFEST)));
    if out != *root {
        corpus += &format!("\nroot = {}", quoted(&root.to_string_lossy()));
    }
    let mut protocol = match &trials {
        Some(trials) => format!(
            "# The background is every speaker who is in no trial. Delete these keys for the \
             jackknife.\ntrials = {}",
            spelled(&trials.path)
        ),
        None => format!(
            "# How many sides each speaker model is enrolled on. Each number gives one result.\n\
             enrol_sides = {:?}",
            enrol_sides(&found.manifest)
        ),
    };
    if let Some(models) = trials.and_then(|trials| trials.enrolment) {
        let path = out.join("enrolment.tsv");
        refuse_existing(&path)?;
        let rows = models
            .iter()
            .flat_map(|(model, sides)| sides.iter().map(|side| (&**model, &**side)));
        write_atomically(&path, |out| write_enrolments(out, rows)).map_err(Error::output)?;
        protocol += &format!("\nenrolment = {}", spelled(&path));
    }
    let text = config_text(&corpus, &protocol, &found);
    write_atomically(&out.join(MANIFEST), |out| {
        write_manifest(out, &found.manifest)
    })
    .map_err(Error::output)?;
    write_atomically(&config, |out| out.write_all(text.as_bytes())).map_err(Error::output)?;
    Ok(Initialised {
        config,
        manifest: found.manifest,
        notes: found.notes,
    })
}

fn refuse_existing(path: &Path) -> Result<()> {
    if !path.exists() {
        return Ok(());
    }
    let problem = "exists already; move it, or choose another folder";
    Err(Error::at(ErrorKind::Output, path, problem).cured_by(Argument::Out))
}

fn config_text(corpus: &str, protocol: &str, found: &Found) -> String {
    let mut text = format!(
        "# Check it with `phonoprint check`, then run it with `phonoprint run`.

[corpus]
# In the manifest, give recordings made on one occasion the same `session`. Without that column,
# ratios are not put in words. Add a `group` column (such as sex) so that speakers are compared only
# with their like.
{corpus}

[protocol]
{protocol}
"
    );
    for FoundStream { key, pattern } in &found.streams {
        let pattern = quoted(pattern);
        let advice = match *key {
            "audio" => {
                "# Counted as phones by the phone loop. For two-channel calls, add a `channel` \
                 column to the manifest.\n"
            }
            "text" => {
                "# Lower case, without punctuation. Remove this for strings of phones.\n\
                 tokens = \"words\"\n"
            }
            "textgrid" => "# Where the files have several tiers, name one:\n# tier = \"phones\"\n",
            _ => "",
        };
        text += &format!(
            "
[streams.{key}]
{key} = {pattern}
{advice}
[systems.{key}]
# A system that names only its stream gets the default recipe.
stream = \"{key}\"
"
        );
        if *key == "audio" {
            text += &format!(
                "# `train` takes this system unless it is told another.
preferred = true

[streams.traits]
# How each phone sounds. This is acoustic evidence. It makes the fewest errors across sessions and in
# noise, but says next to nothing of a voice that is shifted in pitch.
audio = {pattern}
features = \"traits\"

[systems.traits]
stream = \"traits\"
"
            );
        }
    }
    text
}

/// One side, and the largest of 8, 4 and 2 that leaves half of the speakers a side to test.
fn enrol_sides(manifest: &Manifest) -> Vec<usize> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for side in &manifest.sides {
        *counts.entry(&side.identity.speaker).or_default() += 1;
    }
    let suits_most =
        |size: &usize| 2 * counts.values().filter(|&count| count > size).count() >= counts.len();
    let larger = [8, 4, 2].into_iter().find(suits_most);
    [1].into_iter().chain(larger).collect()
}
