//! The kinds of file that a stream can read.

use htk_lattice::ReadOptions;
use phonoprint_tokenizers::{Posteriors, SphinxTask};

use super::token_source::TokenSource;
use crate::{AudioSpec, TranscriptSpec};

/// How a stream's files are read.
#[derive(Debug, Clone)]
pub enum SourceSpec {
    /// SLF or Kaldi lattices.
    Lattices(ReadOptions),
    /// Text, or 1-best tokens with or without times.
    Transcripts(TranscriptSpec),
    /// Recordings.
    Audio(AudioSpec),
    /// A CTC model's output. The value has the labels and the frame shift, and no frames.
    Posteriors(Posteriors),
    /// Vectors made elsewhere.
    Vectors,
    /// Another system's scores.
    Scores {
        /// The name of the score column.
        column: Option<String>,
    },
}

impl SourceSpec {
    /// What its tokens are counted in, if it gives any.
    pub(crate) fn token_source(&self) -> Option<TokenSource> {
        match self {
            Self::Lattices(_) => Some(TokenSource::Lattices),
            Self::Transcripts(_) => Some(TokenSource::Strings),
            Self::Audio(audio) => audio.token_source(),
            Self::Posteriors(_) => Some(TokenSource::Posteriors),
            Self::Vectors | Self::Scores { .. } => None,
        }
    }

    /// Whether its tokens are words, unless the stream says otherwise.
    pub(super) fn has_words(&self) -> bool {
        match self {
            Self::Transcripts(transcripts) => transcripts.has_words(),
            Self::Audio(audio) => audio.has_task(SphinxTask::Words),
            _ => false,
        }
    }
}
