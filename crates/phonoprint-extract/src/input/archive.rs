//! A file's segments, indexed by key.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use htk_lattice::Lattice;

use crate::cache::spill::SpillFile;
use crate::reading::segment::{Body, Segment};
use crate::{Error, Result};

/// An archive's lattices beyond this many bytes go to a temporary file as they are read.
const MEMORY_BUDGET: usize = 16 << 20;

/// Keeps an archive of any size from filling the memory.
#[derive(Default)]
pub(crate) struct Shelf {
    bytes_seen: usize,
    file: SpillFile,
    empty: Option<Arc<Lattice>>,
}

impl Shelf {
    /// Takes the segment's lattice out of it, once the budget is spent.
    pub fn put_aside(&mut self, segment: &mut Segment) -> Result<()> {
        let Body::Lattice(lattice) = &mut segment.body else {
            return Ok(());
        };
        self.bytes_seen += lattice.bytes();
        if self.bytes_seen > MEMORY_BUDGET {
            let bytes = rmp_serde::to_vec(&**lattice).map_err(Error::setup)?;
            segment.aside = Some(self.file.append(&bytes)?);
            *lattice = self.empty.get_or_insert_default().clone();
        }
        Ok(())
    }

    /// Gives a segment its lattice back, if that was put aside.
    pub fn bring_back(segment: &mut Segment) -> Result<()> {
        if let Some(spilled) = segment.aside.take() {
            let lattice = spilled.read(|bytes| rmp_serde::from_slice(bytes).ok())?;
            segment.body = Body::Lattice(Arc::new(lattice));
        }
        Ok(())
    }
}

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

#[cfg(test)]
mod tests {
    use htk_lattice::{ReadOptions, Reader};

    use super::*;

    #[test]
    fn a_lattice_past_the_budget_comes_back_the_same() {
        let text = b"UTTERANCE=u lmscale=9\nN=3 L=3\nI=0 t=0\nI=1 t=0.1\nI=2 t=0.3\n\
                     J=0 S=1 E=2 W=b a=-0.1\nJ=1 S=0 E=1 W=a l=-2\nJ=2 S=0 E=2 W=c a=-7\n";
        let mut reader = Reader::from_bytes(text, &ReadOptions::default()).unwrap();
        let original = Arc::new(reader.next().unwrap().unwrap());
        let mut shelf = Shelf {
            bytes_seen: MEMORY_BUDGET - original.bytes(),
            ..Shelf::default()
        };
        for is_past in [false, true, true] {
            let mut segment = Segment::new(Body::Lattice(original.clone()));
            shelf.put_aside(&mut segment).unwrap();
            assert_eq!(segment.aside.is_some(), is_past);
            Shelf::bring_back(&mut segment).unwrap();
            let Body::Lattice(lattice) = segment.body else {
                panic!("it is no lattice");
            };
            assert_eq!(format!("{lattice:?}"), format!("{original:?}"));
        }
    }
}
