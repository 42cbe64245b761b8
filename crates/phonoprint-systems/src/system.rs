//! The two interfaces that every model and wrapper implements.

use std::sync::Arc;

use phonoprint_extract::{Needs, Side};

use crate::{Context, Evidence, Result, Trials, VectorRecipe};

/// For each model of some [`Trials`], the score of each of its tests. Higher means "same speaker".
pub type Scores = Vec<Vec<f64>>;

/// A system that is not yet fitted.
pub trait Recipe: Send + Sync {
    /// Adds what must be extracted from every side.
    fn needs(&self, needs: &mut Needs);

    /// Fits on the background.
    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>>;

    /// Whether background sides are the models' negatives, and so cannot stand in for unseen impostors.
    fn trains_against_background(&self) -> bool {
        false
    }

    /// Whether scores are natural-log likelihood ratios.
    fn is_calibrated(&self) -> bool {
        false
    }

    /// Adds every batch of trials that [`fit`](Self::fit) has other recipes score inside the background.
    fn inner_trials(
        &self,
        _background: &[Side],
        _context: &Context,
        _found: &mut Vec<Trials>,
    ) -> Result<()> {
        Ok(())
    }

    /// How sides become vectors, if they do.
    fn vectors(&self) -> Option<&VectorRecipe> {
        None
    }
}

/// A fitted system. The name it is registered under, and its fields, are part of the store's format.
#[typetag::serde]
pub trait System: Send + Sync {
    /// Enrols each model and scores its tests. Trials come in a batch only so that work is shared:
    /// no score depends on the other trials.
    fn score(&self, trials: &Trials) -> Result<Scores>;

    /// Splits the score of the one trial in `trial` into the parts that n-grams contribute.
    fn explain(&self, trial: &Trials) -> Result<Evidence>;
}
