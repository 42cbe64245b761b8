//! A Kaldi data directory.

use std::path::{Path, PathBuf};

use phonoprint_corpus::read_manifest;
use phonoprint_extract::Result;

use super::found::{Found, FoundStream};

pub(super) fn find(data: &Path) -> Result<Found> {
    let manifest = read_manifest(data)?;
    let mut streams = Vec::new();
    let mut add = |key, pattern| streams.push(FoundStream { key, pattern });
    let mut notes = Vec::new();
    let audio: Vec<&str> = manifest
        .utterances()
        .filter_map(|row| row.get("audio"))
        .collect();
    if audio.iter().any(|path| path.ends_with('|')) {
        let note = "wav.scp holds commands, which are never run. Put the recordings' paths in the \
                    manifest's `audio` column, then add a stream with audio = \"{audio}\".";
        notes.push(note.into());
    } else if let Some(first) = audio.first() {
        add("audio", audio_prefix(data, Path::new(first)) + "{audio}");
    }
    if data.join("text").exists() {
        add("text", "text".into());
    }
    if streams.is_empty() {
        notes.push("There is nothing to read yet: correct the stream in experiment.toml.".into());
        streams.push(FoundStream {
            key: "lattices",
            pattern: "lat.*.gz".into(),
        });
    }
    Ok(Found {
        manifest,
        streams,
        notes,
    })
}

/// Kaldi's relative paths start at the recipe's folder, which is usually two above the data.
fn audio_prefix(data: &Path, example: &Path) -> String {
    let mut starts = data
        .ancestors()
        .map(PathBuf::from)
        .chain(std::env::current_dir());
    match starts.find(|folder| folder.join(example).exists()) {
        Some(folder) if folder != data && example.is_relative() => format!("{}/", folder.display())
            .replace('{', "{{")
            .replace('}', "}}"),
        _ => String::new(),
    }
}
