//! A temporary file for what does not fit in memory.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};

use crate::{Error, Result};

/// A temporary file that has no name. It is made when it is first written to.
#[derive(Default)]
pub(crate) struct SpillFile {
    file: OnceLock<Result<Arc<RandomAccessFile>>>,
    length: AtomicU64,
}

/// Some bytes of a [`SpillFile`]. Threads read and write at positions of their own, so none waits for
/// another.
#[derive(Clone)]
pub(crate) struct Spilled {
    file: Arc<RandomAccessFile>,
    offset: u64,
    length: usize,
}

impl SpillFile {
    /// How many bytes it holds.
    pub fn length(&self) -> u64 {
        self.length.load(Ordering::Relaxed)
    }

    pub fn append(&self, bytes: &[u8]) -> Result<Spilled> {
        let create = || {
            let file = tempfile::tempfile().and_then(RandomAccessFile::try_new);
            file.map(Arc::new).map_err(no_room)
        };
        let file = self.file.get_or_init(create).clone()?;
        let length = bytes.len();
        let offset = self.length.fetch_add(length as u64, Ordering::Relaxed);
        (&*file).write_all_at(offset, bytes).map_err(no_room)?;
        Ok(Spilled {
            file,
            offset,
            length,
        })
    }
}

impl Spilled {
    pub fn read<T>(&self, decode: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
        let mut bytes = vec![0; self.length];
        self.file
            .read_exact_at(self.offset, &mut bytes)
            .map_err(no_room)?;
        decode(&bytes).ok_or_else(|| Error::setup("a temporary file is damaged; check the disk"))
    }
}

fn no_room(cause: io::Error) -> Error {
    let folder = std::env::temp_dir();
    Error::setup(format!(
        "cannot keep temporary files in {}: {cause}; set TMPDIR to a folder with room",
        folder.display()
    ))
}
