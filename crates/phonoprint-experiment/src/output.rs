//! Writing a set of files into a folder: all of them or none, and never over someone else's.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use phonoprint_corpus::{Argument, create_private_folder, write_atomically, write_privately};
use phonoprint_extract::{Digest, Error, ErrorKind, Result};
use phonoprint_process::{FileLock, hold_off_exit};
use rayon::prelude::*;

use crate::ledger::{Entry, Ledger};

const LOCK: &str = ".phonoprint-lock";
const STAGING: &str = ".phonoprint-unfinished";

type Writer<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'a>;

/// Files waiting to be written.
pub struct Output<'a> {
    folder: PathBuf,
    /// Whether the files hold personal data, and so are written for their owner alone.
    pub(crate) is_private: bool,
    names: Vec<String>,
    writers: Vec<Writer<'a>>,
}

impl<'a> Output<'a> {
    /// No files yet. The folder is made when they are written.
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            is_private: false,
            names: Vec::new(),
            writers: Vec::new(),
        }
    }

    /// Refuses early a folder in which a run's files of these names could not be written.
    pub(crate) fn check(folder: &Path, names: &[String]) -> Result<()> {
        let existing = folder.ancestors().find(|folder| folder.exists());
        let probe = tempfile::tempfile_in(existing.unwrap_or(Path::new(".")));
        probe.map_err(|cause| cannot_write(folder, cause))?;
        let ledger = Ledger::read(folder);
        names
            .iter()
            .try_for_each(|name| ledger.check_replaceable(name, true))
    }

    /// Adds a file, named by a relative path, whose content `write` makes.
    pub fn add(
        &mut self,
        name: impl Into<String>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'a,
    ) {
        self.names.push(name.into());
        self.writers.push(Box::new(write));
    }

    /// Adds a file with this content.
    pub fn add_bytes(&mut self, name: impl Into<String>, content: impl AsRef<[u8]> + Send + 'a) {
        self.add(name, move |out| out.write_all(content.as_ref()));
    }

    /// Adds a report's files.
    pub fn add_files(&mut self, files: Vec<phonoprint_report::File>) {
        for file in files {
            self.add_bytes(file.name, file.content);
        }
    }

    /// Writes the files as the folder's result, and removes what is left of an earlier one.
    pub fn publish(self) -> Result<()> {
        self.write(true)
    }

    /// Writes the files beside whatever else the folder holds.
    pub fn add_to_folder(self) -> Result<()> {
        self.write(false)
    }

    fn write(self, is_of_run: bool) -> Result<()> {
        let _uninterrupted = hold_off_exit();
        let folder = self.folder.clone();
        if self.is_private {
            let parent = folder.parent().unwrap_or(&folder);
            let made = fs::create_dir_all(parent).and_then(|()| create_private_folder(&folder));
            made.map_err(|cause| cannot_write(&folder, cause))?;
        }
        let _lock = lock(&folder)?;
        let mut ledger = Ledger::read(&folder);
        for name in &self.names {
            ledger.check_replaceable(name, is_of_run)?;
        }
        let written = self.stage_and_move(&mut ledger, is_of_run);
        // Anything left here is removed by the next writer.
        let _ = fs::remove_dir_all(folder.join(STAGING));
        written
    }

    fn stage_and_move(self, ledger: &mut Ledger, is_of_run: bool) -> Result<()> {
        let folder = &self.folder;
        let failed = |cause: io::Error| cannot_write(folder, cause);
        let staged = |index: usize| folder.join(STAGING).join(index.to_string());
        fs::create_dir_all(folder.join(STAGING)).map_err(failed)?;
        let stage = |(index, write): (usize, Writer)| {
            let written = if self.is_private {
                write_privately(&staged(index), write)
            } else {
                write_atomically(&staged(index), write)
            };
            written.map_err(|error| cannot_write(folder, error.cause()))?;
            Ok(Digest::of_file(&staged(index)).map_err(failed)?.to_string())
        };
        let digests = self.writers.into_par_iter().enumerate().map(stage);
        let digests: Vec<String> = digests.collect::<Result<_>>()?;

        // While files are moved, the ledger accepts both the old content and the new.
        let mut new = BTreeMap::new();
        for (name, digest) in self.names.iter().zip(digests) {
            let entry = ledger.entries.entry(name.clone()).or_default();
            entry.is_of_run = is_of_run;
            entry.digests.insert(digest.clone());
            let digests = [digest].into();
            new.insert(name.clone(), Entry { is_of_run, digests });
            fs::create_dir_all(folder.join(name).parent().unwrap_or(folder)).map_err(failed)?;
        }
        ledger.write()?;
        for (index, name) in self.names.iter().enumerate() {
            fs::rename(staged(index), folder.join(name)).map_err(failed)?;
        }
        if is_of_run {
            for (name, entry) in &ledger.entries {
                if entry.is_of_run && !new.contains_key(name) && ledger.is_ours(name) {
                    fs::remove_file(folder.join(name)).map_err(failed)?;
                }
            }
            ledger.entries.retain(|_, entry| !entry.is_of_run);
        }
        ledger.entries.extend(new);
        ledger.write()
    }
}

/// Makes the folder, and keeps other processes from writing there until the result is dropped.
pub(crate) fn lock(folder: &Path) -> Result<FileLock> {
    fs::create_dir_all(folder).map_err(|cause| cannot_write(folder, cause))?;
    FileLock::acquire(&folder.join(LOCK)).map_err(|cause| match cause.kind() {
        io::ErrorKind::TimedOut => Error::at(ErrorKind::Output, folder, cause.to_string()),
        _ => cannot_write(folder, cause),
    })
}

pub(crate) fn cannot_write(folder: &Path, cause: impl Display) -> Error {
    let problem = format!("cannot write there: {cause}; free some space, or choose another folder");
    Error::at(ErrorKind::Output, folder, problem).cured_by(Argument::Out)
}
