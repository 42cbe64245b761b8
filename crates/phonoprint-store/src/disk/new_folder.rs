//! Making a new store's folder, whole or not at all.

use std::path::{Path, PathBuf};
use std::{fs, io};

use phonoprint_corpus::{Argument, sync_folder};
use phonoprint_error::{Error, ErrorKind, Result};
use phonoprint_process::{hold_off_exit, scratch_folder_in};
use walkdir::WalkDir;

use super::header::io_error;

/// The absolute path of a folder in which a store can be made. This is found out by trying.
pub fn checked_folder(folder: &Path) -> Result<PathBuf> {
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

/// Copies a file, or a folder without its hidden files. Those are unfinished or a file manager's, and no
/// recogniser's digest covers them.
pub(crate) fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    let walk = WalkDir::new(from).follow_links(true).into_iter();
    for entry in walk
        .filter_entry(|entry| entry.depth() == 0 || entry.file_name().as_encoded_bytes()[0] != b'.')
    {
        let entry = entry?;
        let mut target = to.to_owned();
        target.extend(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(&target)?;
        } else if !target.exists() {
            fs::create_dir_all(target.parent().unwrap_or(to))?;
            fs::copy(entry.path(), &target)?;
            fs::OpenOptions::new()
                .append(true)
                .open(&target)
                .map_or(Ok(()), |copy| copy.sync_all())?;
        }
    }
    Ok(())
}
