//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::{Error, Result};

/// Replaces the file at `path` with what `write` produces, or leaves it as it was.
///
/// The content goes to a hidden file in the same folder, which must exist. That file is synced
/// to disk and renamed. A new file gets the usual permissions and a replaced one keeps its own.
/// A symbolic link is followed. A device or a pipe cannot be replaced, so it is written directly.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, write).map_err(|error| {
        let remedy = "check that its folder exists, is writable and has free space";
        Error::from_io(&error, "write", remedy).in_file(path)
    })
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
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
    let file = tempfile::Builder::new()
        .prefix(".partial-")
        .make_in(folder, |name| File::create_new(name))?;
    if let Some(metadata) = previous {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    fill(file.as_file())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    // The rename lasts once the folder is synced, which some file systems do not offer.
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        Err(error) if error.kind() == io::ErrorKind::StorageFull => Err(error),
        _ => Ok(()),
    }
}
