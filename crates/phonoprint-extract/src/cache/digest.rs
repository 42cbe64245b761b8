//! Hashes of content, which name cache entries and guard stored files.

use std::path::Path;
use std::{fmt, fs, io};

/// A BLAKE3 hash of some content.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Digest(blake3::Hash);

impl Digest {
    /// The digest of some bytes.
    pub fn of(content: impl AsRef<[u8]>) -> Self {
        Self(blake3::hash(content.as_ref()))
    }

    /// The digest of a file's bytes, read in bounded memory.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        Ok(Self(
            blake3::Hasher::new()
                .update_reader(fs::File::open(path)?)?
                .finalize(),
        ))
    }

    /// The digest of this one's content followed by more. Where the pieces are cut matters.
    #[must_use]
    pub fn and(self, more: impl AsRef<[u8]>) -> Self {
        Self(blake3::keyed_hash(self.as_bytes(), more.as_ref()))
    }

    /// The 32 bytes.
    pub fn as_bytes(&self) -> &[u8; 32] {
        self.0.as_bytes()
    }

    /// The first 64 bits.
    pub fn short(&self) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|index| self.as_bytes()[index]))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
