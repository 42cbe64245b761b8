//! What can be wrong with scores, costs or a bootstrap.

/// The fewest speakers with target trials for which a bootstrap is run.
pub const MIN_SPEAKERS: usize = 5;

/// Why a metric cannot be computed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Both classes are empty.
    #[error("there are no trials; error rates need target and non-target scores")]
    NoTrials,
    /// Every trial is a non-target.
    #[error("all {nontargets} trials are non-targets; add target trials, or check the labels")]
    NoTargets {
        /// How many trials there are.
        nontargets: usize,
    },
    /// Every trial is a target.
    #[error("all {targets} trials are targets; add non-target trials, or check the labels")]
    NoNontargets {
        /// How many trials there are.
        targets: usize,
    },
    /// A score is NaN, which has no place in a ranking.
    #[error(
        "{} score number {} is NaN; fix the system that produced it, or remove the trial",
        if *is_target { "target" } else { "non-target" },
        index + 1
    )]
    NanScore {
        /// The class of the score.
        is_target: bool,
        /// Its position within that class, from 0.
        index: usize,
    },
    /// The target prior is not a probability strictly between 0 and 1.
    #[error("the target prior is {0}; it must be above 0 and below 1, such as 0.01")]
    Prior(f64),
    /// A cost is zero, negative, infinite or NaN.
    #[error("the cost of a {kind} is {value}; it must be a finite number above 0")]
    Cost {
        /// `"miss"` or `"false alarm"`.
        kind: &'static str,
        /// The cost given.
        value: f64,
    },
    /// The two weighted costs are too far apart for their ratio to be an `f64`.
    #[error("the prior and costs make one kind of error weigh nothing; use less extreme values")]
    LopsidedCosts,
    /// Too few speakers to resample.
    #[error("an interval needs target trials of at least {MIN_SPEAKERS} speakers, not {0}")]
    TooFewSpeakers(usize),
    /// Every replicate lacked one of the classes.
    #[error("no resample held both targets and non-targets; use more replicates")]
    NoReplicates,
    /// Two bootstraps cannot be subtracted.
    #[error("a paired comparison needs the same trials, costs and bootstrap settings")]
    Unpaired,
}
