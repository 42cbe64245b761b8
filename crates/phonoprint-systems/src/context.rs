//! What recipes share while they are fitted.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use phonoprint_error::Result;
use phonoprint_extract::{Cancellation, FeatureSpec, Side, Source};
use phonoprint_keys::Tunable;

use crate::once::{Once, Same};

/// The enrolment sizes to prepare for, the values under trial, and work that is done already.
#[derive(Clone)]
pub struct Context {
    /// The sizes at which parameters are tuned and fusion is learned.
    pub(crate) enrol_sides: Vec<usize>,
    /// The values that tuning has given to keys on `"auto"`, by key.
    chosen: BTreeMap<String, f64>,
    cancellation: Cancellation,
    done: Once,
}

impl Context {
    /// A context with nothing done yet.
    pub fn new(enrol_sides: &[usize], cancellation: &Cancellation) -> Self {
        Self {
            enrol_sides: enrol_sides.to_vec(),
            chosen: BTreeMap::new(),
            cancellation: cancellation.clone(),
            done: Once::default(),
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
        self.cancellation.check()
    }

    /// The result of `fit`, which runs once for equal `settings` on the same background. It is meant
    /// for small things that are slow to fit, such as vocabularies and mixtures.
    pub(crate) fn once<S: PartialEq + Any + Send, T: Any + Send + Sync>(
        &self,
        settings: S,
        background: &[Side],
        fit: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        self.check_cancellation()?;
        self.done.get((settings, Same(background.to_vec())), fit)
    }

    /// One kind of evidence in one stream, fitted on the background.
    pub(crate) fn source(
        &self,
        spec: &FeatureSpec,
        stream: &str,
        background: &[Side],
    ) -> Result<Source> {
        let fit = || Source::fit(spec, stream, background);
        let source = self.once((stream.to_owned(), spec.clone()), background, fit)?;
        Ok(Source::clone(&source))
    }
}
