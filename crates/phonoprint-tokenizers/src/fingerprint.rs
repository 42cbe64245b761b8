//! The digest by which a cache tells recognisers apart.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use serde::Serialize;

use crate::Error;

/// Raise this when a change to the code alters what any recogniser returns.
const OUTPUT_VERSION: u32 = 1;

/// How deep a model's folders may nest. It also stops a loop of links.
const MAX_DEPTH: usize = 16;

pub(crate) struct Fingerprint(blake3::Hasher);

impl Fingerprint {
    pub(crate) fn new(kind: &str) -> Self {
        let mut fingerprint = Self(blake3::Hasher::new());
        fingerprint.value(&(kind, OUTPUT_VERSION));
        fingerprint
    }

    pub(crate) fn value(&mut self, value: &impl Serialize) {
        serde_json::to_writer(&mut self.0, &[value]).expect("settings are plain data");
    }

    /// Adds the content of a file, or the names and content of all in a folder but hidden files.
    pub(crate) fn content(&mut self, path: &Path) -> Result<(), Error> {
        self.walk(path, 0)
            .map_err(|error| Error::model(path, error))
    }

    fn walk(&mut self, path: &Path, depth: usize) -> io::Result<()> {
        if !path.is_dir() {
            let mut content = blake3::Hasher::new();
            content.update_reader(File::open(path)?)?;
            self.0.update(content.finalize().as_bytes());
            return Ok(());
        }
        if depth == MAX_DEPTH {
            return Err(io::Error::other("its folders nest too deeply"));
        }
        let names = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name()));
        let mut names = names.collect::<io::Result<Vec<_>>>()?;
        names.sort();
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        for name in names {
            self.value(&(depth, name.to_string_lossy()));
            self.walk(&path.join(name), depth + 1)?;
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> String {
        self.0.finalize().to_hex().to_string()
    }
}
