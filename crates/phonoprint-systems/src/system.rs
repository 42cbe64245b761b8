//! The two interfaces that every model and wrapper implements.

use std::sync::Arc;

use phonoprint_extract::{Needs, Side};

use crate::{Context, Evidence, Result, TrialScores, Trials, stored};

/// A system that is not yet fitted.
pub trait Recipe: Send + Sync {
    /// What must be extracted from every side.
    fn needs(&self) -> Needs;

    /// Fits on the background.
    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>>;

    /// Whether background sides are the models' negatives, and so cannot stand in for impostors.
    fn trains_against_background(&self) -> bool {
        false
    }

    /// The trials that [`fit`](Self::fit) has other systems' scores looked up for.
    fn inner_trials(&self, _background: &[Side], _context: &Context) -> Result<Vec<Trials>> {
        Ok(Vec::new())
    }
}

/// A fitted system.
pub trait System: Send + Sync {
    /// Enrols each model and scores its tests. Trials come in a batch only so that work is shared.
    /// No score depends on the other trials.
    fn score(&self, trials: &Trials) -> Result<TrialScores>;

    /// Splits the score of the one trial in `trial` into the parts that n-grams contribute.
    fn explain(&self, trial: &Trials) -> Result<Evidence>;

    /// The model of `sides`, if the system has a form for one that is quicker to score than they are.
    fn enrol(&self, _sides: &[Side]) -> Result<Option<stored::Enrolment>> {
        Ok(None)
    }

    /// What scores `tests` against the models that [`enrol`](Self::enrol) gives, if it gives any.
    /// The scores are those of [`score`](Self::score).
    fn scorer(&self, _tests: &[Side]) -> Result<Option<Scorer<'_>>> {
        Ok(None)
    }

    /// Itself, if it is a plain cosine, whose cohort can be kept as vectors.
    fn as_cosine(&self) -> Option<&stored::Cosine> {
        None
    }

    /// The system as a store keeps it.
    fn store(&self) -> Result<stored::System>;
}

/// Gives a model's scores of some tests, on which the work is already done.
pub type Scorer<'a> = Box<dyn Fn(&stored::Enrolment) -> Result<Vec<f64>> + Sync + 'a>;

/// What brings a stored system back. A wrapper is handed this for the systems inside it.
pub(crate) type Loader = fn(stored::System) -> Arc<dyn System>;

/// The records of the systems inside a wrapper.
pub(crate) fn store_all(systems: &[Arc<dyn System>]) -> Result<Vec<stored::System>> {
    systems.iter().map(|system| system.store()).collect()
}
