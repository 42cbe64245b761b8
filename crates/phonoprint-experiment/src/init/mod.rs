//! A first manifest and config from a folder of speakers or a Kaldi data directory.

mod found;
mod kaldi;
mod speakers;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use phonoprint_config::quoted;
use phonoprint_corpus::{Argument, Manifest, write_atomically, write_manifest};
use phonoprint_extract::{Error, ErrorKind, Result};

use self::found::{Found, FoundStream};
use crate::output::cannot_write;

/// What [`init`] wrote.
pub struct Initialised {
    /// The config's path.
    pub config: PathBuf,
    /// The manifest beside it.
    pub manifest: Manifest,
    /// What the user should know, as whole sentences.
    pub notes: Vec<String>,
}

/// Describes `data` in `manifest.tsv` and `experiment.toml` in `out`. Existing files are kept.
pub fn init(data: &Path, out: &Path) -> Result<Initialised> {
    let data = (data.canonicalize()).map_err(|cause| {
        Error::at(
            ErrorKind::Missing,
            data,
            format!("{cause}; check the folder"),
        )
    })?;
    let (manifest, config) = (out.join("manifest.tsv"), out.join("experiment.toml"));
    if let Some(existing) = [&manifest, &config].into_iter().find(|path| path.exists()) {
        let problem = "exists already; move it, or choose another folder";
        return Err(Error::at(ErrorKind::Output, existing, problem).cured_by(Argument::Out));
    }
    let found = if data.join("utt2spk").exists() {
        kaldi::find(&data)?
    } else {
        speakers::find(&data)?
    };
    let made = std::fs::create_dir_all(out).and_then(|()| out.canonicalize());
    let out = made.map_err(|cause| cannot_write(out, cause))?;
    let corpus = if out == data {
        "manifest = \"manifest.tsv\"".into()
    } else {
        let [root, manifest] =
            [data, out.join("manifest.tsv")].map(|path| quoted(&path.to_string_lossy()));
        format!("root = {root}\nmanifest = {manifest}")
    };
    let text = config_text(&corpus, &found);
    write_atomically(&manifest, |out| write_manifest(out, &found.manifest))
        .map_err(Error::output)?;
    write_atomically(&config, |out| out.write_all(text.as_bytes())).map_err(Error::output)?;
    Ok(Initialised {
        config,
        manifest: found.manifest,
        notes: found.notes,
    })
}

fn config_text(corpus: &str, found: &Found) -> String {
    let sizes = enrol_sides(&found.manifest);
    let mut text = format!(
        "# Check it with `phonoprint check`, then run it with `phonoprint run`.

[corpus]
# Give recordings made on one occasion the same `session` in the manifest, and add a `group`
# column (such as sex) so that speakers are compared only with their like.
{corpus}

[protocol]
# How many sides each speaker model is enrolled on. Each number gives one result.
enrol_sides = {sizes:?}
"
    );
    for FoundStream { key, pattern } in &found.streams {
        let pattern = quoted(pattern);
        let advice = match *key {
            "audio" => {
                "# Decoded into phones by PocketSphinx. For two-channel calls, add a `channel` \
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
