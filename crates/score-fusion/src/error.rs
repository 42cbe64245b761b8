//! What can go wrong in learning.

/// Why labelled scores could not be learned from.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// One of the two classes is absent.
    #[error(
        "learning needs both target and non-target trials, but there are {targets} and {nontargets}"
    )]
    OneClass {
        /// Number of target trials.
        targets: usize,
        /// Number of non-target trials.
        nontargets: usize,
    },
    /// The prior is not a probability.
    #[error("the prior is {0}, but must lie between 0 and 1")]
    Prior(f64),
}
