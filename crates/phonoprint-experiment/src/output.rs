//! Writing a set of files into a folder: all of them or none, and never over someone else's.
//!
//! A hidden ledger in the folder holds the digest of each file that was written there. A file that is
//! not in it, or has been changed since, is the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use phonoprint_cache::Digest;
use phonoprint_corpus::write_atomically;
use rayon::prelude::*;

use crate::{Error, Result};

const LEDGER: &str = ".phonoprint-written";
const LOCK: &str = ".phonoprint-lock";
const STAGING: &str = ".phonoprint-unfinished";

static WRITING: Mutex<()> = Mutex::new(());

/// Waits until no [`Output`] is being written, and keeps any from starting. Hold the result while
/// exiting on a signal.
pub fn finish_writing() -> MutexGuard<'static, ()> {
    WRITING.lock().unwrap_or_else(PoisonError::into_inner)
}

type Writer<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'a>;

/// For each file: whether it belongs to the folder's one replaceable result, and the digests that
/// it may have. There are two while it is being replaced.
type Ledger = BTreeMap<String, (bool, BTreeSet<String>)>;

/// Files waiting to be written.
pub struct Output<'a> {
    folder: PathBuf,
    files: Vec<(String, Writer<'a>)>,
}

impl<'a> Output<'a> {
    /// No files yet. The folder is made when they are written.
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            files: Vec::new(),
        }
    }

    /// Refuses early a folder in which files of these names could not be written.
    pub(crate) fn check(folder: &Path, names: &[String]) -> Result<()> {
        let existing = folder
            .ancestors()
            .find(|folder| folder.exists())
            .unwrap_or(Path::new("."));
        tempfile::tempfile_in(existing).map_err(|cause| cannot_write(folder, &cause))?;
        refuse_foreign(
            folder,
            &read_ledger(folder),
            names.iter().map(String::as_str),
        )
    }

    /// Adds a file, named by a relative path, whose content `write` makes.
    pub fn add(
        &mut self,
        name: impl Into<String>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'a,
    ) {
        self.files.push((name.into(), Box::new(write)));
    }

    /// Adds a file with this content.
    pub fn add_bytes(&mut self, name: impl Into<String>, content: impl AsRef<[u8]> + Send + 'a) {
        self.add(name, move |out| out.write_all(content.as_ref()));
    }

    /// Adds a report's files.
    pub fn add_files(&mut self, files: Vec<phonoprint_report::File>) {
        files
            .into_iter()
            .for_each(|file| self.add_bytes(file.name, file.content));
    }

    /// Writes the files as the folder's result, removing what is left of an earlier one.
    pub fn publish(self) -> Result<()> {
        self.write(true)
    }

    /// Writes the files beside whatever else the folder holds.
    pub fn add_to_folder(self) -> Result<()> {
        self.write(false)
    }

    fn write(self, is_result: bool) -> Result<()> {
        let _uninterrupted = finish_writing();
        let folder = &self.folder;
        let failed = |cause: io::Error| cannot_write(folder, &cause);
        fs::create_dir_all(folder).map_err(failed)?;
        let lock = File::create(folder.join(LOCK)).map_err(failed)?;
        lock.lock().map_err(failed)?;
        let mut ledger = read_ledger(folder);
        refuse_foreign(folder, &ledger, self.files.iter().map(|file| &*file.0))?;
        let is_of_run = |name: &str| {
            folder.join(name).exists() && ledger.get(name).is_some_and(|entry| entry.0)
        };
        if let Some((name, _)) = self
            .files
            .iter()
            .find(|file| !is_result && is_of_run(&file.0))
        {
            return Err(Error::Invalid(format!(
                "{}: this is part of a run's result, so it will not be overwritten; choose another folder with --out",
                folder.join(name).display()
            )));
        }

        let staging = folder.join(STAGING);
        let written = stage(&staging, self.files).map_err(failed).and_then(|new| {
            for (name, digest) in &new {
                ledger
                    .entry(name.clone())
                    .or_insert((is_result, BTreeSet::new()))
                    .1
                    .insert(digest.clone());
                fs::create_dir_all(folder.join(name).parent().unwrap_or(folder)).map_err(failed)?;
            }
            write_ledger(folder, &ledger)?;
            for (index, (name, _)) in new.iter().enumerate() {
                fs::rename(staging.join(index.to_string()), folder.join(name)).map_err(failed)?;
            }
            let new: Ledger = new
                .into_iter()
                .map(|(name, digest)| (name, (is_result, BTreeSet::from([digest]))))
                .collect();
            for (name, _) in ledger
                .iter()
                .filter(|(name, entry)| is_result && entry.0 && !new.contains_key(*name))
            {
                if is_ours(folder, &ledger, name) {
                    fs::remove_file(folder.join(name)).map_err(failed)?;
                }
            }
            ledger.retain(|_, entry| !(is_result && entry.0));
            ledger.extend(new);
            write_ledger(folder, &ledger)
        });
        // Anything left here is removed by the next writer.
        let _ = fs::remove_dir_all(&staging);
        written
    }
}

/// Writes each file under its number, and returns the names with their digests.
fn stage(staging: &Path, files: Vec<(String, Writer)>) -> io::Result<Vec<(String, String)>> {
    fs::create_dir_all(staging)?;
    let write = |(index, (name, write)): (usize, (String, Writer))| {
        let path = staging.join(index.to_string());
        let mut out = BufWriter::with_capacity(1 << 16, File::create(&path)?);
        write(&mut out)?;
        out.into_inner()?.sync_all()?;
        Ok((name, Digest::of_file(&path)?.to_string()))
    };
    files.into_par_iter().enumerate().map(write).collect()
}

fn read_ledger(folder: &Path) -> Ledger {
    let mut ledger: Ledger = fs::read(folder.join(LEDGER))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    ledger.retain(|name, _| {
        Path::new(name)
            .components()
            .all(|part| matches!(part, std::path::Component::Normal(_)))
    });
    ledger
}

fn write_ledger(folder: &Path, ledger: &Ledger) -> Result<()> {
    Ok(write_atomically(&folder.join(LEDGER), |out| {
        Ok(serde_json::to_writer(out, ledger)?)
    })?)
}

fn is_ours(folder: &Path, ledger: &Ledger, name: &str) -> bool {
    ledger.get(name).is_some_and(|entry| {
        Digest::of_file(&folder.join(name))
            .is_ok_and(|digest| entry.1.contains(&digest.to_string()))
    })
}

fn refuse_foreign<'n>(
    folder: &Path,
    ledger: &Ledger,
    mut names: impl Iterator<Item = &'n str>,
) -> Result<()> {
    match names
        .find(|name| folder.join(name).symlink_metadata().is_ok() && !is_ours(folder, ledger, name))
    {
        Some(name) => Err(Error::Invalid(format!(
            "{}: phonoprint did not write this file, or it was edited since, so it will not be overwritten; \
             move it, or choose another folder with --out",
            folder.join(name).display()
        ))),
        None => Ok(()),
    }
}

fn cannot_write(folder: &Path, cause: &io::Error) -> Error {
    Error::Invalid(format!(
        "{}: cannot write there: {cause}; free some space, or choose another folder with --out",
        folder.display()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn publish(folder: &Path, files: &[(&str, Option<&'static str>)]) -> Result<()> {
        let mut output = Output::new(folder);
        for &(name, content) in files {
            output.add(name, move |out| {
                out.write_all(content.ok_or(io::ErrorKind::StorageFull)?.as_bytes())
            });
        }
        output.publish()
    }

    #[test]
    fn a_result_is_replaced_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let read = |name| fs::read_to_string(folder.path().join(name)).ok();
        publish(
            folder.path(),
            &[("a", Some("old")), ("scores/b", Some("old"))],
        )
        .unwrap();
        publish(folder.path(), &[("a", Some("new")), ("c", None)]).unwrap_err();
        assert_eq!(
            [read("a"), read("scores/b"), read("c")],
            [Some("old".into()), Some("old".into()), None]
        );
        publish(folder.path(), &[("a", Some("new"))]).unwrap();
        assert_eq!([read("a"), read("scores/b")], [Some("new".into()), None]);
    }

    #[test]
    fn files_that_the_user_wrote_or_edited_stay() {
        let folder = tempfile::tempdir().unwrap();
        publish(folder.path(), &[("a", Some("ours")), ("b", Some("ours"))]).unwrap();
        for name in ["b", "c"] {
            fs::write(folder.path().join(name), "theirs").unwrap();
            assert!(
                publish(folder.path(), &[(name, Some("ours"))])
                    .unwrap_err()
                    .to_string()
                    .contains("not be overwritten")
            );
        }
        publish(folder.path(), &[("a", Some("new"))]).unwrap();
        assert_eq!(
            fs::read_to_string(folder.path().join("b")).unwrap(),
            "theirs"
        );
    }
}
