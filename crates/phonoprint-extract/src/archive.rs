//! A file's segments, indexed by key.

use std::collections::HashMap;
use std::path::Path;

use crate::segment::Segment;

/// Everything in one file, or in those that a `*` matches.
pub(crate) struct Archive {
    pub segments: Vec<Segment>,
    by_key: HashMap<String, Vec<usize>>,
}

impl Archive {
    pub fn new(segments: Vec<Segment>) -> Self {
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (position, segment) in segments.iter().enumerate() {
            if let Some(key) = &segment.key {
                by_key.entry(key.clone()).or_default().push(position);
            }
        }
        // HTK names an utterance by the path of its feature file, so a stem is a key too.
        let mut by_stem: HashMap<String, Vec<String>> = HashMap::new();
        for key in by_key.keys() {
            if let Some(stem) = Path::new(key).file_stem().and_then(|stem| stem.to_str()) {
                by_stem.entry(stem.into()).or_default().push(key.clone());
            }
        }
        for (stem, keys) in by_stem {
            if let [only] = &keys[..]
                && !by_key.contains_key(&stem)
            {
                by_key.insert(stem, by_key[only].clone());
            }
        }
        Self { segments, by_key }
    }

    /// The segments with this key, or whose key is the one path with this stem.
    pub fn get(&self, key: &str) -> Option<Vec<&Segment>> {
        let positions = self.by_key.get(key)?;
        Some(positions.iter().map(|&at| &self.segments[at]).collect())
    }
}
