//! What recipes share while they are fitted.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use phonoprint_extract::Side;

use crate::Result;

/// The enrolment sizes that a system for unknown speakers is tuned and calibrated at.
pub(crate) const ENROLMENT_LADDER: [usize; 5] = [1, 2, 4, 8, 16];

/// What was fitted, and the addresses of the sides that it was fitted on.
type Subject = (String, Vec<usize>);
/// The sides are kept so that their addresses stay theirs.
type Entry = (Vec<Side>, Arc<dyn Any + Send + Sync>);

/// The enrolment sizes to prepare for, and work already done on a background.
pub struct Context {
    /// The sizes at which parameters are tuned and fusion is learned.
    pub enrol_sides: Vec<usize>,
    done: Arc<Mutex<HashMap<Subject, Entry>>>,
}

impl Context {
    /// A context with nothing done yet.
    pub fn new(enrol_sides: &[usize]) -> Self {
        Self {
            enrol_sides: enrol_sides.to_vec(),
            done: Arc::default(),
        }
    }

    /// A context for these sizes and for 1, 2, 4, 8 and 16 sides.
    pub fn with_ladder(enrol_sides: &[usize]) -> Self {
        Self::new(&[enrol_sides, &ENROLMENT_LADDER].concat())
    }

    /// The same work done, for one more size.
    pub(crate) fn with_size(&self, size: usize) -> Self {
        Self {
            enrol_sides: [&self.enrol_sides[..], &[size]].concat(),
            done: self.done.clone(),
        }
    }

    /// The result of `fit`, which runs once for each `description` and background. It is meant for
    /// small things that are slow to fit, such as vocabularies and mixtures.
    pub(crate) fn once<T: Any + Send + Sync>(
        &self,
        description: String,
        background: &[Side],
        fit: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let key = (description, background.iter().map(Side::address).collect());
        let known = self
            .lock()
            .get(&key)
            .and_then(|entry| entry.1.clone().downcast().ok());
        if let Some(known) = known {
            return Ok(known);
        }
        let fitted = Arc::new(fit()?);
        self.lock()
            .insert(key, (background.to_vec(), fitted.clone()));
        Ok(fitted)
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Subject, Entry>> {
        self.done.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
