//! Private folders for working files, and the removal of those that a killed process left.

use std::path::Path;
use std::{fs, io};

use tempfile::TempDir;

use crate::owner::{is_abandoned, own_prefix};

/// A private folder among the system's temporary files. See [`scratch_folder_in`].
pub fn scratch_folder() -> io::Result<TempDir> {
    scratch_folder_in(&tempfile::env::temp_dir(), "phonoprint")
}

/// A folder whose name starts with `kind`. Only its owner can enter, and it is removed when dropped.
///
/// Folders of the same kind and user in `parent` are removed if their process has ended.
pub fn scratch_folder_in(parent: &Path, kind: &str) -> io::Result<TempDir> {
    let prefix = own_prefix(kind);
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = builder.prefix(&prefix).tempdir_in(parent)?;
    let own = folder.path().metadata()?;
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        // An entry's metadata does not follow links, so a link is never taken for a folder.
        let is_ours = |found: fs::Metadata| found.is_dir() && have_one_user(&found, &own);
        if is_abandoned(&entry.file_name().to_string_lossy(), kind)
            && entry.metadata().is_ok_and(is_ours)
        {
            // Another process may be removing it too, and the next one tries again.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    Ok(folder)
}

#[cfg(unix)]
fn have_one_user(one: &fs::Metadata, other: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    one.uid() == other.uid()
}

#[cfg(not(unix))]
fn have_one_user(_one: &fs::Metadata, _other: &fs::Metadata) -> bool {
    false
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::owner::abandoned_name;

    #[test]
    fn only_folders_of_ended_processes_are_removed() {
        let parent = tempfile::tempdir().unwrap();
        let at = |name: &str| parent.path().join(name);
        let living = scratch_folder_in(parent.path(), "kind").unwrap();
        let abandoned = abandoned_name("kind");
        let kept = ["kind-notes", "kind-0000000000000000-2147483647-x"];
        for name in [&*abandoned, kept[0], kept[1]] {
            fs::create_dir_all(at(name).join("inside")).unwrap();
        }
        let link = at(&format!("{abandoned}-link"));
        std::os::unix::fs::symlink(at(kept[0]), &link).unwrap();

        scratch_folder_in(parent.path(), "kind").unwrap();
        assert!(!at(&abandoned).exists());
        assert!(living.path().exists() && link.exists());
        assert!(kept.iter().all(|name| at(name).join("inside").exists()));
    }
}
