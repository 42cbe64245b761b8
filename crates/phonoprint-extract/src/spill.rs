//! Holding every side's features within a memory budget.

use std::io;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};

use crate::{Error, Features, Result};

/// Features beyond this many bytes go to a temporary file.
const MEMORY_BUDGET: usize = 512 << 20;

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

/// Keeps features in memory until the budget is spent, and then in a file.
#[derive(Default)]
pub(crate) struct SpillBuffer {
    memory_used: AtomicUsize,
    file: SpillFile,
}

/// Features that can be had back, wherever they are.
#[derive(Clone)]
pub(crate) struct FeatureHandle {
    /// The amount of speech in them.
    pub speech: f64,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Memory(Features),
    File(Spilled),
}

impl SpillFile {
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

impl SpillBuffer {
    pub fn hold(&self, features: Features) -> Result<FeatureHandle> {
        let bytes = features.bytes();
        if self.memory_used.fetch_add(bytes, Ordering::Relaxed) + bytes <= MEMORY_BUDGET {
            return Ok(FeatureHandle::in_memory(features));
        }
        Ok(FeatureHandle {
            speech: features.speech(),
            place: Place::File(self.file.append(&features.encode())?),
        })
    }
}

impl FeatureHandle {
    pub fn in_memory(features: Features) -> Self {
        Self {
            speech: features.speech(),
            place: Place::Memory(features),
        }
    }

    pub fn get(&self) -> Result<Features> {
        match &self.place {
            Place::Memory(features) => Ok(features.clone()),
            Place::File(spilled) => spilled.read(Features::decode),
        }
    }
}

fn no_room(cause: io::Error) -> Error {
    let folder = std::env::temp_dir();
    Error::setup(format!(
        "cannot keep temporary files in {}: {cause}; set TMPDIR to a folder with room",
        folder.display()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::SparseVector;

    #[test]
    fn features_past_the_budget_come_back_from_the_file() {
        let buffer = SpillBuffer::default();
        buffer
            .memory_used
            .store(MEMORY_BUDGET - 20, Ordering::Relaxed);
        for column in 0..5 {
            let features = Features::Vector(Arc::new(SparseVector {
                dimensions: None,
                columns: vec![column],
                values: vec![0.1],
            }));
            let handle = buffer.hold(features.clone()).unwrap();
            assert_eq!(matches!(handle.place, Place::File(_)), column >= 2);
            assert_eq!(handle.get().unwrap().encode(), features.encode());
        }
    }
}
