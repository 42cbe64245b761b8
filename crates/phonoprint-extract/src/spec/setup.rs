//! What a source's keys are read from, and the small files that they name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use htk_lattice::SymbolTable;
use phonoprint_corpus::{parse_symbols, read_bytes};
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;

/// The content of the small files that a stream's keys name, such as a symbol table, by key.
pub type Attachments = BTreeMap<String, Vec<u8>>;

pub struct Setup<'a> {
    pub section: Section,
    /// Where relative paths start.
    pub root: &'a Path,
    pub attachments: Attachments,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct SymbolsKey {
    /// A table such as Kaldi's `phones.txt` that names integer labels, in lattices or transcripts.
    symbols: Option<PathBuf>,
}

impl Setup<'_> {
    /// Parses the file at `path`, which `key` names, and keeps its bytes with the stream. A file
    /// that is attached already is not read from disk.
    pub fn attach<T>(
        &mut self,
        key: &str,
        path: &Path,
        parse: fn(&[u8]) -> phonoprint_corpus::Result<T>,
    ) -> Result<T> {
        let path = self.root.join(path);
        let unusable = |error: phonoprint_corpus::Error| {
            let problem = format!("names a file that cannot be used: {}", error.in_file(&path));
            self.section.error(key, problem)
        };
        if !self.attachments.contains_key(key) {
            let bytes = read_bytes(&path).map_err(unusable)?;
            self.attachments.insert(key.into(), bytes);
        }
        parse(&self.attachments[key]).map_err(unusable)
    }

    pub fn symbols(&mut self) -> Result<Option<Arc<SymbolTable>>> {
        let Some(path) = self.section.read::<SymbolsKey>()?.symbols else {
            return Ok(None);
        };
        let table = self.attach("symbols", &path, parse_symbols)?;
        Ok(Some(Arc::new(table)))
    }
}
