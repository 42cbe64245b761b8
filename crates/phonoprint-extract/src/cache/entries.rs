//! A content-addressed cache that many processes can share.
//!
//! An entry is one file, named after the digest of everything that decides its content. It begins
//! with a checksum over its key and content, so a damaged or misplaced entry reads as absent.
//!
//! A full cache makes room by removing the entries that were unused for longest, but none that the
//! present call has used. So a corpus that is larger than the cache still finds its first part there.

use std::fmt::Display;
use std::fs;
use std::io;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use phonoprint_corpus::{
    Argument, create_private_folder, is_unfinished, normalise_label, write_atomically_unsynced,
};
use walkdir::WalkDir;

use super::limit::SizeCount;
use crate::{CacheLimit, Digest, Error, ErrorKind, Result};

/// A full cache frees one part in this many, so that it is not listed again for each new entry.
const FREED_ONE_IN: u64 = 10;

/// A cache folder. It is created, for its owner only, at the first write.
#[derive(Debug, Clone)]
pub struct Cache {
    folder: PathBuf,
    /// The subfolder, in each kind's folder, of the one speaker whose entries these are.
    owner: Option<PathBuf>,
    limit: CacheLimit,
    call: Option<Arc<CallInProgress>>,
}

#[derive(Debug)]
struct CallInProgress {
    started: SystemTime,
    /// Whether it has found that no more room can be made.
    is_full: AtomicBool,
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

struct Trimmed {
    removed: CacheUsage,
    /// The bytes that remain.
    left: u64,
}

impl Cache {
    /// The cache in `folder`, with the [default limit](CacheLimit::default).
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self {
            folder,
            owner: None,
            limit: CacheLimit::default(),
            call: None,
        }
    }

    /// The same cache, with another limit on its size.
    #[must_use]
    pub fn with_limit(self, limit: CacheLimit) -> Self {
        Self { limit, ..self }
    }

    /// The same cache, for a call that starts now.
    pub(crate) fn for_one_call(&self) -> Self {
        let call = CallInProgress {
            started: SystemTime::now(),
            is_full: false.into(),
        };
        Self {
            call: Some(Arc::new(call)),
            ..self.clone()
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
            owner: Some(owner.into()),
            ..self.clone()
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

    /// Adds or replaces an entry, and returns whether there was room for it.
    pub fn put(&self, kind: CacheKind, key: Digest, content: &[u8]) -> Result<bool> {
        let (path, checksum) = (self.path(kind, key), key.and(content));
        let folder = path.parent().unwrap_or(&self.folder);
        create_private_folder(folder).map_err(|cause| unusable(folder, cause))?;
        let _locked = if self.limit == CacheLimit::NONE {
            SizeCount::forget(&self.folder);
            None
        } else {
            let bytes = checksum.as_bytes().len() + content.len();
            let Some(count) = self.make_room(bytes as u64)? else {
                return Ok(false);
            };
            Some(count)
        };
        let written = write_atomically_unsynced(&path, |out| {
            out.write_all(checksum.as_bytes())?;
            out.write_all(content)
        });
        match written {
            Ok(()) => Ok(true),
            // Another process cleared the cache meanwhile.
            Err(error) if error.io_kind() == Some(NotFound) => Ok(false),
            Err(error) => Err(unusable(folder, error.cause())),
        }
    }

    /// Counts so many more `bytes`, unless there is no room for them. No one else writes while the
    /// result is held.
    fn make_room(&self, bytes: u64) -> Result<Option<SizeCount>> {
        let failed = |cause| unusable(&self.folder, cause);
        let call = self.call.as_deref();
        let Some(room) = self.limit.bytes.checked_sub(bytes) else {
            return Ok(None);
        };
        let mut count = SizeCount::lock(&self.folder).map_err(failed)?;
        let size = match count.get() {
            Some(size) if size <= room => size,
            _ if call.is_some_and(|call| call.is_full.load(Ordering::Relaxed)) => return Ok(None),
            _ => {
                let wanted = room - room / FREED_ONE_IN;
                self.remove_oldest(wanted, call.map(|call| call.started))?
                    .left
            }
        };
        if size > room {
            count.set(size).map_err(failed)?;
            if call.is_some_and(|call| !call.is_full.swap(true, Ordering::Relaxed)) {
                tracing::info!(
                    "the cache has reached its limit, so the rest of this work is not cached"
                );
            }
            return Ok(None);
        }
        count.set(size + bytes).map_err(failed)?;
        Ok(Some(count))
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
        SizeCount::forget(&self.folder);
        Ok(self.remove_oldest(most_bytes, None)?.removed)
    }

    /// Trims it to its limit. The entries are only listed if their running total is unknown or too high.
    pub fn keep_within_limit(&self) -> Result<()> {
        if self.limit == CacheLimit::NONE || !self.folder.exists() {
            return Ok(());
        }
        let failed = |cause| unusable(&self.folder, cause);
        let mut count = SizeCount::lock(&self.folder).map_err(failed)?;
        if count.get().is_none_or(|size| size > self.limit.bytes) {
            let left = self.remove_oldest(self.limit.bytes, None)?.left;
            count.set(left).map_err(failed)?;
        }
        Ok(())
    }

    /// Its limit.
    pub fn limit(&self) -> CacheLimit {
        self.limit
    }

    /// Trims the whole cache, every speaker's part included, but keeps what was used `since` some time.
    fn remove_oldest(&self, most_bytes: u64, since: Option<SystemTime>) -> Result<Trimmed> {
        let whole = Self::at(&self.folder);
        let mut entries = Vec::new();
        let mut total = 0;
        for kind in [CacheKind::Extracted, CacheKind::Decoded] {
            let first = entries.len();
            let usage = whole.visit(kind, |path| {
                // Another process may be writing an unfinished file.
                if !is_unfinished(path) {
                    entries.push((path.to_owned(), path.metadata()?));
                }
                Ok(())
            })?;
            total += usage.bytes;
            entries[first..].sort_by_key(|(_, metadata)| metadata.modified().ok());
        }
        entries.retain(|(_, metadata)| since.is_none() || metadata.modified().ok() < since);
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
        let left = total.saturating_sub(removed.bytes);
        Ok(Trimmed { removed, left })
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
