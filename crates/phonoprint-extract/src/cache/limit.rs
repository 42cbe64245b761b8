//! How large a cache may grow, and the count of its size that all its writers share.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::str::FromStr;

use bytesize::ByteSize;

const SIZE_FILE: &str = "size";

/// The most that a cache's entries may take. It parses from text such as `20GB`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CacheLimit {
    /// The number of bytes.
    pub bytes: u64,
}

impl CacheLimit {
    /// No limit.
    pub const NONE: Self = Self { bytes: u64::MAX };
}

/// 5 GB, which holds the phone loop's output for about fifty hours of audio.
impl Default for CacheLimit {
    fn default() -> Self {
        Self {
            bytes: 5_000_000_000,
        }
    }
}

impl FromStr for CacheLimit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !text.trim().ends_with(char::is_alphabetic) {
            return Err("give a unit, as in 20GB".into());
        }
        let bytes = text.trim().parse::<ByteSize>()?.as_u64();
        Ok(Self { bytes })
    }
}

/// The file in which writers add up the size of a cache, so that none has to list the whole folder. It
/// is locked while this lives. Removals are not taken off, so the count may be too high.
pub(crate) struct SizeCount(File);

impl SizeCount {
    pub fn lock(cache: &Path) -> io::Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let file = options.open(cache.join(SIZE_FILE))?;
        // On a mount without locks, writers may miss each other's entries until the next trim.
        let _ = file.lock();
        Ok(Self(file))
    }

    /// Makes the next writer count the entries afresh.
    pub fn forget(cache: &Path) {
        let _ = fs::remove_file(cache.join(SIZE_FILE));
    }

    /// The count, unless there is none yet.
    pub fn get(&mut self) -> Option<u64> {
        let mut bytes = [0; size_of::<u64>()];
        self.0.read_exact(&mut bytes).ok()?;
        Some(u64::from_le_bytes(bytes))
    }

    pub fn set(&mut self, bytes: u64) -> io::Result<()> {
        self.0.rewind()?;
        self.0.write_all(&bytes.to_le_bytes())
    }
}
