//! The words of one lattice, each stored once.

use std::fmt::Write;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::error::{Result, check_limit};
use crate::limits::MAX_WORD_BYTES;

/// The label of a link that carries no word. It is word 0 of every lattice.
pub const NULL_WORD: &str = "!NULL";

/// Whether `word` is one of the usual labels for the start or end of a sentence.
pub fn is_sentence_marker(word: &str) -> bool {
    matches!(word, "<s>" | "!SENT_START" | "!ENTER" | "SENT-START") || is_sentence_end(word)
}

pub(crate) fn is_sentence_end(word: &str) -> bool {
    matches!(word, "</s>" | "!SENT_END" | "!EXIT" | "SENT-END")
}

/// Words laid end to end; word `i` is `text[bounds[i]..bounds[i + 1]]`.
#[derive(Debug, Clone)]
pub(crate) struct Words {
    text: String,
    bounds: Vec<u32>,
}

impl Default for Words {
    fn default() -> Self {
        Self {
            text: NULL_WORD.to_owned(),
            bounds: vec![0, NULL_WORD.len() as u32],
        }
    }
}

impl Words {
    #[inline]
    pub fn get(&self, id: u32) -> &str {
        &self.text[self.bounds[id as usize] as usize..self.bounds[id as usize + 1] as usize]
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn heap_bytes(&self) -> usize {
        self.text.capacity() + 4 * self.bounds.capacity()
    }
}

/// Gives each distinct word an id.
pub(crate) struct Interner {
    pub words: Words,
    ids: HashTable<u32>,
}

impl Default for Interner {
    fn default() -> Self {
        Self {
            words: Words::default(),
            ids: HashTable::with_capacity(64),
        }
    }
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, word: &[u8]) -> Result<u32> {
        if word == NULL_WORD.as_bytes() {
            return Ok(0);
        }
        let hash = FxBuildHasher.hash_one(word);
        match self
            .ids
            .find(hash, |&id| self.words.get(id).as_bytes() == word)
        {
            Some(&id) => Ok(id),
            None => self.insert(word, hash),
        }
    }

    fn insert(&mut self, word: &[u8], hash: u64) -> Result<u32> {
        let Ok(text) = str::from_utf8(word) else {
            return self.intern(to_text(word).as_bytes());
        };
        let words = &mut self.words;
        check_limit(
            words.text.len() + text.len(),
            MAX_WORD_BYTES,
            "bytes of distinct words",
        )?;
        let id = words.len() as u32;
        words.text.push_str(text);
        words.bounds.push(words.text.len() as u32);
        self.ids.insert_unique(hash, id, |&id| {
            FxBuildHasher.hash_one(words.get(id).as_bytes())
        });
        Ok(id)
    }
}

/// Bytes that are not UTF-8 become HTK's `\ooo`, so words in a legacy encoding stay distinct.
pub(crate) fn to_text(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            write!(text, "\\{byte:03o}").expect("a String accepts any text");
        }
    }
    text
}
