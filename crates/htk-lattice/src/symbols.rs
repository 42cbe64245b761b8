//! Symbol tables such as `words.txt` and `phones.txt`.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use rustc_hash::FxHashMap;

use crate::error::{Error, ErrorKind, check_limit};
use crate::input::Input;
use crate::limits::MAX_NODES;
use crate::number::expected;
use crate::words::{Interner, Words, to_text};

/// The words behind integer labels, as Kaldi lists them: a word and its integer on each line.
#[derive(Debug, Clone)]
pub struct SymbolTable {
    words: Words,
    ids: FxHashMap<usize, u32>,
}

impl SymbolTable {
    /// Reads a plain or gzipped table from a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let file = File::open(&path).map_err(|error| Error::from(ErrorKind::Io(error)));
        file.and_then(|file| Self::from_source(BufReader::new(file)))
            .map_err(|error| error.in_file(path))
    }

    /// Reads a plain or gzipped table from memory.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_source(bytes)
    }

    /// The word for a label.
    pub fn get(&self, label: usize) -> Option<&str> {
        self.ids.get(&label).map(|&id| self.words.get(id))
    }

    fn from_source(source: impl BufRead + Send) -> Result<Self, Error> {
        let mut input = Input::new(source)?;
        if matches!(input.buffered(), [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            return Err(Error::malformed(
                "the symbol table is in UTF-16; save it as UTF-8",
            ));
        }
        let (mut words, mut ids) = (Interner::default(), FxHashMap::default());
        let mut add = |line: &[u8]| {
            let text = to_text(line);
            if text.trim().is_empty() {
                return Ok(());
            }
            let (word, label) = split_entry(&text)
                .ok_or_else(|| expected("a word, a blank and an integer", line))?;
            let word = words.intern(word.as_bytes())?;
            if *ids.entry(label).or_insert(word) != word {
                return Err(Error::malformed(format!(
                    "label {label} is given to two words; remove one"
                )));
            }
            check_limit(ids.len(), MAX_NODES, "symbols")
        };
        while let Some(line) = input.next_line()? {
            add(line).map_err(|error| error.at_line(input.line))?;
        }
        if ids.is_empty() {
            return Err(Error::malformed(
                "the symbol table is empty; give the words.txt or phones.txt of the decoding graph",
            ));
        }
        Ok(Self {
            words: words.words,
            ids,
        })
    }
}

/// The label is the last field of a line. The word before it may hold blanks.
fn split_entry(line: &str) -> Option<(&str, usize)> {
    let (word, label) = line.trim_end().rsplit_once(char::is_whitespace)?;
    let word = Some(word.trim_ascii()).filter(|word| !word.is_empty())?;
    Some((word, label.parse().ok()?))
}
