//! Why a model cannot be read, or speech cannot be recognised.

use std::path::PathBuf;

use crate::limits::{MAX_FRAMES, MAX_NGRAMS};

/// What went wrong. Each message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// One of a model's files is missing, damaged, or asks for something that is not supported.
    #[error("{}: {problem}", path.display())]
    Model {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// An argument is out of range, or does not fit another.
    #[error("{0}")]
    Argument(String),
    /// No sequence of whole phones fits the frames.
    #[error("{frames} frames are too few to hold a phone; give more audio")]
    TooShort {
        /// The number of frames.
        frames: usize,
    },
    /// The utterance has more than [`MAX_FRAMES`].
    #[error("{frames} frames are more than the limit of {MAX_FRAMES}; cut the audio at pauses")]
    TooLong {
        /// The number of frames.
        frames: usize,
    },
    /// There would be more than [`MAX_NGRAMS`].
    #[error(
        "the phone loop counts every n-gram, and {tokens} tokens at order {order} make more than \
         {MAX_NGRAMS}; lower the order, use fewer duration tags, or count pruned lattices"
    )]
    TooManyNgrams {
        /// The number of distinct tokens.
        tokens: usize,
        /// The order.
        order: usize,
    },
    /// The token rules are invalid.
    #[error(transparent)]
    Counts(#[from] ngram_counts::Error),
    /// A lattice could not be built.
    #[error(transparent)]
    Lattice(#[from] htk_lattice::Error),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) fn require(condition: bool, problem: &str) -> Result<()> {
    if condition {
        Ok(())
    } else {
        Err(Error::Argument(problem.into()))
    }
}

pub(crate) fn check_frames(frames: usize) -> Result<()> {
    if frames > MAX_FRAMES {
        return Err(Error::TooLong { frames });
    }
    Ok(())
}
