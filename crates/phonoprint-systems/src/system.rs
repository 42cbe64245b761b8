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

    /// The same system with `sides` ready to be scored, if it can keep them in less than their
    /// features. Trials then name them by the positions that follow those of their own sides.
    fn holding(&self, _sides: &[Side]) -> Result<Option<Arc<dyn System>>> {
        Ok(None)
    }

    /// The system as a store keeps it.
    fn store(&self) -> Result<stored::System>;
}

/// What brings a stored system back. A wrapper is handed this for the systems inside it.
pub(crate) type Loader = fn(stored::System) -> Arc<dyn System>;

/// The records of the systems inside a wrapper.
pub(crate) fn store_all(systems: &[Arc<dyn System>]) -> Result<Vec<stored::System>> {
    systems.iter().map(|system| system.store()).collect()
}
