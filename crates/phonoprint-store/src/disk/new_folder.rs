//! Making a new store's folder, whole or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use phonoprint_corpus::{Argument, sync_folder};
use phonoprint_error::{Error, ErrorKind, Result};
use phonoprint_process::{hold_off_exit, scratch_folder_in};

use super::header::io_error;

/// The absolute path of a folder in which a store can be made. This is found out by trying.
pub(crate) fn checked_folder(folder: &Path) -> Result<PathBuf> {
    let refuse =
        |problem: &str| Error::at(ErrorKind::Output, folder, problem).cured_by(Argument::Out);
    let unwritable = |cause| {
        refuse(&format!(
            "cannot make a store there: {cause}; choose another folder"
        ))
    };
    if folder.symlink_metadata().is_ok() {
        if !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
            return Err(refuse(
                "exists already, and may hold enrolments; choose another folder, or remove it",
            ));
        }
        // The new store takes the place of the empty folder, wherever a link may lead.
        let empty = folder.canonicalize().map_err(unwritable)?;
        let rehearsal = tempfile::tempdir_in(empty.parent().unwrap_or(&empty));
        let inside = rehearsal.and_then(|beside| {
            let inside = empty.join(".rehearsal");
            fs::rename(beside.path(), &inside).map(|()| inside)
        });
        inside.and_then(fs::remove_dir).map_err(unwritable)?;
        return Ok(empty);
    }
    let new = std::path::absolute(folder).map_err(unwritable)?;
    let absent: Vec<&Path> = new.ancestors().take_while(|path| !path.exists()).collect();
    let made = fs::create_dir_all(&new);
    for path in absent {
        let _ = fs::remove_dir(path);
    }
    made.map_err(unwritable)?;
    Ok(new)
}

/// The store appears whole, by a rename of the folder that `fill` is given, and is open to its
/// owner alone.
pub(crate) fn create(folder: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let _uninterrupted = hold_off_exit();
    let parent = folder.parent().unwrap_or(folder);
    fs::create_dir_all(parent).map_err(io_error(parent))?;
    let parent = &parent.canonicalize().map_err(io_error(parent))?;
    let staging = scratch_folder_in(parent, ".phonoprint-unfinished").map_err(io_error(parent))?;
    fill(staging.path())?;
    fs::rename(staging.path(), folder).map_err(io_error(folder))?;
    sync_folder(parent).map_err(Error::output)
}
