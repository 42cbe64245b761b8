//! Why a recogniser could not be built, or a clip decoded.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// A failure to build a [`Tokenizer`](crate::Tokenizer) or to decode one clip.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The recording cannot be used.
    #[error(transparent)]
    Audio(#[from] phonoprint_audio::Error),
    /// The phone loop cannot use its model.
    #[error(transparent)]
    PhoneLoop(#[from] phone_loop::Error),
    /// A setting is out of range, or contradicts another.
    #[error("tokenizer settings: {0}")]
    Settings(String),
    /// A program or model is not installed.
    #[error("{what} was not found; {remedy}")]
    Missing {
        /// What was looked for.
        what: String,
        /// How to get it.
        remedy: String,
    },
    /// A model's file cannot be read or understood.
    #[error("{}: {reason}", path.display())]
    Model {
        /// The file, or the model's name.
        path: PathBuf,
        /// What is wrong.
        reason: String,
    },
    /// The neural recogniser was left out of this build.
    #[error(
        "this build has no neural recogniser; build phonoprint again with \
         `cargo build --release --features neural`"
    )]
    NeuralDisabled,
    /// The recogniser failed on a clip.
    #[error("{}: {reason}", path.display())]
    Recogniser {
        /// The recording.
        path: PathBuf,
        /// What happened; for a program, its exit status and the end of its standard error.
        reason: String,
    },
    /// A transcript has words with no known pronunciation.
    #[error(
        "{}: the dictionary lacks these words of the transcript: {}; \
         spell them out, or list them in an `extra_dictionary`",
        path.display(),
        words.join(", ")
    )]
    UnknownWords {
        /// The recording.
        path: PathBuf,
        /// The words, each once.
        words: Vec<String>,
    },
    /// The words could not be fitted to the audio.
    #[error(
        "{}: the words cannot be aligned with the audio from {start:.2} s to {end:.2} s; \
         check that they are what is said there",
        path.display()
    )]
    Alignment {
        /// The recording.
        path: PathBuf,
        /// The start of the piece, in seconds.
        start: f64,
        /// The end of the piece, in seconds.
        end: f64,
    },
}

impl Error {
    /// Which of the caller's arguments would cure the error, if any would.
    pub fn argument(&self) -> Option<phonoprint_corpus::Argument> {
        match self {
            Self::Audio(error) => error.argument(),
            _ => None,
        }
    }

    pub(crate) fn model(path: &Path, reason: impl Display) -> Self {
        Self::Model {
            path: path.to_owned(),
            reason: reason.to_string(),
        }
    }

    pub(crate) fn recogniser(path: &Path, reason: impl Display) -> Self {
        Self::Recogniser {
            path: path.to_owned(),
            reason: reason.to_string(),
        }
    }
}

/// Why a run failed, before it is known which clips that affects.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Failure(pub(crate) String);

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self(format!(
            "cannot use working files in {}: {error}; make room there, or set TMPDIR",
            std::env::temp_dir().display()
        ))
    }
}

/// Reads one of a model's files.
pub(crate) fn read_model_file(path: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(path).map_err(|error| Error::model(path, error))
}
