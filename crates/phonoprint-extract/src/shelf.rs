//! Holding every side's features within a memory budget.

use std::fs::File;
use std::io;
#[cfg(unix)]
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, Features, Result};

/// Features beyond this many bytes go to a temporary file.
const MEMORY_BUDGET: usize = 512 << 20;

/// Keeps features in memory until its budget is spent, and then in a file that has no name.
pub(crate) struct Shelf {
    budget: usize,
    used: AtomicUsize,
    overflow: Arc<Overflow>,
}

impl Default for Shelf {
    fn default() -> Self {
        Self {
            budget: MEMORY_BUDGET,
            used: AtomicUsize::new(0),
            overflow: Arc::default(),
        }
    }
}

impl Shelf {
    pub fn hold(&self, features: Features) -> Result<Held> {
        let (speech, bytes) = (features.speech(), features.bytes());
        if self.used.fetch_add(bytes, Ordering::Relaxed) + bytes <= self.budget {
            return Ok(Held {
                speech,
                place: Place::Memory(features),
            });
        }
        let encoded = features.encode();
        let offset = self.overflow.write(&encoded).map_err(no_room)?;
        Ok(Held {
            speech,
            place: Place::File {
                overflow: self.overflow.clone(),
                offset,
                length: encoded.len(),
            },
        })
    }
}

/// Threads read and write at positions of their own, so none waits for another.
#[derive(Default)]
struct Overflow {
    file: OnceLock<io::Result<File>>,
    length: AtomicU64,
}

impl Overflow {
    fn file(&self) -> io::Result<&File> {
        self.file
            .get_or_init(tempfile::tempfile)
            .as_ref()
            .map_err(|cause| io::Error::new(cause.kind(), cause.to_string()))
    }

    fn write(&self, bytes: &[u8]) -> io::Result<u64> {
        let offset = self.length.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        self.file()?.write_all_at(bytes, offset).map(|()| offset)
    }
}

#[cfg(windows)]
trait FileExt: std::os::windows::fs::FileExt {
    fn write_all_at(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        (self.seek_write(bytes, offset)? == bytes.len())
            .then_some(())
            .ok_or(io::ErrorKind::WriteZero.into())
    }

    fn read_exact_at(&self, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        (self.seek_read(bytes, offset)? == bytes.len())
            .then_some(())
            .ok_or(io::ErrorKind::UnexpectedEof.into())
    }
}

#[cfg(windows)]
impl FileExt for File {}

fn no_room(cause: io::Error) -> Error {
    let folder = std::env::temp_dir();
    Error::setup(format!(
        "cannot keep counts in {}: {cause}; set TMPDIR to a folder with room",
        folder.display()
    ))
}

/// Features on a [`Shelf`]. They serialise as themselves, wherever they are.
#[derive(Clone)]
pub(crate) struct Held {
    pub speech: f64,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Memory(Features),
    File {
        overflow: Arc<Overflow>,
        offset: u64,
        length: usize,
    },
}

impl Held {
    pub fn get(&self) -> Result<Features> {
        match &self.place {
            Place::Memory(features) => Ok(features.clone()),
            Place::File {
                overflow,
                offset,
                length,
            } => {
                let mut bytes = vec![0; *length];
                overflow
                    .file()
                    .and_then(|file| file.read_exact_at(&mut bytes, *offset))
                    .map_err(no_room)?;
                Features::decode(&bytes)
                    .ok_or_else(|| Error::setup("a temporary file is damaged; check the disk"))
            }
        }
    }
}

impl Serialize for Held {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.get()
            .map_err(serde::ser::Error::custom)?
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Held {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let features = Features::deserialize(deserializer)?;
        Ok(Self {
            speech: features.speech(),
            place: Place::Memory(features),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SparseVector;

    #[test]
    fn features_past_the_budget_come_back_from_the_file() {
        let shelf = Shelf {
            budget: 20,
            ..Shelf::default()
        };
        let vector = |n: u32| {
            Features::Vector(Arc::new(SparseVector {
                dimensions: None,
                columns: vec![n],
                values: vec![0.1],
            }))
        };
        let held: Vec<Held> = (0..5).map(|n| shelf.hold(vector(n)).unwrap()).collect();
        assert_eq!(
            held.iter()
                .filter(|held| matches!(held.place, Place::File { .. }))
                .count(),
            3
        );
        for (n, held) in (0..).zip(&held) {
            assert_eq!(held.get().unwrap().encode(), vector(n).encode());
        }
    }
}
