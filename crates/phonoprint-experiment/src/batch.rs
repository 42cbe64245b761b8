//! One background, and the trials that are scored on it.

use phonoprint_extract::Side;
use phonoprint_systems::Trials;

/// The sides of one round of the protocol, as positions in the manifest.
pub(crate) struct Round {
    /// The fold that is evaluated, in the jackknife.
    pub fold: Option<String>,
    pub background: Vec<usize>,
    pub evaluated: Vec<usize>,
}

/// A round with its sides at hand.
pub(crate) struct Batch {
    pub background: Vec<Side>,
    pub trials: Trials,
    /// For each model, whether each test is a target, if that is known.
    pub labels: Option<Vec<Vec<bool>>>,
}

/// The sides at `positions`, but for those that were left out.
pub(crate) fn present(sides: &[Option<Side>], positions: &[usize]) -> Vec<Side> {
    positions
        .iter()
        .filter_map(|&at| sides[at].clone())
        .collect()
}
