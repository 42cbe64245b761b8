use std::path::Path;

/// Why a store cannot do what was asked. Each message names a remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The store is missing, damaged, too new or unwritable.
    #[error("{0}")]
    Store(String),
    /// The request names a speaker, group or stream that the store lacks, or is otherwise wrong.
    #[error("{0}")]
    Request(String),
    /// The material can be read, but no honest ratio can be given for it.
    #[error("refused: {0}")]
    Refused(String),
    /// A file of the store could not be written.
    #[error(transparent)]
    File(#[from] phonoprint_corpus::Error),
    /// The material could not be read.
    #[error(transparent)]
    Stream(#[from] phonoprint_extract::Error),
    /// The system failed.
    #[error(transparent)]
    System(#[from] phonoprint_systems::Error),
    /// Training failed.
    #[error(transparent)]
    Experiment(#[from] phonoprint_experiment::Error),
}

/// The result of any operation on a store.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn damaged(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Store(format!(
            "{}: the store is damaged ({cause}); restore this file from a copy",
            path.display()
        ))
    }

    pub(crate) fn io(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| {
            Self::Store(format!(
                "{}: {cause}; check the folder's permissions and free space",
                path.display()
            ))
        }
    }
}
