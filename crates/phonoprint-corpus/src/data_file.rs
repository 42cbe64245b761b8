//! Where bytes come from: a file on disk, standard input or memory.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file on disk, standard input, or bytes in memory under a name. Clones share the bytes.
#[derive(Clone, PartialEq, Eq)]
pub struct DataFile {
    path: PathBuf,
    bytes: Option<Arc<[u8]>>,
}

impl DataFile {
    /// The file at `path`, which is not opened yet. The path `-` is standard input.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { path, bytes: None }
    }

    /// Bytes that messages call `name`.
    pub fn in_memory(name: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self {
            path: name.into(),
            bytes: Some(bytes.into()),
        }
    }

    /// The path or, for bytes in memory, their name. It is meant for messages.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The bytes, if they are in memory.
    pub fn bytes_in_memory(&self) -> Option<&Arc<[u8]>> {
        self.bytes.as_ref()
    }

    /// Starts reading the raw bytes, which are neither decompressed nor decoded.
    pub fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match &self.bytes {
            Some(bytes) => Box::new(Cursor::new(Arc::clone(bytes))),
            None if self.is_standard_input() => Box::new(io::stdin()),
            None => Box::new(File::open(&self.path)?),
        })
    }

    /// Whether it can be read twice: memory or a regular file, but not a pipe or standard input.
    pub fn is_repeatable(&self) -> bool {
        self.bytes.is_some() || !self.is_standard_input() && self.path.is_file()
    }

    /// Whether it is standard input.
    pub fn is_standard_input(&self) -> bool {
        self.bytes.is_none() && self.path == Path::new("-")
    }
}

impl fmt::Debug for DataFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.bytes {
            Some(bytes) => write!(f, "{:?} ({} bytes in memory)", self.path, bytes.len()),
            None => self.path.fmt(f),
        }
    }
}

impl<P: AsRef<Path>> From<P> for DataFile {
    fn from(path: P) -> Self {
        Self::at(path.as_ref())
    }
}

impl From<&DataFile> for DataFile {
    fn from(file: &DataFile) -> Self {
        file.clone()
    }
}
