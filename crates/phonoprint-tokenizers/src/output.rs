//! What recognisers return. Times inside a piece count from the piece's own start.

use phone_loop::Likelihoods;
use phonoprint_corpus::Token;
use serde::{Deserialize, Serialize};

/// The label of a pause or noise among a Sphinx model's timed phones.
pub const SILENCE: &str = "SIL";

/// What was recognised in one unbroken stretch of a clip.
///
/// Add [`offset`](Self::offset) to any time inside it, those in the lattice and CTM included, to
/// get a time in the recording. A piece without speech has no lattice and may have no tokens.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DecodedPiece {
    /// Where it starts, in seconds from the start of the recording.
    pub offset: f64,
    /// Its length in seconds.
    pub duration: f64,
    /// A lattice in HTK's SLF, as the recogniser wrote it.
    #[serde(with = "serde_bytes")]
    pub slf: Option<Vec<u8>>,
    /// The 1-best tokens in order of time, each with both its times. A neural model gives none:
    /// its best path follows from the posteriors.
    pub tokens: Option<Vec<Token>>,
    /// CTM, as a command wrote it.
    #[serde(with = "serde_bytes")]
    pub ctm: Option<Vec<u8>>,
    /// The output of the phone loop, from which its counts and lattices are made.
    pub likelihoods: Option<Likelihoods>,
    /// The output of a CTC model.
    pub posteriors: Option<Posteriors>,
}

impl DecodedPiece {
    /// The times of `piece`, with nothing recognised yet.
    pub(crate) fn of(piece: &phonoprint_audio::Piece) -> Self {
        Self {
            offset: piece.offset,
            duration: piece.duration(),
            ..Self::default()
        }
    }
}

/// A CTC model's distribution over tokens at each frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Posteriors {
    /// Natural logs of the probabilities, frames by tokens, a frame's values together.
    pub log_probs: Vec<f32>,
    /// The label of each column. Special tokens such as `<s>` and `<unk>` have no column: their
    /// probability is added to the blank's.
    pub tokens: Vec<String>,
    /// The blank's column.
    pub blank: usize,
    /// Seconds from one frame to the next.
    pub frame_shift: f64,
}
