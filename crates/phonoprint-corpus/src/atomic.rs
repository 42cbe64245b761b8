//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::ErrorKind::{InvalidInput, Unsupported};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::{Error, Result};

/// How the name of a temporary file starts.
const TEMPORARY_PREFIX: &str = ".partial-";

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Synced,
    Unsynced,
    /// Synced, and for the owner alone.
    Private,
}

/// Replaces the file at `path` with what `write` produces, or leaves it as it was.
///
/// The content goes to a hidden file in the same folder, which must exist. That file is synced
/// to disk and renamed, and then the folder is synced.
///
/// A new file gets the usual permissions and a replaced one keeps its own.
/// A symbolic link is followed. A device or a pipe cannot be replaced, so it is written directly.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, Manner::Synced, write).map_err(|error| cannot_write(path, &error))
}

/// As [`write_atomically`], but without waiting for the disk. Other processes never see part of
/// the file, but a power cut may damage it, so this suits files that carry a checksum.
pub fn write_atomically_unsynced(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, Manner::Unsynced, write).map_err(|error| cannot_write(path, &error))
}

/// As [`write_atomically`], for personal data: on Unix only the file's owner can read it, whatever
/// the permissions of a file that it replaces.
pub fn write_privately(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, Manner::Private, write).map_err(|error| cannot_write(path, &error))
}

/// Makes a folder and any that are missing above it. On Unix only their owner can enter the new ones.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Fails as writing the file at `path` would, so that this is known before any long work.
pub fn check_writable(path: &Path) -> Result<()> {
    let rehearse = || match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(metadata) if !metadata.is_file() => Ok(()),
        _ => {
            let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            tempfile::tempfile_in(path.parent().unwrap_or(&path)).map(drop)
        }
    };
    rehearse().map_err(|error| cannot_write(path, &error))
}

/// Makes a rename or removal in the folder survive a power cut, if its file system can.
pub fn sync_folder(folder: &Path) -> Result<()> {
    sync(folder).map_err(|error| cannot_write(folder, &error))
}

/// Whether a path is named as the temporary file of an atomic write, which a crash leaves behind.
pub fn is_unfinished(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(TEMPORARY_PREFIX)
}

fn replace(
    path: &Path,
    manner: Manner,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?;
        out.flush()
    };
    let previous = fs::metadata(path).ok();
    let path = match &previous {
        Some(metadata) if !metadata.is_file() => return fill(&File::create(path)?),
        Some(_) => fs::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    let folder = path.parent().unwrap_or(&path);
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX);
    let file = match manner {
        // A temporary file is its owner's alone from the start.
        Manner::Private => builder.tempfile_in(folder)?,
        _ => builder.make_in(folder, |name| File::create_new(name))?,
    };
    if let Some(metadata) = previous.filter(|_| manner != Manner::Private) {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    fill(file.as_file())?;
    if manner == Manner::Unsynced {
        file.persist(&path)?;
        return Ok(());
    }
    file.as_file().sync_all()?;
    file.persist(&path)?;
    sync(folder)
}

fn sync(folder: &Path) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    match File::open(folder)?.sync_all() {
        // The answers of a file system that cannot sync a folder.
        Err(error) if matches!(error.kind(), InvalidInput | Unsupported) => Ok(()),
        result => result,
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    let remedy = "check that its folder exists, is writable and has free space";
    Error::from_io(error, "write", remedy).in_file(path)
}
