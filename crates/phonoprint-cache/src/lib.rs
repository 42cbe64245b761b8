//! A content-addressed cache that many processes can share.
//!
//! An entry is one file, named after the [`Digest`] of everything that decides its content. It is written
//! under another name and renamed, so readers see all of it or none. It begins with a checksum over its
//! key and content, so a damaged or misplaced entry reads as absent.

mod digest;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use digest::Digest;

/// What an entry holds. Each kind has a folder of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A recogniser's output for one recording.
    Decoded,
    /// Counts or features of one side.
    Extracted,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 2] = [Self::Decoded, Self::Extracted];

    /// The name of its folder.
    pub fn name(self) -> &'static str {
        match self {
            Self::Decoded => "decoded",
            Self::Extracted => "extracted",
        }
    }
}

/// The cache's folder cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: cannot use the cache: {cause}. Free some space, choose a folder with --cache, or pass --no-cache", path.display())]
pub struct Error {
    path: PathBuf,
    cause: io::Error,
}

/// How much one kind of entry takes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// The number of entries.
    pub entries: u64,
    /// Their total size.
    pub bytes: u64,
}

const UNFINISHED: &str = ".unfinished-";

/// A cache folder. It is created, for its owner only, at the first write.
#[derive(Debug, Clone)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// The cache in `folder`.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
        }
    }

    /// The cache in the user's cache folder, such as `~/.cache/phonoprint`.
    pub fn of_user() -> Option<Self> {
        Some(Self::at(dirs::cache_dir()?.join("phonoprint")))
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The entry's content, if it is there and whole.
    pub fn get(&self, kind: Kind, key: Digest) -> Option<Vec<u8>> {
        let path = self.path(kind, key);
        let mut bytes = fs::read(&path).ok()?;
        if bytes
            .split_at_checked(32)
            .is_some_and(|(sum, content)| sum == checksum(key, content).as_bytes())
        {
            bytes.drain(..32);
            return Some(bytes);
        }
        tracing::warn!("{} is damaged and will be computed again", path.display());
        None
    }

    /// Adds or replaces an entry.
    pub fn put(&self, kind: Kind, key: Digest, content: &[u8]) -> Result<(), Error> {
        let path = self.path(kind, key);
        let folder = path.parent().unwrap_or(&self.folder);
        let write = || -> io::Result<()> {
            let mut builder = fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(folder)?;
            let mut file = tempfile::NamedTempFile::with_prefix_in(UNFINISHED, folder)?;
            file.write_all(checksum(key, content).as_bytes())?;
            file.write_all(content)?;
            match file.persist(&path) {
                // Another process cleared the cache meanwhile.
                Err(failure) if failure.error.kind() == io::ErrorKind::NotFound => Ok(()),
                other => other.map(drop).map_err(|failure| failure.error),
            }
        };
        write().map_err(|cause| Error {
            path: folder.into(),
            cause,
        })
    }

    /// Counts the entries of one kind.
    pub fn usage(&self, kind: Kind) -> Result<Usage, Error> {
        self.visit(kind, |_| Ok(()))
    }

    /// Removes the entries of one kind, and no other file. Returns what was removed.
    pub fn clear(&self, kind: Kind) -> Result<Usage, Error> {
        self.visit(kind, |path| fs::remove_file(path))
    }

    fn visit(&self, kind: Kind, action: impl Fn(&Path) -> io::Result<()>) -> Result<Usage, Error> {
        let mut usage = Usage::default();
        for prefix in 0..=u8::MAX {
            let folder = self.folder.join(kind.name()).join(format!("{prefix:02x}"));
            let mut walk = || -> io::Result<()> {
                for entry in fs::read_dir(&folder)? {
                    let entry = entry?;
                    let name = entry.file_name().to_string_lossy().into_owned();
                    if name.starts_with(UNFINISHED) || blake3::Hash::from_hex(&name).is_ok() {
                        let Ok(metadata) = entry.metadata() else {
                            continue;
                        };
                        action(&entry.path()).or_else(unless_absent)?;
                        usage = Usage {
                            entries: usage.entries + 1,
                            bytes: usage.bytes + metadata.len(),
                        };
                    }
                }
                Ok(())
            };
            walk().or_else(unless_absent).map_err(|cause| Error {
                path: folder,
                cause,
            })?;
        }
        Ok(usage)
    }

    fn path(&self, kind: Kind, key: Digest) -> PathBuf {
        let name = key.to_string();
        self.folder.join(kind.name()).join(&name[..2]).join(name)
    }
}

fn unless_absent(error: io::Error) -> io::Result<()> {
    if error.kind() == io::ErrorKind::NotFound {
        Ok(())
    } else {
        Err(error)
    }
}

fn checksum(key: Digest, content: &[u8]) -> Digest {
    key.and(content)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_or_misplaced_entry_is_absent() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path());
        let (key, other) = (Digest::of("a"), Digest::of("b"));
        cache.put(Kind::Extracted, key, b"counts").unwrap();
        cache.put(Kind::Extracted, other, b"others").unwrap();
        assert_eq!(cache.get(Kind::Extracted, key).unwrap(), b"counts");

        let path = cache.path(Kind::Extracted, key);
        let whole = fs::read(&path).unwrap();
        for position in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[position] ^= 1;
            for damaged in [&flipped, &whole[..position]] {
                fs::write(&path, damaged).unwrap();
                assert_eq!(cache.get(Kind::Extracted, key), None);
            }
        }
        fs::copy(cache.path(Kind::Extracted, other), &path).unwrap();
        assert_eq!(cache.get(Kind::Extracted, key), None);
    }

    #[test]
    fn clearing_leaves_other_files() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path());
        let key = Digest::of("a");
        cache.put(Kind::Decoded, key, b"12345678").unwrap();
        let foreign = cache.path(Kind::Decoded, key).with_file_name("notes.txt");
        fs::write(&foreign, "mine").unwrap();
        assert_eq!(
            cache.clear(Kind::Decoded).unwrap(),
            Usage {
                entries: 1,
                bytes: 40
            }
        );
        assert_eq!(cache.usage(Kind::Decoded).unwrap(), Usage::default());
        assert!(foreign.exists());
    }
}
