use std::fmt::Display;
use std::path::Path;

/// Why material could not be read. Each message names the file and a remedy.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// A file is damaged, or unfit for its stream.
    #[error("{0}")]
    BadFile(String),
    /// A stream has nothing for an utterance.
    #[error("{0}")]
    Missing(String),
    /// A fault that no one file is to blame for, such as a full disk or a missing program.
    #[error("{0}")]
    Setup(String),
}

/// The result of reading material.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::BadFile(format!("{}: {problem}", path.display()))
    }

    pub(crate) fn unreadable(path: &Path, cause: &std::io::Error) -> Self {
        Self::in_file(
            path,
            format!("cannot read the file: {cause}; check the path"),
        )
    }

    pub(crate) fn setup(problem: impl Display) -> Self {
        Self::Setup(problem.to_string())
    }
}

macro_rules! bad_files {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self::BadFile(error.to_string())
            }
        }
    )*};
}

bad_files!(
    htk_lattice::Error,
    phonoprint_audio::Error,
    phonoprint_corpus::Error
);

impl From<phonoprint_tokenizers::Error> for Error {
    fn from(error: phonoprint_tokenizers::Error) -> Self {
        use phonoprint_tokenizers::Error::{Alignment, Audio, Recogniser, UnknownWords};
        match error {
            Audio(_) | Recogniser { .. } => Self::BadFile(error.to_string()),
            Alignment { .. } | UnknownWords { .. } => Self::Missing(error.to_string()),
            _ => Self::setup(error),
        }
    }
}

/// Indented lines for the first fifty problems, and a count of the rest.
pub fn list_some(problems: &[impl Display]) -> String {
    const SHOWN: usize = 50;
    let mut text: String = problems
        .iter()
        .take(SHOWN)
        .map(|problem| format!("\n  {problem}"))
        .collect();
    if problems.len() > SHOWN {
        text += &format!("\n  and {} more", problems.len() - SHOWN);
    }
    text
}
