//! The interface of every model and wrapper before it is fitted.

use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side};

use crate::stored::AnySystem;
use crate::{Context, Trials};

/// A system that is not yet fitted.
pub trait Recipe: Send + Sync {
    /// What must be extracted from every side.
    fn needs(&self) -> Needs;

    /// Fits on the background.
    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem>;

    /// Whether background sides are the models' negatives, and so cannot stand in for impostors.
    fn trains_against_background(&self) -> bool {
        false
    }

    /// The trials that [`fit`](Self::fit) has other systems' scores looked up for.
    fn inner_trials(&self, _background: &[Side], _context: &Context) -> Result<Vec<Trials>> {
        Ok(Vec::new())
    }
}
