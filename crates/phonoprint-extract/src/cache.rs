//! A content-addressed cache that many processes can share.
//!
//! An entry is one file, named after the digest of everything that decides its content. It begins
//! with a checksum over its key and content, so a damaged or misplaced entry reads as absent.

use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind::NotFound};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use phonoprint_corpus::{Argument, is_unfinished, normalise_label, write_atomically_unsynced};
use walkdir::WalkDir;

use crate::{Digest, Error, ErrorKind, Result};

/// A cache folder. It is created, for its owner only, at the first write.
#[derive(Debug, Clone)]
pub struct Cache {
    folder: PathBuf,
    /// The subfolder, in each kind's folder, of the one speaker whose entries these are.
    owner: Option<PathBuf>,
}

/// What an entry holds. Each kind has a folder of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CacheKind {
    /// A recogniser's output for one recording.
    Decoded,
    /// Counts or features of one side.
    Extracted,
}

impl CacheKind {
    /// The name of its folder.
    pub fn name(self) -> &'static str {
        match self {
            Self::Decoded => "decoded",
            Self::Extracted => "extracted",
        }
    }
}

/// How much one kind of entry takes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CacheUsage {
    /// The number of entries.
    pub entries: u64,
    /// Their total size.
    pub bytes: u64,
}

impl Cache {
    /// The cache in `folder`.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self {
            folder,
            owner: None,
        }
    }

    /// The cache in the user's cache folder, such as `~/.cache/phonoprint`.
    pub fn of_user() -> Option<Self> {
        Some(Self::at(dirs::cache_dir()?.join("phonoprint")))
    }

    /// The part of the cache that holds what stores have made of one speaker's material. It is kept
    /// apart so that it can be removed with them.
    pub fn of_speaker(&self, name: &str) -> Self {
        let owner = format!("speaker-{}", Digest::of(normalise_label(name).as_bytes()));
        Self {
            folder: self.folder.clone(),
            owner: Some(owner.into()),
        }
    }

    /// Removes a speaker's part of the cache, and the other entries that hold the same.
    pub fn remove_speaker(&self, name: &str) -> Result<()> {
        let own = self.of_speaker(name);
        for kind in [CacheKind::Decoded, CacheKind::Extracted] {
            let folder = own.folder_of(kind);
            own.visit(kind, |path| {
                let twin = self
                    .folder_of(kind)
                    .join(path.strip_prefix(&folder).unwrap_or(path));
                fs::remove_file(twin)
            })?;
            if let Err(cause) = fs::remove_dir_all(&folder)
                && cause.kind() != NotFound
            {
                return Err(unusable(&folder, cause));
            }
        }
        Ok(())
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The entry's content, if it is there and whole.
    pub fn get(&self, kind: CacheKind, key: Digest) -> Option<Vec<u8>> {
        let path = self.path(kind, key);
        let mut bytes = fs::read(&path).ok()?;
        // The time says when it was last used. A cache that can only be read still works.
        let _ = fs::File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        if let Some((checksum, content)) = bytes.split_first_chunk()
            && checksum == key.and(content).as_bytes()
        {
            bytes.drain(..checksum.len());
            return Some(bytes);
        }
        tracing::warn!("{} is damaged and will be computed again", path.display());
        None
    }

    /// Adds or replaces an entry.
    pub fn put(&self, kind: CacheKind, key: Digest, content: &[u8]) -> Result<()> {
        let path = self.path(kind, key);
        let folder = path.parent().unwrap_or(&self.folder);
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let created = builder.recursive(true).create(folder);
        created.map_err(|cause| unusable(folder, cause))?;
        let written = write_atomically_unsynced(&path, |out| {
            out.write_all(key.and(content).as_bytes())?;
            out.write_all(content)
        });
        match written {
            // Another process cleared the cache meanwhile.
            Err(error) if error.io_kind() == Some(NotFound) => Ok(()),
            other => other.map_err(|error| unusable(folder, error.cause())),
        }
    }

    /// Counts the entries of one kind.
    pub fn usage(&self, kind: CacheKind) -> Result<CacheUsage> {
        self.visit(kind, |_| Ok(()))
    }

    /// Removes the entries of one kind, and no other file. Returns what was removed.
    pub fn clear(&self, kind: CacheKind) -> Result<CacheUsage> {
        self.visit(kind, |path| fs::remove_file(path))
    }

    /// Removes entries until the rest take at most `most_bytes`, and returns what was removed. Counts
    /// and features go before decoded audio, which is slower to make, and those unused for longest go
    /// first.
    pub fn trim(&self, most_bytes: u64) -> Result<CacheUsage> {
        let mut entries = Vec::new();
        let mut total = 0;
        for kind in [CacheKind::Extracted, CacheKind::Decoded] {
            let first = entries.len();
            let usage = self.visit(kind, |path| {
                // Another process may be writing an unfinished file.
                if !is_unfinished(path) {
                    entries.push((path.to_owned(), path.metadata()?));
                }
                Ok(())
            })?;
            total += usage.bytes;
            entries[first..].sort_by_key(|(_, metadata)| metadata.modified().ok());
        }
        let mut removed = CacheUsage::default();
        for (path, metadata) in entries {
            if total <= most_bytes.saturating_add(removed.bytes) {
                break;
            }
            if let Err(cause) = fs::remove_file(&path)
                && cause.kind() != NotFound
            {
                return Err(unusable(&path, cause));
            }
            removed.entries += 1;
            removed.bytes += metadata.len();
        }
        Ok(removed)
    }

    fn visit(
        &self,
        kind: CacheKind,
        mut action: impl FnMut(&Path) -> io::Result<()>,
    ) -> Result<CacheUsage> {
        let mut usage = CacheUsage::default();
        let folder = self.folder_of(kind);
        for entry in WalkDir::new(&folder).min_depth(2) {
            let visited = entry.map_err(io::Error::from).and_then(|entry| {
                let is_digest =
                    blake3::Hash::from_hex(entry.file_name().as_encoded_bytes()).is_ok();
                if is_digest || is_unfinished(entry.path()) {
                    usage.bytes += entry.metadata()?.len();
                    usage.entries += 1;
                    action(entry.path())?;
                }
                Ok(())
            });
            // What is absent was never made, or another process has just removed it.
            if let Err(cause) = visited
                && cause.kind() != NotFound
            {
                return Err(unusable(&folder, cause));
            }
        }
        Ok(usage)
    }

    fn path(&self, kind: CacheKind, key: Digest) -> PathBuf {
        let name = key.to_string();
        self.folder_of(kind).join(&name[..2]).join(name)
    }

    fn folder_of(&self, kind: CacheKind) -> PathBuf {
        let mut folder = self.folder.join(kind.name());
        folder.extend(&self.owner);
        folder
    }
}

fn unusable(folder: &Path, cause: impl Display) -> Error {
    let remedy = "free some space, choose another folder, or work without a cache";
    let problem = format!("cannot use the cache: {cause}; {remedy}");
    Error::at(ErrorKind::Output, folder, problem).cured_by(Argument::Cache)
}
