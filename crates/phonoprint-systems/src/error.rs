/// Why a system could not be fitted or used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The background cannot give what the system needs; the text says what to change.
    #[error("{0}")]
    Background(String),
    /// A side has nothing that the system can score.
    #[error("side {side:?} {problem}")]
    Side {
        /// Its id.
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
        "stream {0:?} holds another system's scores, which only `run` can use; choose a system without it"
    )]
    OutsideScores(String),
    /// A failure in one of the crates underneath.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

macro_rules! wraps {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self::Other(Box::new(error))
            }
        }
    )*};
}

wraps!(
    eval_metrics::Error,
    feature_norm::Error,
    llr_model::Error,
    ngram_counts::Error,
    phonoprint_acoustic::Error,
    phonoprint_settings::Error,
    phonoprint_extract::Error,
    score_fusion::Error,
    svm_linear::Error,
    vector_models::Error
);

/// The result of fitting or scoring.
pub type Result<T> = std::result::Result<T, Error>;
