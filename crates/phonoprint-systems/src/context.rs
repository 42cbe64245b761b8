//! What recipes share while they are fitted.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use phonoprint_config::Tunable;
use phonoprint_extract::{Cancellation, Side};

use crate::Result;

/// The enrolment sizes to prepare for, the values under trial, and work that is done already.
#[derive(Clone)]
pub struct Context {
    /// The sizes at which parameters are tuned and fusion is learned.
    pub(crate) enrol_sides: Vec<usize>,
    /// The values that tuning has given to keys on `"auto"`, by key.
    chosen: BTreeMap<String, f64>,
    cancellation: Cancellation,
    done: Arc<Mutex<Vec<Fitted>>>,
}

/// Something that was fitted, with the settings and the sides that it was fitted from.
struct Fitted {
    settings: Box<dyn Any + Send>,
    background: Vec<Side>,
    result: Arc<dyn Any + Send + Sync>,
}

impl Context {
    /// A context with nothing done yet.
    pub fn new(enrol_sides: &[usize], cancellation: &Cancellation) -> Self {
        Self {
            enrol_sides: enrol_sides.to_vec(),
            chosen: BTreeMap::new(),
            cancellation: cancellation.clone(),
            done: Arc::default(),
        }
    }

    /// The same context, for more enrolment sizes.
    pub(crate) fn with_sizes(&self, sizes: &[usize]) -> Self {
        let mut context = self.clone();
        context.enrol_sides.extend(sizes);
        context
    }

    /// The same context, with these values for keys on `"auto"`.
    pub(crate) fn choosing(&self, chosen: BTreeMap<String, f64>) -> Self {
        Self {
            chosen,
            ..self.clone()
        }
    }

    /// The number to fit with. A key on `"auto"` that is not being tuned takes its first candidate.
    pub(crate) fn value(&self, tunable: &Tunable) -> f64 {
        match tunable {
            Tunable::Fixed(value) => *value,
            Tunable::Auto(axis) => *self.chosen.get(&axis.key).unwrap_or(&axis.grid[0]),
        }
    }

    /// Fails if the work should stop.
    pub(crate) fn check_cancellation(&self) -> Result<()> {
        Ok(self.cancellation.check()?)
    }

    /// The result of `fit`, which runs once for equal `settings` on the same background. It is meant
    /// for small things that are slow to fit, such as vocabularies and mixtures.
    pub(crate) fn once<S: PartialEq + Any + Send, T: Any + Send + Sync>(
        &self,
        settings: S,
        background: &[Side],
        fit: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let addresses = || background.iter().map(Side::address);
        for known in self.done().iter() {
            if known.settings.downcast_ref() == Some(&settings)
                && known.background.iter().map(Side::address).eq(addresses())
                && let Ok(result) = known.result.clone().downcast()
            {
                return Ok(result);
            }
        }
        self.check_cancellation()?;
        let result = Arc::new(fit()?);
        self.done().push(Fitted {
            settings: Box::new(settings),
            background: background.to_vec(),
            result: result.clone(),
        });
        Ok(result)
    }

    fn done(&self) -> MutexGuard<'_, Vec<Fitted>> {
        self.done.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
