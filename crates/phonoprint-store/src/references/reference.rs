//! Reference speakers as a caller hands them over.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use phonoprint_error::{Error, ErrorKind, Result};
use phonoprint_extract::{Streams, kind_and_stem, relative_paths};

use crate::Material;

/// Files that Windows puts into folders, and hides there.
const OF_WINDOWS: [&str; 2] = ["thumbs.db", "desktop.ini"];

/// How the names of files start that say what a folder holds.
const NOTES: [&str; 3] = ["readme", "licence", "license"];

/// One speaker who is like the case in language, style and channel, and is no party to it.
#[derive(Debug, Clone, PartialEq)]
pub struct Reference {
    /// What answers call them.
    pub name: String,
    /// One side of theirs.
    pub material: Material,
}

/// The references at some `paths`, as a store of these `streams` takes them.
pub(crate) fn find(paths: &[PathBuf], streams: &Streams) -> Result<Vec<Reference>> {
    let mut patterns = streams.values().map(|stream| &stream.pattern);
    let first = patterns.next();
    let reads_one_file = patterns.all(|own| Some(own) == first);
    let mut references = Vec::new();
    let mut speakers: BTreeMap<(PathBuf, String), Vec<PathBuf>> = BTreeMap::new();
    for path in paths {
        let (folder, files) = files_at(path)?;
        for file in files {
            let name = match (file.split_once('/'), kind_and_stem(&file)) {
                (Some((subfolder, _)), _) => subfolder,
                (None, Some((_, stem))) if !reads_one_file => stem,
                (None, _) => &file,
            };
            speakers
                .entry((folder.clone(), name.into()))
                .or_default()
                .push(folder.join(&file));
        }
    }
    for ((folder, name), files) in &speakers {
        let mut material = Material::default();
        for file in files {
            material = material.and(if reads_one_file {
                Material::from_path(file)
            } else {
                by_ending(file, streams)?
            });
        }
        let is_ambiguous = speakers.keys().filter(|(_, other)| other == name).count() > 1;
        let name = if is_ambiguous {
            folder.join(name).display().to_string()
        } else {
            name.clone()
        };
        references.push(Reference { name, material });
    }
    Ok(references)
}

/// A folder, and the files that a path stands for in it.
fn files_at(path: &Path) -> Result<(PathBuf, Vec<String>)> {
    if !path
        .metadata()
        .map_err(|cause| Error::unreadable(path, &cause))?
        .is_dir()
    {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        return Ok((path.parent().unwrap_or(path).into(), vec![name.into()]));
    }
    let mut files = relative_paths(path)?;
    files.retain(|file| {
        let name = file.rsplit('/').next().unwrap_or_default().to_lowercase();
        let is_note = NOTES.iter().any(|start| name.starts_with(start));
        if is_note {
            tracing::warn!(
                "{} is skipped, since its name suggests a note and not a reference",
                path.join(file).display()
            );
        }
        !is_note && !OF_WINDOWS.contains(&&*name)
    });
    if files.is_empty() {
        let problem = "holds no references; put a file or a subfolder for each speaker into it";
        return Err(Error::at(ErrorKind::Missing, path, problem));
    }
    Ok((path.into(), files))
}

/// A file, for those of the `streams` that read its kind. They must all read the same files.
fn by_ending(file: &Path, streams: &Streams) -> Result<Material> {
    let kind = kind_and_stem(&file.to_string_lossy()).map(|(kind, _)| kind);
    let readers = Vec::from_iter(streams.values().filter(|own| Some(&*own.files_key) == kind));
    if readers.is_empty() || readers.iter().any(|own| own.pattern != readers[0].pattern) {
        let problem = format!(
            "its ending does not show which of the streams {:?} it is for; rename it, or give the references through the library",
            streams.keys()
        );
        return Err(Error::at(ErrorKind::Request, file, problem));
    }
    let each = readers
        .iter()
        .map(|own| Material::from_path(file).in_stream(&own.name));
    Ok(each.fold(Material::default(), Material::and))
}
