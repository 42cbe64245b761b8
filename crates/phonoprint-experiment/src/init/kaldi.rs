//! One Kaldi data directory, or several as one corpus.

use std::path::{Path, PathBuf};

use phonoprint_corpus::{Manifest, ManifestTable, read_manifest};
use phonoprint_extract::Result;

use super::found::{Found, FoundStream};
use super::trials::TRIALS;

/// The column that says which of several directories a row is from.
const DIRECTORY: &str = "directory";

/// Paths in the result start at the first directory.
pub(super) fn find(directories: &[PathBuf], is_session_per_file: bool) -> Result<Found> {
    let (mut table, mut notes) = (ManifestTable::default(), Vec::new());
    let is_joined = directories.len() > 1;
    for directory in directories {
        let first_row = table.row_count();
        let manifest = read_manifest(directory)?;
        table.append(&manifest);
        if let Some(example) = manifest.utterances().find_map(|row| row.get("audio"))
            && let Some(start) =
                audio_start(directory, example).filter(|start| *start != directories[0])
        {
            table.set("audio", first_row, |cell| {
                let path = cell("audio").filter(|path| !is_command(path))?;
                Some(start.join(path).to_string_lossy().into())
            });
        }
        if is_background(directory, directories) && has_chapters_as_speakers(&manifest) {
            table.set("speaker", first_row, |cell| {
                Some(cell("speaker")?.split_once('-')?.0.into())
            });
            notes.push(format!(
                "The speakers of {} are LibriSpeech's chapters, so each reader's are joined. Apart, they \
                 would teach a system too little of how one speaker varies.",
                directory.display()
            ));
        }
        if is_joined {
            table.set(DIRECTORY, first_row, |_| {
                Some(directory.to_string_lossy().into())
            });
        }
    }
    if is_session_per_file {
        // The two channels of a call are one file in `reco2file_and_channel`.
        table.set("session", 0, |cell| {
            cell("file").or(cell("recording")).map(String::from)
        });
    }
    for (column, file) in [("group", "spk2gender"), ("audio", "wav.scp")] {
        if table.remove_if_partial(column) {
            notes.push(format!(
                "Only some of the directories have `{file}`, so none is used."
            ));
        }
    }
    let manifest = table.finish(DIRECTORY)?;

    let mut streams = Vec::new();
    let folder = if is_joined { "{directory}/" } else { "" };
    let audio = Vec::from_iter(manifest.utterances().filter_map(|row| row.get("audio")));
    if audio.iter().any(|path| is_command(path)) {
        let note = "wav.scp holds commands, which are never run. Put the recordings' paths in the \
                    manifest's `audio` column, then add a stream with audio = \"{audio}\".";
        notes.push(note.into());
    } else if !audio.is_empty() {
        streams.push(FoundStream::new("audio", "{audio}"));
    }
    if directories.iter().all(|own| own.join("text").exists()) {
        streams.push(FoundStream::new("text", format!("{folder}text")));
    }
    if streams.is_empty() {
        notes.push("There is nothing to read yet: correct the stream in experiment.toml.".into());
        streams.push(FoundStream::new("lattices", format!("{folder}lat.*.gz")));
    }
    Ok(Found {
        manifest,
        streams,
        notes,
    })
}

/// Whether other directories have the lists of a protocol, and this one has none.
fn is_background(directory: &Path, all: &[PathBuf]) -> bool {
    let names = || TRIALS.iter().chain(&["enrolls"]);
    let has_lists = |folder: &Path| names().any(|name| folder.join(name).exists());
    !has_lists(directory) && all.iter().any(|other| has_lists(other))
}

/// Kaldi's LibriSpeech recipe takes the utterance `1088-134315-0001` to be by `1088-134315`.
fn has_chapters_as_speakers(manifest: &Manifest) -> bool {
    manifest.utterances().all(|row| {
        let numbers = Vec::from_iter(row.id.split('-'));
        matches!(numbers[..], [reader, chapter, serial] if serial.len() == 4
            && numbers.iter().all(|number| number.parse::<u32>().is_ok())
            && row.get("speaker") == Some(&format!("{reader}-{chapter}")))
    })
}

/// Whether a folder is a Kaldi data directory that lists its recordings.
pub(super) fn has_recordings(folder: &Path) -> bool {
    folder.join("utt2spk").exists() && folder.join("wav.scp").exists()
}

pub(super) fn is_command(audio: &str) -> bool {
    audio.ends_with('|')
}

/// Kaldi's relative paths start at the recipe's folder, which is usually two above the data.
fn audio_start(directory: &Path, example: &str) -> Option<PathBuf> {
    let mut starts = directory
        .ancestors()
        .map(PathBuf::from)
        .chain(std::env::current_dir());
    starts.find(|folder| folder.join(example).exists())
}
