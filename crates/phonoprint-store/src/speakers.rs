//! The enrolled speakers: a file each, replaced whole under a lock.

use std::fs;
use std::path::{Path, PathBuf};

use phonoprint_corpus::{
    FileLock, folded, is_unfinished, nearest_name, normalise_label, sync_folder,
};
use phonoprint_extract::{ContentHashes, Digest, Error, ErrorKind, Result, Side};
use phonoprint_systems::stored;

use crate::disk::{self, damaged, io_error};
use crate::format::{EnrolledSide, SpeakerFile, VERSION};
use crate::sample::Sample;
use crate::screen::refusal;
use crate::version1;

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
    pub fn get(&self, name: &str) -> Result<SpeakerFile> {
        self.find(name)?.ok_or_else(|| self.unknown(name))
    }

    pub fn find(&self, name: &str) -> Result<Option<SpeakerFile>> {
        self.check_system()?;
        self.read(&self.path(name))
    }

    /// Everyone whose file can be read, by name, and an error for each other file.
    pub fn all(&self) -> Result<(Vec<SpeakerFile>, Vec<Error>)> {
        self.check_system()?;
        let mut speakers = Vec::new();
        let mut damaged = Vec::new();
        for path in self.files()? {
            // Hidden files are unfinished, or were put there by a file manager.
            let is_hidden = path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
            if !is_hidden && path.extension().is_some_and(|ending| ending == "bin") {
                match self.read(&path) {
                    Ok(speaker) => speakers.extend(speaker),
                    Err(error) => damaged.push(error),
                }
            }
        }
        speakers.sort_by(|a, b| a.name.cmp(&b.name));
        damaged.sort_by(|a, b| a.path.cmp(&b.path));
        Ok((speakers, damaged))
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
    pub fn save(&self, speaker: &mut SpeakerFile, _lock: &Lock) -> Result<()> {
        // An older release must refuse the store by its header, before it meets a newer file.
        if disk::read_version(&self.store)? < VERSION {
            disk::write_header(&self.store)?;
        }
        speaker.system.clone_from(&self.system);
        disk::write(&self.path(&speaker.name), speaker)
    }

    /// Deletes the speaker's file, even if it or the rest of the store is damaged.
    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.path(name);
        if !path.exists() {
            disk::read_version(&self.store)?;
            return Err(self.unknown(name));
        }
        let _lock = self.lock()?;
        if disk::is_version_1(&path) {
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
        let now = disk::stated_checksum(&self.store.join(disk::SYSTEM));
        if now.is_ok_and(|checksum| checksum == self.system) {
            return Ok(());
        }
        let problem = "the store was replaced or removed after it was opened; open it again";
        Err(Error::at(ErrorKind::Store, &self.store, problem))
    }

    fn read(&self, path: &Path) -> Result<Option<SpeakerFile>> {
        let Some(file) = disk::read::<SpeakerFile, version1::SpeakerFile>(path)? else {
            return Ok(None);
        };
        if file.record.system != self.system || self.path(&file.record.name) != path {
            return Err(damaged(path, "it belongs to another store or speaker"));
        }
        Ok(Some(file.record))
    }

    fn unknown(&self, name: &str) -> Error {
        let (speakers, _) = self.all().unwrap_or_default();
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

impl SpeakerFile {
    /// A speaker with no sides yet.
    pub fn new(name: &str, group: Option<String>) -> Self {
        Self {
            name: name.into(),
            group,
            ..Self::default()
        }
    }

    pub fn add(&mut self, Sample { whole, pieces }: &Sample) -> Result<()> {
        self.refuse_own(whole)?;
        self.hashes = ContentHashes::union([&self.hashes, whole.hashes()]);
        self.sides.push(EnrolledSide {
            name: whole.id.clone(),
            features: stored::Side::of(whole)?,
            pieces: pieces
                .iter()
                .map(stored::Side::of)
                .collect::<Result<_, _>>()?,
        });
        Ok(())
    }

    /// Refuses to enrol `side` under another `name` that looks like this speaker's, or with this
    /// speaker's material.
    pub fn refuse_double(&self, name: &str, side: &Side) -> Result<()> {
        if normalise_label(name) == normalise_label(&self.name) {
            return Ok(());
        }
        if folded(name) == folded(&self.name) {
            let message = format!(
                "{name:?} differs only in letter case or form from the enrolled {:?}; spell them \
                 alike if they are one person, or else choose another name",
                self.name
            );
            return Err(Error::new(ErrorKind::Request, message));
        }
        if side.hashes().is_largely_among(&self.hashes) {
            return Err(refusal(format!(
                "{} holds material that {:?} is already enrolled on, and one speech has one \
                 speaker; choose this speaker's own part of it, or remove the other",
                side.id, self.name
            )));
        }
        Ok(())
    }

    pub fn refuse_own(&self, side: &Side) -> Result<()> {
        if side.hashes().is_among(&self.hashes) {
            return Err(refusal(format!(
                "{} holds material that {:?} is already enrolled on; use other speech",
                side.id, self.name
            )));
        }
        Ok(())
    }
}
