//! The enrolled speakers: a file each, replaced whole under a lock.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use phonoprint_cache::Digest;
use phonoprint_corpus::{nearest_name, normalise_label};
use phonoprint_extract::{Marks, Material, Side, Workspace};
use serde::{Deserialize, Serialize};

use crate::store::Accepted;
use crate::{Error, Result, Store, disk};

/// A speaker as the store lists them.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Enrolled {
    /// Their name.
    pub speaker: String,
    /// The population that they are compared with, if one was given.
    pub group: Option<String>,
    /// How many sides they are enrolled on.
    pub sides: usize,
}

/// The content of one speaker's file.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Speaker {
    pub name: String,
    pub group: Option<String>,
    pub sides: Vec<Side>,
    pub marks: Marks,
    /// The digest of the system that the sides were extracted for.
    system: String,
}

impl Speaker {
    /// A speaker with no sides yet.
    pub fn new(name: &str, group: Option<String>) -> Self {
        Self {
            name: name.into(),
            group,
            ..Self::default()
        }
    }

    pub fn add(&mut self, new: Accepted) -> Result<()> {
        self.refuse_own(&new)?;
        self.marks = Marks::union([&self.marks, &new.marks]);
        self.sides.push(new.side);
        Ok(())
    }

    pub fn refuse_own(&self, new: &Accepted) -> Result<()> {
        if new.marks.is_among(&self.marks) {
            return Err(Error::Refused(format!(
                "{} holds material that {:?} is already enrolled on; use other speech",
                new.side.id, self.name
            )));
        }
        Ok(())
    }

    fn listed(&self) -> Enrolled {
        Enrolled {
            speaker: self.name.clone(),
            group: self.group.clone(),
            sides: self.sides.len(),
        }
    }
}

pub(crate) struct Speakers {
    store: PathBuf,
    system: String,
}

impl Speakers {
    pub fn new(store: &Path, system: Digest) -> Self {
        Self {
            store: store.into(),
            system: system.to_string(),
        }
    }

    pub fn get(&self, name: &str) -> Result<Speaker> {
        self.read(&self.path(name))?
            .ok_or_else(|| self.unknown(name))
    }

    /// By name.
    pub fn all(&self) -> Result<Vec<Speaker>> {
        let paths = self.files()?.into_iter().filter(|path| {
            !is_unfinished(path) && path.extension().is_some_and(|ending| ending == "bin")
        });
        let mut speakers: Vec<Speaker> = paths
            .filter_map(|path| self.read(&path).transpose())
            .collect::<Result<_>>()?;
        speakers.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(speakers)
    }

    fn read(&self, path: &Path) -> Result<Option<Speaker>> {
        match disk::read::<Speaker>(path)? {
            Some((speaker, _))
                if speaker.system != self.system || self.path(&speaker.name) != path =>
            {
                Err(Error::damaged(
                    path,
                    "it belongs to another store or speaker",
                ))
            }
            other => Ok(other.map(|(speaker, _)| speaker)),
        }
    }

    fn unknown(&self, name: &str) -> Error {
        let speakers = self.all().unwrap_or_default();
        Error::Request(
            match nearest_name(name, speakers.iter().map(|speaker| &*speaker.name)) {
                Some(nearest) => {
                    format!("no speaker {name:?} is enrolled; did you mean {nearest:?}?")
                }
                None => format!("no speaker {name:?} is enrolled; add one with `phonoprint enrol`"),
            },
        )
    }

    /// Keeps other writers out until dropped, and clears what a killed one left behind.
    fn lock(&self) -> Result<File> {
        let (path, folder) = (self.store.join("lock"), self.folder());
        let lock = File::create(&path)
            .and_then(|file| file.lock().map(|()| file))
            .map_err(Error::io(&path))?;
        fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        sync_folder(&self.store)?;
        self.files()?
            .iter()
            .filter(|path| is_unfinished(path))
            .try_for_each(|path| fs::remove_file(path).map_err(Error::io(path)))?;
        Ok(lock)
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let folder = self.folder();
        if !folder.exists() {
            return Ok(Vec::new());
        }
        fs::read_dir(&folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
            .map_err(Error::io(&folder))
    }

    fn folder(&self) -> PathBuf {
        self.store.join("speakers")
    }

    /// A name never becomes part of a path: its digest does.
    fn path(&self, name: &str) -> PathBuf {
        self.folder().join(format!(
            "{}.bin",
            Digest::of(normalise_label(name).as_bytes())
        ))
    }
}

fn is_unfinished(path: &Path) -> bool {
    path.is_file()
        && path
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with('.'))
}

/// Makes a rename or removal in the folder survive a power cut.
pub(crate) fn sync_folder(folder: &Path) -> Result<()> {
    if cfg!(unix) {
        File::open(folder)
            .and_then(|folder| folder.sync_all())
            .map_err(Error::io(folder))
    } else {
        Ok(())
    }
}

impl Store {
    /// Adds one side to a speaker, who may be new. Once this returns, the enrolment is on disk.
    pub fn enrol(
        &self,
        name: &str,
        group: Option<&str>,
        material: &Material,
        workspace: &Workspace,
    ) -> Result<Enrolled> {
        if name.trim().is_empty() {
            return Err(Error::Request(
                "the speaker's name is empty; give one".into(),
            ));
        }
        let group = group.map(|group| self.group(group)).transpose()?;
        let accepted = self.accept(material, workspace)?;
        let _lock = self.speakers.lock()?;
        let path = self.speakers.path(name);
        let mut speaker = self
            .speakers
            .read(&path)?
            .unwrap_or_else(|| Speaker::new(name, None));
        if let Some((own, given)) = speaker
            .group
            .as_ref()
            .zip(group.as_ref())
            .filter(|(own, given)| own != given)
        {
            return Err(Error::Request(format!(
                "{name:?} is in the group {own:?}, not {given:?}; to change that, remove and enrol them again"
            )));
        }
        speaker.group = speaker.group.or(group);
        speaker.system.clone_from(&self.speakers.system);
        speaker.add(accepted)?;
        disk::write(&path, &speaker)?;
        sync_folder(&self.speakers.folder())?;
        Ok(speaker.listed())
    }

    /// Everyone enrolled, by name.
    pub fn list(&self) -> Result<Vec<Enrolled>> {
        Ok(self.speakers.all()?.iter().map(Speaker::listed).collect())
    }

    /// Deletes all that the store holds of a speaker, even if their file is damaged.
    pub fn remove(&self, name: &str) -> Result<()> {
        let _lock = self.speakers.lock()?;
        let path = self.speakers.path(name);
        if !path.exists() {
            return Err(self.speakers.unknown(name));
        }
        fs::remove_file(&path).map_err(Error::io(&path))?;
        sync_folder(&self.speakers.folder())
    }
}
