//! The hidden list of the files that phonoprint wrote into a folder, each with its digest.
//!
//! A file that is not in it, or has been changed since, is the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use phonoprint_corpus::{Argument, write_atomically};
use phonoprint_extract::{Digest, Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};

const FILE: &str = ".phonoprint-written";

pub(crate) struct Ledger {
    folder: PathBuf,
    pub entries: BTreeMap<String, Entry>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// Whether the file belongs to the folder's one result, which the next run replaces.
    pub is_of_run: bool,
    /// What the file may hold. There are two digests while it is being replaced.
    pub digests: BTreeSet<String>,
}

impl Ledger {
    /// A ledger that is absent or damaged lists nothing.
    pub fn read(folder: &Path) -> Self {
        let bytes = std::fs::read(folder.join(FILE)).unwrap_or_default();
        let mut entries: BTreeMap<String, Entry> =
            serde_json::from_slice(&bytes).unwrap_or_default();
        entries.retain(|name, _| {
            Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        });
        let folder = folder.into();
        Self { folder, entries }
    }

    pub fn write(&self) -> Result<()> {
        let path = self.folder.join(FILE);
        let written = write_atomically(&path, |out| Ok(serde_json::to_writer(out, &self.entries)?));
        written.map_err(Error::output)
    }

    /// Whether the file is as phonoprint wrote it.
    pub fn is_ours(&self, name: &str) -> bool {
        let Some(entry) = self.entries.get(name) else {
            return false;
        };
        let digest = Digest::of_file(&self.folder.join(name));
        digest.is_ok_and(|digest| entry.digests.contains(&digest.to_string()))
    }

    /// Refuses to replace the user's file, or a run's file with anything but another run's.
    pub fn check_replaceable(&self, name: &str, by_run: bool) -> Result<()> {
        let path = self.folder.join(name);
        let problem = if path.symlink_metadata().is_err() {
            return Ok(());
        } else if !self.is_ours(name) {
            "phonoprint did not write this file, or it was edited since, so it will not be \
             overwritten; move it, or choose another folder"
        } else if self.entries[name].is_of_run && !by_run {
            "this is part of a run's result, so it will not be overwritten; choose another folder"
        } else {
            return Ok(());
        };
        Err(Error::at(ErrorKind::Output, &path, problem).cured_by(Argument::Out))
    }
}
