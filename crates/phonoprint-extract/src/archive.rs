//! A file's entries, indexed by key, and the files that many sides share.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::Result;
use crate::segment::Entry;

/// Everything in one file.
pub(crate) struct Archive {
    pub entries: Vec<Entry>,
    by_key: HashMap<String, Vec<usize>>,
}

impl Archive {
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (position, key) in entries
            .iter()
            .enumerate()
            .filter_map(|(position, entry)| Some((position, entry.key.clone()?)))
        {
            by_key.entry(key).or_default().push(position);
        }
        // HTK names an utterance by the path of its feature file.
        let stem = |key: &str| Some(std::path::Path::new(key).file_stem()?.to_str()?.to_owned());
        let mut by_stem: HashMap<String, Option<Vec<usize>>> = HashMap::new();
        for (key, positions) in &by_key {
            let Some(stem) = stem(key) else { continue };
            by_stem
                .entry(stem)
                .and_modify(|ambiguous| *ambiguous = None)
                .or_insert_with(|| Some(positions.clone()));
        }
        for (stem, positions) in by_stem
            .into_iter()
            .filter_map(|(stem, positions)| Some((stem, positions?)))
        {
            by_key.entry(stem).or_insert(positions);
        }
        Self { entries, by_key }
    }

    /// The entries with this key, or whose key is a path with this stem.
    pub fn get(&self, key: &str) -> Option<Vec<&Entry>> {
        Some(
            self.by_key
                .get(key)?
                .iter()
                .map(|&position| &self.entries[position])
                .collect(),
        )
    }

    /// Whether the entries have more than one key among them.
    pub fn has_several_keys(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.key != self.entries[0].key)
    }
}

/// The result of slow work on each file, done once however many threads ask.
pub(crate) struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<Result<V>>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// `make` must not use rayon: other threads of the pool may be waiting for it.
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<V>) -> Result<V> {
        let cell = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key)
            .or_default()
            .clone();
        cell.get_or_init(make).clone()
    }

    pub fn is_empty(&self) -> bool {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .is_empty()
    }

    pub fn retain(&self, mut keep: impl FnMut(&K) -> bool) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .retain(|key, _| keep(key));
    }
}
