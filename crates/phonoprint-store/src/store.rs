//! Opening a store, and turning a user's files into a side that it will judge.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use phonoprint_extract::{Marks, Material, Selection, Side, Stream, Streams, Workspace};

use crate::speakers::Speakers;
use crate::train::Trained;
use crate::{Error, Result, disk};

/// An open store.
pub struct Store {
    pub(crate) trained: Trained,
    pub(crate) streams: Streams,
    pub(crate) speakers: Speakers,
}

/// A side that has passed the store's checks.
pub(crate) struct Accepted {
    pub side: Side,
    pub marks: Marks,
}

impl Store {
    /// Opens the store in `folder`, checking its version and its system.
    pub fn open(folder: &Path) -> Result<Self> {
        disk::check_header(folder)?;
        let path = folder.join(disk::SYSTEM);
        let (trained, digest): (Trained, _) =
            disk::read(&path)?.ok_or_else(|| Error::damaged(&path, "the file is missing"))?;
        let mut streams = Streams::new();
        for (name, stored) in &trained.streams {
            let table = stored
                .settings
                .parse()
                .map_err(|cause| Error::damaged(&path, cause))?;
            let stream = Stream::new(
                name,
                vec![name.clone()],
                table,
                &stored.root,
                stored.attachments.clone(),
            );
            streams.insert(
                name.clone(),
                Arc::new(stream.map_err(|cause| Error::damaged(&path, cause))?),
            );
        }
        Ok(Self {
            trained,
            streams,
            speakers: Speakers::new(folder, digest),
        })
    }

    /// One side made of `files`. Each is `STREAM=FILE`, or a plain path if all the streams read the same files.
    pub fn material(&self, files: &[PathBuf], selection: &Selection) -> Result<Material> {
        let names: Vec<&String> = self.streams.keys().collect();
        let first = &self.streams[names[0]];
        let mut material = Material::default();
        for file in files {
            let named = self.streams.values().find_map(|stream| {
                Some((
                    stream,
                    file.to_str()?
                        .strip_prefix(&stream.name)?
                        .strip_prefix('=')?,
                ))
            });
            let targets: Vec<(&Arc<Stream>, &Path)> = match named {
                Some((stream, path)) => vec![(stream, Path::new(path))],
                None if self
                    .streams
                    .values()
                    .all(|stream| stream.has_files_of(first)) =>
                {
                    self.streams
                        .values()
                        .map(|stream| (stream, file.as_path()))
                        .collect()
                }
                None => {
                    return Err(Error::Request(format!(
                        "this store has the streams {names:?}; give {} as STREAM=FILE",
                        file.display()
                    )));
                }
            };
            for (stream, path) in targets {
                let input = stream.input(path, selection);
                let inputs = material.0.entry(stream.name.clone()).or_default();
                if inputs.iter().any(|other| other.path == input.path) {
                    return Err(Error::Request(format!(
                        "{} is given twice; name each file once",
                        path.display()
                    )));
                }
                if selection.spans.is_some() && !inputs.is_empty() {
                    return Err(Error::Request(
                        "segments are times in one recording; give one file".into(),
                    ));
                }
                inputs.push(input);
            }
        }
        match names.iter().find(|name| !material.0.contains_key(**name)) {
            Some(name) => Err(Error::Request(format!(
                "there is no file for stream {name:?}; add {name}=FILE"
            ))),
            None => Ok(material),
        }
    }

    /// Extracts a side, refusing what the background cannot judge or already holds.
    pub(crate) fn accept(&self, material: &Material, workspace: &Workspace) -> Result<Accepted> {
        let (side, marks) = material.extract(&self.streams, &self.trained.needs, workspace)?;
        if marks.is_among(&self.trained.background.marks) {
            return Err(Error::Refused(format!(
                "{} holds material that is in the store's background; train the store without this speaker, as with --exclude-fold",
                side.id
            )));
        }
        self.trained
            .screens
            .iter()
            .try_for_each(|screen| screen.check(&side))?;
        Ok(Accepted { side, marks })
    }

    /// The background's own spelling of a group.
    pub(crate) fn group(&self, name: &str) -> Result<String> {
        let groups = &self.trained.background.groups;
        let found = groups.get(name).or_else(|| {
            groups
                .iter()
                .find(|group| group.to_lowercase() == name.to_lowercase())
        });
        found.cloned().ok_or_else(|| {
            Error::Request(format!("the background has no group {name:?}, only {groups:?}; choose one, or train on the right population"))
        })
    }
}
