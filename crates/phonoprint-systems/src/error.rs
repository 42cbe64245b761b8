//! Why a system could not be fitted or used.

use phonoprint_extract::ErrorKind;

/// Why a system could not be fitted or used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The background cannot give what the system needs. The text says what to change.
    #[error("{0}")]
    Background(String),
    /// A side has nothing that the system can score.
    #[error("side {side:?} {problem}")]
    Side {
        /// Its name.
        side: String,
        /// What is wrong and what to do.
        problem: String,
    },
    /// The system's score is not a sum over n-grams.
    #[error(
        "the score of {0} is not a sum over n-grams, so it cannot be explained; train a linear system"
    )]
    Opaque(&'static str),
    /// Another system's scores were wanted outside the experiment that names their files.
    #[error(
        "stream {0:?} holds another system's scores, which a store cannot use; choose a system \
         without it"
    )]
    OutsideScores(String),
    /// A stored model is not of the kind that the system scores.
    #[error("a speaker's model belongs to another kind of system; enrol them again")]
    ForeignModel,
    /// Features or files could not be read, or the work was cancelled.
    #[error(transparent)]
    Extraction(#[from] phonoprint_extract::Error),
    /// A failure in one of the numerical crates.
    #[error(transparent)]
    Numerical(Box<dyn std::error::Error + Send + Sync>),
}

/// The result of fitting or scoring.
pub type Result<T> = std::result::Result<T, Error>;

macro_rules! numerical_errors {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self::Numerical(Box::new(error))
            }
        }
    )*};
}

numerical_errors!(
    acoustic_models::Error,
    eval_metrics::Error,
    feature_norm::Error,
    llr_model::Error,
    ngram_counts::Error,
    score_fusion::Error,
    svm_linear::Error
);

impl From<Error> for phonoprint_extract::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Extraction(error) => error,
            Error::Opaque(_) | Error::OutsideScores(_) => Self::new(ErrorKind::Request, error),
            Error::ForeignModel => Self::new(ErrorKind::Store, error),
            Error::Background(_) | Error::Side { .. } | Error::Numerical(_) => {
                Self::new(ErrorKind::System, error)
            }
        }
    }
}
