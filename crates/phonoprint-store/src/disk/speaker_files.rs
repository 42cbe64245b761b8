//! The enrolled speakers: a file each, replaced whole under a lock.

use std::fs;
use std::path::{Path, PathBuf};

use phonoprint_corpus::{is_unfinished, nearest_name, normalise_label, sync_folder};
use phonoprint_error::{Error, Result};
use phonoprint_extract::Digest;
use phonoprint_process::FileLock;
use rayon::iter::Either;
use rayon::prelude::*;

use super::format::{SpeakerSummary, VERSION};
use super::header::{damaged, io_error};
use super::layers::Seal;
use super::records::Records;
use super::{header, migration, records};
use crate::speakers::speaker::Speaker;

/// The places of the records in a speaker's file, and their number.
const SUMMARY: usize = 0;
const PREPARED: usize = 1;
const SIDES: usize = 2;
const RECORDS: usize = 3;

/// What was made of each speaker's file that can be read, and an error for each other file.
pub(crate) struct Each<T> {
    pub readable: Vec<T>,
    pub damaged: Vec<Error>,
}

/// The speakers' files of one store. Nothing of them is remembered between calls.
pub(crate) struct SpeakerFiles {
    pub store: PathBuf,
    /// That of the store as it was opened.
    pub seal: Seal,
}

/// How much of a speaker's file is read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    Summary,
    /// The summary, once the whole file has passed its checksum.
    CheckedSummary,
    /// The summary and what was prepared, or the sides if nothing was.
    ForRating,
    /// The summary and the sides.
    Whole,
}

/// While this lives, no other process or thread changes the speakers.
pub(crate) struct Lock {
    _held: FileLock,
}

impl SpeakerFiles {
    /// Those of the store in `folder`, whose system is neither read nor checked.
    pub fn of_unopened(folder: &Path) -> Self {
        Self {
            store: folder.to_owned(),
            seal: Seal::of(folder),
        }
    }

    pub fn get(&self, name: &str, depth: Depth) -> Result<Speaker> {
        self.find(name, depth)?.ok_or_else(|| self.unknown(name))
    }

    pub fn find(&self, name: &str, depth: Depth) -> Result<Option<Speaker>> {
        self.seal.check()?;
        self.read(&self.path(name), depth)
    }

    /// Everyone's summary, by name.
    pub fn summaries(&self, depth: Depth) -> Result<Each<SpeakerSummary>> {
        let Each { readable, damaged } = self.read_each(&self.paths()?, depth);
        let mut readable = Vec::from_iter(readable.into_iter().map(|speaker| speaker.summary));
        readable.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Each { readable, damaged })
    }

    /// Where everyone's file is.
    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        self.seal.check()?;
        let mut paths = self.files()?;
        // Hidden files are unfinished, or were put there by a file manager.
        paths.retain(|path| {
            let is_hidden = path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
            !is_hidden && path.extension().is_some_and(|ending| ending == "bin")
        });
        paths.sort();
        Ok(paths)
    }

    /// Reads some of those files, on all threads. One that has been removed meanwhile is left out.
    pub fn read_each(&self, paths: &[PathBuf], depth: Depth) -> Each<Speaker> {
        let read = paths
            .par_iter()
            .filter_map(|path| self.read(path, depth).transpose());
        let (readable, damaged) =
            read.partition_map(|read| read.map_or_else(Either::Right, Either::Left));
        Each { readable, damaged }
    }

    /// Waits for other writers, and clears what a killed one left behind.
    pub fn lock(&self) -> Result<Lock> {
        let path = self.store.join("lock");
        let held = FileLock::acquire(&path).map_err(io_error(&path))?;
        fs::create_dir_all(self.folder()).map_err(io_error(&self.folder()))?;
        sync_folder(&self.store).map_err(Error::output)?;
        for path in self.files()?.iter().filter(|path| is_unfinished(path)) {
            fs::remove_file(path).map_err(io_error(path))?;
        }
        Ok(Lock { _held: held })
    }

    /// Replaces the speaker's file. Once this returns, it is on disk.
    pub fn save(&self, speaker: &mut Speaker, _lock: &Lock) -> Result<()> {
        // An older release must refuse the store by its header, before it meets a newer file.
        if header::read_version(&self.store)? < VERSION {
            header::write_header(&self.store, None)?;
        }
        speaker.summary.system.clone_from(&self.seal.checksum);
        let path = &self.path(&speaker.summary.name);
        let encoded = [
            records::encode(path, &speaker.summary)?,
            records::encode(path, &speaker.prepared)?,
            records::encode(path, &speaker.sides)?,
        ];
        records::write(path, &encoded).map(drop)
    }

    /// Deletes the speaker's file, even if it or the rest of the store is damaged.
    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.path(name);
        if !path.exists() {
            header::read_version(&self.store)?;
            return Err(self.unknown(name));
        }
        let _lock = self.lock()?;
        if !migration::can_trace_cache(&path) {
            tracing::warn!(
                "an earlier release enrolled {name:?}, so what it cached of them cannot be traced; \
                 clear the cache to be rid of it"
            );
        }
        fs::remove_file(&path).map_err(io_error(&path))?;
        sync_folder(&self.folder()).map_err(Error::output)
    }

    fn read(&self, path: &Path, depth: Depth) -> Result<Option<Speaker>> {
        let last = match depth {
            Depth::Summary => SUMMARY,
            Depth::ForRating => PREPARED,
            Depth::CheckedSummary | Depth::Whole => SIDES,
        };
        let Some(records) = Records::read(path, RECORDS, last + 1)? else {
            return Ok(None);
        };
        let speaker = match migration::speaker(&records)? {
            Some(whole) => whole,
            None => Speaker {
                summary: records.get(SUMMARY)?,
                prepared: (depth == Depth::ForRating)
                    .then(|| records.get(PREPARED).ok())
                    .flatten(),
                sides: if depth == Depth::Whole {
                    records.get(SIDES)?
                } else {
                    Vec::new()
                },
            },
        };
        if speaker.summary.system != self.seal.checksum || self.path(&speaker.summary.name) != path
        {
            return Err(damaged(path, "it belongs to another store or speaker"));
        }
        if depth == Depth::ForRating && speaker.prepared.is_none() && speaker.sides.is_empty() {
            return self.read(path, Depth::Whole);
        }
        Ok(Some(speaker))
    }

    fn unknown(&self, name: &str) -> Error {
        let speakers = self
            .summaries(Depth::Summary)
            .map_or(Vec::new(), |all| all.readable);
        let message = match nearest_name(name, speakers.iter().map(|speaker| &*speaker.name)) {
            Some(nearest) => format!("no speaker {name:?} is enrolled; did you mean {nearest:?}?"),
            None => format!("no speaker {name:?} is enrolled; enrol them first"),
        };
        Error::request(message)
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let folder = self.folder();
        if !folder.exists() {
            return Ok(Vec::new());
        }
        let entries = fs::read_dir(&folder).map_err(io_error(&folder))?;
        entries
            .map(|entry| Ok(entry.map_err(io_error(&folder))?.path()))
            .collect()
    }

    fn folder(&self) -> PathBuf {
        self.store.join("speakers")
    }

    /// A name never becomes part of a path: its digest does.
    fn path(&self, name: &str) -> PathBuf {
        let digest = Digest::of(normalise_label(name).as_bytes());
        self.folder().join(format!("{digest}.bin"))
    }
}
