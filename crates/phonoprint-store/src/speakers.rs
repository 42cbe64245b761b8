//! The enrolled speakers: a file each, replaced whole under a lock.

use std::fs;
use std::path::{Path, PathBuf};

use phonoprint_corpus::{FileLock, is_unfinished, nearest_name, normalise_label, sync_folder};
use phonoprint_extract::{Digest, Error, ErrorKind, Result};
use rayon::prelude::*;

use crate::disk::{self, damaged, io_error};
use crate::format::{Prepared, SpeakerSummary, VERSION};
use crate::records::{self, Records};
use crate::speaker::{Claimant, Speaker};
use crate::version1;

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
pub(crate) struct Speakers {
    pub store: PathBuf,
    /// The checksum of the `system.bin` that was opened.
    pub system: String,
}

/// While this lives, no other process or thread changes the speakers.
pub(crate) struct Lock {
    _held: FileLock,
}

impl Speakers {
    /// Those of the store in `folder`, whose system is neither read nor checked.
    pub fn of_unopened(folder: &Path) -> Self {
        Self {
            store: folder.to_owned(),
            system: records::stated_checksum(&folder.join(disk::SYSTEM)).unwrap_or_default(),
        }
    }

    pub fn get(&self, name: &str) -> Result<Speaker> {
        self.find(name)?.ok_or_else(|| self.unknown(name))
    }

    pub fn find(&self, name: &str) -> Result<Option<Speaker>> {
        self.check_system()?;
        self.read_whole(&self.path(name))
    }

    pub fn claimant(&self, name: &str) -> Result<Claimant> {
        self.check_system()?;
        self.read_claimant(&self.path(name))?
            .ok_or_else(|| self.unknown(name))
    }

    /// Everyone's summary, by name. Unless this is `thorough`, the rest of each file goes unchecked.
    pub fn summaries(&self, thorough: bool) -> Result<Each<SpeakerSummary>> {
        let last = if thorough { SIDES } else { SUMMARY };
        let mut all =
            self.each(|path| self.read(path, last, |_, summary| Ok(summary), |old| old.summary))?;
        all.readable.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(all)
    }

    /// Reads every speaker's file with `read`, on all threads and in no order.
    pub fn each<T: Send>(
        &self,
        read: impl Fn(&Path) -> Result<Option<T>> + Sync,
    ) -> Result<Each<T>> {
        self.check_system()?;
        let mut paths = self.files()?;
        // Hidden files are unfinished, or were put there by a file manager.
        paths.retain(|path| {
            let is_hidden = path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
            !is_hidden && path.extension().is_some_and(|ending| ending == "bin")
        });
        let results: Vec<_> = paths.par_iter().map(|path| read(path)).collect();
        let (mut readable, mut damaged) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok(speaker) => readable.extend(speaker),
                Err(error) => damaged.push(error),
            }
        }
        damaged.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Each { readable, damaged })
    }

    pub fn read_claimant(&self, path: &Path) -> Result<Option<Claimant>> {
        let with_models = |records: &Records, summary| {
            let prepared: Box<Prepared> = records.get(PREPARED)?;
            Ok(prepared
                .models
                .is_some()
                .then(|| Claimant::Prepared(summary, prepared)))
        };
        match self.read(path, PREPARED, with_models, |old| {
            Some(Claimant::Whole(old))
        })? {
            Some(None) => Ok(self.read_whole(path)?.map(Claimant::Whole)),
            other => Ok(other.flatten()),
        }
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
    pub fn save(&self, speaker: &mut Speaker, prepared: &Prepared, _lock: &Lock) -> Result<()> {
        // An older release must refuse the store by its header, before it meets a newer file.
        if disk::read_version(&self.store)? < VERSION {
            disk::write_header(&self.store)?;
        }
        speaker.summary.system.clone_from(&self.system);
        let path = &self.path(&speaker.summary.name);
        let encoded = [
            records::encode(path, &speaker.summary)?,
            records::encode(path, prepared)?,
            records::encode(path, &speaker.sides)?,
        ];
        records::write(path, &encoded)
    }

    /// Deletes the speaker's file, even if it or the rest of the store is damaged.
    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.path(name);
        if !path.exists() {
            disk::read_version(&self.store)?;
            return Err(self.unknown(name));
        }
        let _lock = self.lock()?;
        if records::is_version_1(&path) {
            tracing::warn!(
                "an earlier release enrolled {name:?}, so what it cached of them cannot be traced; \
                 clear the cache to be rid of it"
            );
        }
        fs::remove_file(&path).map_err(io_error(&path))?;
        sync_folder(&self.folder()).map_err(Error::output)
    }

    /// Refuses to mix the system that was opened with the speakers of one that has replaced it.
    fn check_system(&self) -> Result<()> {
        let now = records::stated_checksum(&self.store.join(disk::SYSTEM));
        if now.is_ok_and(|checksum| checksum == self.system) {
            return Ok(());
        }
        let problem = "the store was replaced or removed after it was opened; open it again";
        Err(Error::at(ErrorKind::Store, &self.store, problem))
    }

    pub fn read_whole(&self, path: &Path) -> Result<Option<Speaker>> {
        let whole = |records: &Records, summary| {
            Ok(Speaker {
                summary,
                sides: records.get(SIDES)?,
            })
        };
        self.read(path, SIDES, whole, |old| old)
    }

    /// Reads a file up to its record `last`. One of version 1 is always read whole.
    fn read<T>(
        &self,
        path: &Path,
        last: usize,
        from_records: impl FnOnce(&Records, SpeakerSummary) -> Result<T>,
        from_version_1: impl FnOnce(Speaker) -> T,
    ) -> Result<Option<T>> {
        let Some(records) = Records::read(path, RECORDS, last + 1)? else {
            return Ok(None);
        };
        let check = |summary: &SpeakerSummary| {
            if summary.system != self.system || self.path(&summary.name) != path {
                return Err(damaged(path, "it belongs to another store or speaker"));
            }
            Ok(())
        };
        if records.is_version_1() {
            let speaker = Speaker::from(records.get::<version1::SpeakerFile>(0)?);
            return check(&speaker.summary).map(|()| Some(from_version_1(speaker)));
        }
        let summary = records.get(SUMMARY)?;
        check(&summary)?;
        from_records(&records, summary).map(Some)
    }

    fn unknown(&self, name: &str) -> Error {
        let speakers = self.summaries(false).map_or(Vec::new(), |all| all.readable);
        let message = match nearest_name(name, speakers.iter().map(|speaker| &*speaker.name)) {
            Some(nearest) => format!("no speaker {name:?} is enrolled; did you mean {nearest:?}?"),
            None => format!("no speaker {name:?} is enrolled; enrol them first"),
        };
        Error::new(ErrorKind::Request, message)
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
