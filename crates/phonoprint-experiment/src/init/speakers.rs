//! A folder with a subfolder for each speaker.

use std::collections::BTreeMap;
use std::path::Path;

use phonoprint_corpus::Manifest;
use walkdir::WalkDir;

use super::Found;
use crate::{Error, Result};

/// Each stream key with the endings of its files.
const KINDS: &[(&str, &[&str])] = &[
    ("audio", &["wav", "flac", "ogg", "oga", "mp3", "sph"]),
    ("lattices", &["slf", "lat", "lattice"]),
    ("ctm", &["ctm"]),
    ("textgrid", &["textgrid"]),
    ("whisper", &["json"]),
    ("labels", &["lab", "rec"]),
    ("text", &["txt"]),
    ("vectors", &["npy"]),
];

/// Each recording is a side and a session of its own, unless a further subfolder groups it with
/// others into one session. Files that differ only in their ending belong to one recording.
pub(super) fn find(data: &Path) -> Result<Found> {
    // By kind, then by path without its ending.
    let mut files: Vec<BTreeMap<String, String>> = vec![BTreeMap::new(); KINDS.len()];
    let mut unused = Vec::new();
    let walk = WalkDir::new(data)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    for entry in walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let entry = entry.map_err(|cause| Error::Invalid(format!("{cause}; check the folder")))?;
        if entry.file_type().is_dir() {
            continue;
        }
        let parts = entry
            .path()
            .strip_prefix(data)
            .unwrap_or(entry.path())
            .iter();
        let path = parts
            .map(|part| part.to_string_lossy())
            .collect::<Vec<_>>()
            .join("/");
        let known = path
            .strip_suffix(".gz")
            .unwrap_or(&path)
            .rsplit_once('.')
            .and_then(|(stem, ending)| {
                Some((
                    KINDS
                        .iter()
                        .position(|kind| kind.1.contains(&&*ending.to_lowercase()))?,
                    stem.to_owned(),
                ))
            });
        match known.filter(|_| entry.depth() > 1) {
            Some((kind, stem)) => unused.extend(files[kind].insert(stem, path)),
            None => unused.push(path),
        }
    }
    let Some(main) = files
        .iter()
        .rev()
        .max_by_key(|files| files.len())
        .filter(|files| !files.is_empty())
    else {
        return Err(Error::Invalid(format!(
            "{}: found no recordings, lattices or transcripts; put each speaker's files in a subfolder of their own",
            data.display()
        )));
    };
    let kinds: Vec<usize> = (0..KINDS.len())
        .filter(|&kind| files[kind].keys().eq(main.keys()))
        .collect();
    unused.extend(
        (0..KINDS.len())
            .filter(|kind| !kinds.contains(kind))
            .flat_map(|kind| files[kind].values().cloned()),
    );

    let row = |stem: &String| {
        let mut parts = stem.splitn(3, '/');
        let (speaker, recording) = (
            parts.next().unwrap_or_default(),
            parts.next().unwrap_or_default(),
        );
        let paths = kinds.iter().map(|&kind| files[kind][stem].clone());
        [
            stem.clone(),
            speaker.into(),
            format!("{speaker}/{recording}"),
        ]
        .into_iter()
        .chain(paths)
        .collect()
    };
    let columns: Vec<&str> = ["side", "speaker", "session"]
        .into_iter()
        .chain(kinds.iter().map(|&kind| KINDS[kind].0))
        .collect();
    let note = |first| {
        format!(
            "{} files are not used, such as {first:?}: they are of no known kind, in no speaker's folder, or not there for every recording.",
            unused.len()
        )
    };
    Ok(Found {
        manifest: Manifest::from_rows(&columns, main.keys().map(row))?,
        streams: kinds
            .iter()
            .map(|&kind| (KINDS[kind].0, format!("{{{}}}", KINDS[kind].0)))
            .collect(),
        notes: unused.first().map(note).into_iter().collect(),
    })
}
