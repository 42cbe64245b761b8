//! What can go wrong.

use crate::limits::MAX_ORDER;

/// Why counts could not be made or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The order is 0 or above [`MAX_ORDER`].
    #[error("the n-gram order is {0}; choose one from 1 to {MAX_ORDER}")]
    Order(usize),
    /// A rule or option has an impossible value; the text names it.
    #[error("{0}")]
    Setting(String),
    /// One of the [`limits`](crate::limits) is passed.
    #[error(
        "more than {limit} {what}, which is the limit; lower the order, prune the lattices or raise the posterior floor"
    )]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How much is allowed.
        limit: usize,
    },
    /// The table of counts could not grow.
    #[error(
        "there is not enough memory for this many distinct n-grams; lower the order or prune the lattices"
    )]
    OutOfMemory,
    /// The lattice has no posteriors under these weights.
    #[error(transparent)]
    Lattice(#[from] htk_lattice::Error),
    /// A token's time is not a finite number.
    #[error("the token {0:?} has a time that is not a finite number; correct it")]
    Time(String),
    /// A count is negative or not finite, or makes a sum that is not finite.
    #[error("the n-gram {ngram:?} has the count {count:?}; counts must be finite and 0 or more")]
    Count {
        /// Its tokens, with spaces between them.
        ngram: String,
        /// The count given.
        count: f64,
    },
    /// CTC scores are malformed.
    #[error("frame {frame} of the posteriors {fault}")]
    Frame {
        /// Counted from 0 over all chunks.
        frame: usize,
        /// The cause and the remedy.
        fault: &'static str,
    },
    /// An utterance failed part of the way through, or a CTC utterance was not finished.
    #[error("an utterance was only partly counted; start again with a new counter")]
    Incomplete,
    /// Stored counts break an invariant.
    #[error("the stored counts are damaged or from another version ({0}); count again")]
    Damaged(&'static str),
    /// A vocabulary wants longer n-grams than were counted.
    #[error(
        "the vocabulary needs order {wanted} but the counts stop at {counted}; count to order {wanted}"
    )]
    OrderNotCounted {
        /// The vocabulary's highest order.
        wanted: usize,
        /// The highest order counted.
        counted: usize,
    },
    /// No n-gram qualifies for the vocabulary.
    #[error(
        "no n-gram of the background qualifies for the vocabulary; lower min_count or add background data"
    )]
    EmptyVocabulary,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[inline]
pub(crate) fn check_limit(size: usize, limit: usize, what: &'static str) -> Result<()> {
    if size > limit {
        Err(Error::TooLarge { what, limit })
    } else {
        Ok(())
    }
}

pub(crate) fn check_order(order: usize) -> Result<()> {
    if (1..=MAX_ORDER).contains(&order) {
        Ok(())
    } else {
        Err(Error::Order(order))
    }
}

/// Refuses a setting that is not `valid`.
pub(crate) fn require(valid: bool, requirement: &str) -> Result<()> {
    if valid {
        Ok(())
    } else {
        Err(Error::Setting(requirement.to_owned()))
    }
}
