//! Slow work that is done once, however many threads ask for it.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::Result;

type Cells<K, V> = HashMap<K, Arc<OnceLock<Result<V>>>>;

/// Results by key, such as each file's parsed content.
#[derive(Debug)]
pub struct Memo<K, V>(Mutex<Cells<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// The result for `key`. `make` must not use rayon, since the pool's other threads may be
    /// waiting for it.
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<V>) -> Result<V> {
        let cell = self.cells().entry(key).or_default().clone();
        cell.get_or_init(make).clone()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.cells().is_empty()
    }

    pub(crate) fn retain(&self, keep: impl Fn(&K) -> bool) {
        self.cells().retain(|key, _| keep(key));
    }

    fn cells(&self) -> MutexGuard<'_, Cells<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
