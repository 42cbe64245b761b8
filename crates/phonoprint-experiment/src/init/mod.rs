//! A first manifest and config from a folder of speakers or a Kaldi data directory.

mod speakers;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use phonoprint_corpus::{Manifest, read_manifest, write_atomically, write_manifest};
use toml::Value;

use crate::{Error, Result};

/// What [`init`] wrote.
pub struct Initialised {
    /// The config's path.
    pub config: PathBuf,
    /// The manifest beside it.
    pub manifest: Manifest,
    /// What the user should know, as whole sentences.
    pub notes: Vec<String>,
}

/// A corpus as it was found.
struct Found {
    manifest: Manifest,
    /// Each stream's key and path pattern.
    streams: Vec<(&'static str, String)>,
    notes: Vec<String>,
}

/// Describes `data` in `manifest.tsv` and `experiment.toml` in `out`. Existing files are kept.
pub fn init(data: &Path, out: &Path) -> Result<Initialised> {
    let cannot = |path: &Path, cause| {
        Error::Invalid(format!("{}: {cause}; check the folder", path.display()))
    };
    let data = data.canonicalize().map_err(|cause| cannot(data, cause))?;
    let (manifest_path, config) = (out.join("manifest.tsv"), out.join("experiment.toml"));
    if let Some(existing) = [&manifest_path, &config]
        .into_iter()
        .find(|path| path.exists())
    {
        return Err(Error::Invalid(format!(
            "{} exists already; move it, or choose another folder with --out",
            existing.display()
        )));
    }
    let found = if data.join("utt2spk").exists() {
        kaldi(&data)?
    } else {
        speakers::find(&data)?
    };
    std::fs::create_dir_all(out).map_err(|cause| cannot(out, cause))?;
    let out = out.canonicalize().map_err(|cause| cannot(out, cause))?;
    let quoted = |path: &Path| Value::from(path.to_string_lossy().as_ref());
    let corpus = if out == data {
        "manifest = \"manifest.tsv\"".into()
    } else {
        format!(
            "root = {}\nmanifest = {}",
            quoted(&data),
            quoted(&out.join("manifest.tsv"))
        )
    };
    write_atomically(&manifest_path, |out| write_manifest(out, &found.manifest))?;
    write_atomically(&config, |out| {
        out.write_all(config_text(&corpus, &found).as_bytes())
    })?;
    Ok(Initialised {
        config,
        manifest: found.manifest,
        notes: found.notes,
    })
}

fn kaldi(data: &Path) -> Result<Found> {
    let manifest = read_manifest(data)?;
    let (mut streams, mut notes) = (Vec::new(), Vec::new());
    let audio: Vec<&str> = manifest
        .utterances()
        .filter_map(|row| row.get("audio"))
        .collect();
    if audio.iter().any(|path| path.ends_with('|')) {
        notes.push("wav.scp holds commands, which are never run. Put the recordings' paths in the manifest's `audio` \
                    column, then add a stream with audio = \"{audio}\".".into());
    } else if let Some(first) = audio.first() {
        // Kaldi's paths start at the recipe's folder, which is usually two above the data.
        let starts = data
            .ancestors()
            .map(PathBuf::from)
            .chain(std::env::current_dir());
        let start = starts
            .into_iter()
            .find(|folder| folder.join(first).exists())
            .filter(|folder| folder != data);
        let is_relative = Path::new(first).is_relative();
        let prefix = start.filter(|_| is_relative).map(|folder| {
            format!("{}/", folder.display())
                .replace('{', "{{")
                .replace('}', "}}")
        });
        streams.push(("audio", prefix.unwrap_or_default() + "{audio}"));
    }
    if data.join("text").exists() {
        streams.push(("text", "text".into()));
    }
    if streams.is_empty() {
        notes.push("There is nothing to read yet: correct the stream in experiment.toml.".into());
        streams.push(("lattices", "lat.*.gz".into()));
    }
    Ok(Found {
        manifest,
        streams,
        notes,
    })
}

fn config_text(corpus: &str, found: &Found) -> String {
    let mut sides: HashMap<&str, usize> = HashMap::new();
    found
        .manifest
        .sides
        .iter()
        .for_each(|side| *sides.entry(&side.speaker).or_default() += 1);
    let suits_most =
        |size: &usize| 2 * sides.values().filter(|&count| count > size).count() >= sides.len();
    let sizes: Vec<usize> = [1]
        .into_iter()
        .chain([8, 4, 2].into_iter().find(suits_most))
        .collect();
    let mut text = format!(
        "# Check it with `phonoprint check`, then run it with `phonoprint run`.\n\n\
         [corpus]\n\
         # Give recordings made on one occasion the same `session` in the manifest, and add a `group`\n\
         # column (such as sex) so that speakers are compared only with their like.\n\
         {corpus}\n\n\
         [protocol]\n\
         # How many sides each speaker model is enrolled on. Each number gives one result.\n\
         enrol_sides = {sizes:?}\n"
    );
    for (key, pattern) in &found.streams {
        let advice = match *key {
            "audio" => {
                "# Decoded into phones by PocketSphinx. For two-channel calls, add a `channel` column to the manifest.\n"
            }
            "text" => {
                "# Lower case, without punctuation. Remove this for strings of phones.\ntokens = \"words\"\n"
            }
            "textgrid" => "# Where the files have several tiers, name one:\n# tier = \"phones\"\n",
            _ => "",
        };
        text += &format!(
            "\n[streams.{key}]\n{key} = {}\n{advice}\n\
             [systems.{key}]\n# A system that names only its stream gets the default recipe.\nstream = \"{key}\"\n",
            Value::from(pattern.as_str())
        );
    }
    text
}
