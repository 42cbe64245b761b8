//! The files in a folder, and the kinds of stream that they can be.

use std::path::Path;

use phonoprint_corpus::AUDIO_ENDINGS;
use walkdir::WalkDir;

use crate::{Error, ErrorKind, Result};

/// Each stream key with the endings of its files.
pub const FILE_KINDS: &[(&str, &[&str])] = &[
    ("audio", AUDIO_ENDINGS),
    ("lattices", &["slf", "lat", "lattice"]),
    ("ctm", &["ctm"]),
    ("textgrid", &["textgrid"]),
    ("whisper", &["json"]),
    ("labels", &["lab", "rec"]),
    ("text", &["txt", "srt", "vtt", "stm", "eaf", "docx"]),
    ("vectors", &["npy"]),
];

/// The stream key that a path's ending suggests, and the path without that ending.
pub fn kind_and_stem(path: &str) -> Option<(&'static str, &str)> {
    let unpacked = path.strip_suffix(".gz").unwrap_or(path);
    let (stem, ending) = unpacked.rsplit_once('.')?;
    let ending = ending.to_lowercase();
    let (key, _) = FILE_KINDS
        .iter()
        .find(|(_, endings)| endings.contains(&&*ending))?;
    Some((key, stem))
}

/// Every file under `data` that is not hidden, in order, with `/` between folders.
pub fn relative_paths(data: &Path) -> Result<Vec<String>> {
    let walk = WalkDir::new(data)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name();
    let mut paths = Vec::new();
    for entry in walk
        .into_iter()
        .filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
    {
        let entry = entry.map_err(|cause| {
            Error::new(ErrorKind::BadFile, format!("{cause}; check the folder"))
        })?;
        if !entry.file_type().is_dir() {
            let relative = entry.path().strip_prefix(data).unwrap_or(entry.path());
            paths
                .push(Vec::from_iter(relative.iter().map(|part| part.to_string_lossy())).join("/"));
        }
    }
    Ok(paths)
}
