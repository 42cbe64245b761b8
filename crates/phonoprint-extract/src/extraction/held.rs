//! Holding every side's features within a memory budget.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::cache::spill::{SpillFile, Spilled};
use crate::{Features, Form, Result};

/// Features beyond this many bytes go to a temporary file.
const MEMORY_BUDGET: usize = 512 << 20;

/// Keeps features in memory until the budget is spent, and then in a file.
#[derive(Default)]
pub(crate) struct SpillBuffer {
    memory_used: AtomicUsize,
    file: SpillFile,
}

/// Features that can be had back, wherever they are.
#[derive(Clone)]
pub(crate) struct FeatureHandle {
    /// The amount of speech in them.
    pub speech: f64,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Memory(Features),
    File(Spilled, Form),
}

impl SpillBuffer {
    pub fn hold(&self, form: &Form, features: Features) -> Result<FeatureHandle> {
        let bytes = features.bytes();
        if self.memory_used.fetch_add(bytes, Ordering::Relaxed) + bytes <= MEMORY_BUDGET {
            return Ok(FeatureHandle::in_memory(features));
        }
        Ok(FeatureHandle {
            speech: features.speech(),
            place: Place::File(self.file.append(&features.pack())?, form.clone()),
        })
    }
}

impl FeatureHandle {
    pub fn in_memory(features: Features) -> Self {
        Self {
            speech: features.speech(),
            place: Place::Memory(features),
        }
    }

    pub fn get(&self) -> Result<Features> {
        match &self.place {
            Place::Memory(features) => Ok(features.clone()),
            Place::File(spilled, form) => spilled.read(|bytes| form.unpack(bytes)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::SparseVector;

    #[test]
    fn features_past_the_budget_come_back_from_the_file() {
        let buffer = SpillBuffer::default();
        buffer
            .memory_used
            .store(MEMORY_BUDGET - 20, Ordering::Relaxed);
        for column in 0..5 {
            let features = Features::Vector(Arc::new(SparseVector {
                dimensions: None,
                columns: vec![column],
                values: vec![0.1],
            }));
            let handle = buffer.hold(&Form::Vector, features.clone()).unwrap();
            assert_eq!(matches!(handle.place, Place::File(..)), column >= 2);
            assert_eq!(handle.get().unwrap().pack(), features.pack());
        }
    }
}
