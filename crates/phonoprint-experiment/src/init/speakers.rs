//! A folder with a subfolder for each speaker.

use std::collections::BTreeMap;
use std::path::Path;

use phonoprint_corpus::Manifest;
use phonoprint_extract::{Error, ErrorKind, FILE_KINDS, Result, kind_and_stem, relative_paths};

use super::found::{Found, FoundStream};
use super::trials::TRIALS;

/// The files of one kind, by their paths without the ending.
struct Kind {
    key: &'static str,
    files: BTreeMap<String, String>,
}

/// Each recording is a side. Files that differ only in their ending belong to one recording.
///
/// A further subfolder is a session. A recording outside one is a session only if the user says so,
/// and otherwise no side has a session.
pub(super) fn find(data: &Path, is_session_per_file: bool) -> Result<Found> {
    let without_files = |&(key, _)| Kind {
        key,
        files: BTreeMap::new(),
    };
    let mut kinds: Vec<Kind> = FILE_KINDS.iter().map(without_files).collect();
    let mut unused = Vec::new();
    for path in relative_paths(data)? {
        let (key, stem) = kind_and_stem(&path).unwrap_or_default();
        match kinds.iter_mut().find(|kind| kind.key == key) {
            Some(kind) if stem.contains('/') => unused.extend(kind.files.insert(stem.into(), path)),
            _ => unused.push(path),
        }
    }
    // The first kind that has most files decides what the recordings are.
    let fullest = kinds.iter().rev().max_by_key(|kind| kind.files.len());
    let stems = Vec::from_iter(fullest.iter().flat_map(|kind| kind.files.keys()));
    if stems.is_empty() {
        let problem = "found no recordings, lattices or transcripts; put each speaker's files in a \
                       subfolder of their own";
        return Err(Error::at(ErrorKind::Missing, data, problem));
    }
    let is_complete = |kind: &&Kind| kind.files.keys().eq(stems.iter().copied());
    let (complete, partial): (Vec<&Kind>, Vec<&Kind>) = kinds.iter().partition(is_complete);
    unused.extend(partial.iter().flat_map(|kind| kind.files.values().cloned()));

    let is_nested = |stem: &&&String| stem.matches('/').count() > 1;
    let in_subfolders = stems.iter().filter(is_nested).count();
    let has_sessions = is_session_per_file || in_subfolders == stems.len();
    let mut columns = vec!["side", "speaker"];
    columns.extend(has_sessions.then_some("session"));
    columns.extend(complete.iter().map(|kind| kind.key));
    let rows = stems.iter().map(|&stem| {
        let folders: Vec<&str> = stem.splitn(3, '/').collect();
        let mut row = vec![stem.clone(), folders[0].into()];
        row.extend(has_sessions.then(|| folders[..2].join("/")));
        row.extend(complete.iter().map(|kind| kind.files[stem].clone()));
        row
    });
    let streams = complete
        .iter()
        .map(|kind| FoundStream::new(kind.key, format!("{{{}}}", kind.key)));
    let mut notes = Vec::new();
    unused.retain(|path| !TRIALS.contains(&path.as_str()));
    if let Some(first) = unused.first() {
        notes.push(format!(
            "{} files are not used, such as {first:?}: they are of no known kind, in no speaker's \
             folder, or not there for every recording.",
            unused.len()
        ));
    }
    if has_sessions && in_subfolders > 0 {
        let note = "Each subfolder of a speaker's folder is taken as an occasion of its own. If they \
                    are not, correct or delete the manifest's `session` column.";
        notes.push(note.into());
    }
    Ok(Found {
        manifest: Manifest::from_rows(&columns, rows)?,
        streams: streams.collect(),
        notes,
    })
}
