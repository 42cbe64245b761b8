//! Finding each recording's anonymised copy.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use itertools::Itertools;
use phonoprint_corpus::{ManifestTable, ManifestUtterance};
use phonoprint_extract::{Error, ErrorKind, Result, kind_and_stem, list_some, relative_paths};

use super::found::{Found, FoundStream};
use super::kaldi;

/// The anonymised files of one kind, by each name that they may go by.
#[derive(Default)]
struct Copies(HashMap<String, Vec<PathBuf>>);

/// Gives each stream the files that `folders` have for it, in a new column of the manifest. A stream
/// of text that has none keeps its own, and any other is dropped.
pub(super) fn add(found: &mut Found, folders: &[PathBuf]) -> Result<()> {
    let by_kind = if folders.iter().all(|folder| kaldi::has_recordings(folder)) {
        in_kaldi_directories(found, folders)?
    } else {
        in_folders(folders)?
    };
    let mut table = ManifestTable::default();
    table.append(&found.manifest);
    let mut streams = Vec::new();
    for mut stream in std::mem::take(&mut found.streams) {
        let key = stream.key;
        // A Kaldi directory's transcripts are one file, which has no copy for each recording.
        let has_own_files = stream.pattern == format!("{{{key}}}");
        if let Some(copies) = by_kind.get(key).filter(|_| has_own_files) {
            let paths = copies.of_each_recording(found, key)?;
            let column = format!("anonymised_{key}");
            table.set(&column, 0, |cell| {
                let recording = cell("recording").or(cell("side"))?;
                paths.get(recording).cloned()
            });
            stream.anonymised = Some(format!("{{{column}}}"));
        } else if key == "text" {
            stream.anonymised = Some(stream.pattern.clone());
            let note = "The anonymiser is taken to keep the words, so the transcripts stand for both \
                        versions. If it does not, change or remove that stream.";
            found.notes.push(note.into());
        } else {
            found.notes.push(format!(
                "There are no anonymised `{key}` files, so that stream is left out."
            ));
            continue;
        }
        streams.push(stream);
    }
    let is_unchanged = |own: &FoundStream| own.anonymised.as_ref() == Some(&own.pattern);
    if streams.iter().all(is_unchanged) {
        let problem = "has no files of a kind that the originals have; check the folder";
        return Err(Error::at(ErrorKind::Missing, &folders[0], problem));
    }
    found.streams = streams;
    found.manifest = table.finish("")?;
    Ok(())
}

/// The name of the recording that a row is from.
fn recording(row: &ManifestUtterance) -> &str {
    row.get("recording").or(row.get("side")).unwrap_or_default()
}

fn last_part(stem: &str) -> &str {
    stem.rsplit('/').next().unwrap_or(stem)
}

fn in_folders(folders: &[PathBuf]) -> Result<HashMap<&'static str, Copies>> {
    let mut by_kind: HashMap<_, Copies> = HashMap::new();
    for folder in folders {
        for path in relative_paths(folder)? {
            if let Some((key, stem)) = kind_and_stem(&path) {
                let copies = by_kind.entry(key).or_default();
                copies.add(stem, folder.join(&path));
                copies.add(last_part(stem), folder.join(&path));
            }
        }
    }
    Ok(by_kind)
}

fn in_kaldi_directories(
    found: &Found,
    folders: &[PathBuf],
) -> Result<HashMap<&'static str, Copies>> {
    let rows = found.manifest.utterances();
    let originals: HashMap<_, _> = rows.map(|row| (&row.id, row)).collect();
    let mut copies = Copies::default();
    for folder in folders {
        let anonymised = kaldi::find(std::slice::from_ref(folder), false)?.manifest;
        for row in anonymised.utterances() {
            let refuse = |problem: &str| {
                let problem = format!("utterance {:?} {problem}", row.id);
                Err(Error::bad_file(folder, problem))
            };
            let audio = row.get("audio").unwrap_or_default();
            if kaldi::is_command(audio) {
                return refuse(
                    "comes from a command, and those are never run; give its file in wav.scp",
                );
            }
            if let Some(original) = originals.get(&row.id) {
                if (original.start, original.end) != (row.start, row.end) {
                    return refuse(
                        "has other times than its original; give both the same `segments`, or none",
                    );
                }
                copies.add(recording(original), folder.join(audio));
            }
        }
    }
    Ok([("audio", copies)].into())
}

impl Copies {
    fn add(&mut self, name: &str, path: PathBuf) {
        let paths = self.0.entry(name.into()).or_default();
        if !paths.contains(&path) {
            paths.push(path);
        }
    }

    /// A copy has its recording's place in the folder, or else a name that no other recording has.
    fn of_each_recording(&self, found: &Found, key: &str) -> Result<HashMap<String, String>> {
        let recordings = BTreeSet::from_iter(found.manifest.utterances().map(recording));
        let namesakes = recordings.iter().counts_by(|name| last_part(name));
        let (mut paths, mut problems) = (HashMap::new(), Vec::new());
        for name in recordings {
            let short = last_part(name);
            let by_last_part = self.0.get(short).filter(|_| namesakes[short] == 1);
            match self.0.get(name).or(by_last_part).map(Vec::as_slice) {
                Some([path]) => drop(paths.insert(name.into(), path.to_string_lossy().into())),
                Some([one, other, ..]) => {
                    let (one, other) = (one.display(), other.display());
                    problems.push(format!("{name:?} has both {one} and {other}"));
                }
                _ => problems.push(format!("{name:?} has none")),
            }
        }
        if problems.is_empty() {
            return Ok(paths);
        }
        let message = format!(
            "each recording needs one anonymised `{key}` file, the background's too; give it the \
             original's name, and its subfolders if names repeat:{}",
            list_some(&problems)
        );
        Err(Error::new(ErrorKind::Missing, message))
    }
}
