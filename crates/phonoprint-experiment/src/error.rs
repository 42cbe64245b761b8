/// Why an experiment cannot go on. Each message names a remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The manifest, lists and config do not fit together, or the output cannot be written.
    #[error("{0}")]
    Invalid(String),
    /// A manifest, list or result file.
    #[error(transparent)]
    File(#[from] phonoprint_corpus::Error),
    /// A stream's material.
    #[error(transparent)]
    Stream(#[from] phonoprint_extract::Error),
    /// A system could not be fitted or scored.
    #[error("system {name:?}: {cause}")]
    System {
        /// Its name.
        name: String,
        /// What went wrong.
        cause: String,
    },
}

/// The result of any step of an experiment.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Blames the system called `name`.
    pub fn in_system<E: std::fmt::Display>(name: &str) -> impl Fn(E) -> Self {
        move |cause| Self::System {
            name: name.into(),
            cause: cause.to_string(),
        }
    }
}
