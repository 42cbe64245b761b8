//! The pieces of a recording while it is read: the first few in memory, and the rest in a temporary file.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::spill::{SpillFile, Spilled};
use crate::{Error, Result};

/// What one thread keeps in memory: over ten minutes of samples, or of the phone loop's output with its cepstra.
const BYTES_OF_A_THREAD: usize = 48 << 20;
/// A file is freed only when nothing in it is needed any more, so a new one is begun after this many bytes.
const BYTES_OF_A_FILE: u64 = 256 << 20;

thread_local! {
    static IN_MEMORY: Arc<AtomicUsize> = Arc::default();
}

static OPEN_FILE: Mutex<Weak<SpillFile>> = Mutex::new(Weak::new());

/// A large value that can be had back, wherever it is. Clones share it.
pub struct Bulky<T>(Arc<Place<T>>);

enum Place<T> {
    Memory {
        value: Arc<T>,
        bytes: usize,
        /// The count that those bytes were added to.
        of_thread: Arc<AtomicUsize>,
    },
    File {
        spilled: Spilled,
        /// This lets later values find the file.
        _file: Arc<SpillFile>,
    },
}

impl<T: Serialize + DeserializeOwned> Bulky<T> {
    /// Keeps a `value` that takes about so many `bytes`.
    pub(crate) fn new(value: T, bytes: usize) -> Result<Self> {
        let of_thread = IN_MEMORY.with(Arc::clone);
        if of_thread.load(Ordering::Relaxed) + bytes <= BYTES_OF_A_THREAD {
            of_thread.fetch_add(bytes, Ordering::Relaxed);
            let value = Arc::new(value);
            return Ok(Self(Arc::new(Place::Memory {
                value,
                bytes,
                of_thread,
            })));
        }
        let file = file_with_room();
        let spilled = file.append(&rmp_serde::to_vec(&value).map_err(Error::setup)?)?;
        Ok(Self(Arc::new(Place::File {
            spilled,
            _file: file,
        })))
    }

    pub(crate) fn get(&self) -> Result<Arc<T>> {
        match &*self.0 {
            Place::Memory { value, .. } => Ok(value.clone()),
            Place::File { spilled, .. } => spilled.read(|bytes| rmp_serde::from_slice(bytes).ok()),
        }
    }
}

fn file_with_room() -> Arc<SpillFile> {
    let mut open = OPEN_FILE.lock().unwrap_or_else(PoisonError::into_inner);
    let file = open
        .upgrade()
        .filter(|file| file.length() < BYTES_OF_A_FILE)
        .unwrap_or_default();
    *open = Arc::downgrade(&file);
    file
}

impl<T> Clone for Bulky<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Drop for Place<T> {
    fn drop(&mut self) {
        if let Self::Memory {
            bytes, of_thread, ..
        } = self
        {
            of_thread.fetch_sub(*bytes, Ordering::Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_past_the_budget_come_back_from_the_file_until_room_is_freed() {
        let keep = |value: f32| Bulky::new(vec![value], BYTES_OF_A_THREAD / 2).unwrap();
        let is_in_memory = |bulky: &Bulky<_>| matches!(*bulky.0, Place::Memory { .. });
        let all = [0.1, 0.2, 0.3, 0.4].map(keep);
        assert_eq!(all.each_ref().map(is_in_memory), [true, true, false, false]);
        assert_eq!(
            all.map(|bulky| bulky.get().unwrap()[0]),
            [0.1, 0.2, 0.3, 0.4]
        );
        assert!(is_in_memory(&keep(0.5)));
    }
}
