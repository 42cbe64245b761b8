//! The error type that all of phonoprint's own crates return.
//!
//! An [`Error`] has a message for people and an [`ErrorKind`] for programs. Its message names no command-line option,
//! because Rust and Python callers see it too. It carries the `Argument` that would put it right, and the command turns
//! that into a hint.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use phonoprint_corpus::Argument;

/// What went wrong, where, and what to do. The message names no command-line flag.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// What a program should decide on.
    pub kind: ErrorKind,
    /// For people: the place, the cause and a remedy.
    pub message: String,
    /// The file to blame, if one is.
    pub path: Option<PathBuf>,
    /// The line in that file, counted from 1.
    pub line: Option<usize>,
    /// Which of the caller's arguments would cure the error, if any would.
    pub argument: Option<Argument>,
    /// Where a comparison has a score but no sound ratio, that score.
    pub score: Option<f64>,
}

/// The kinds of [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The config is wrong, or does not fit the manifest and the lists.
    Config,
    /// A file is damaged, or unfit for its stream.
    BadFile,
    /// A file does not exist, or has nothing for an utterance.
    Missing,
    /// A file changed while it was being read. Nothing that was made of it is kept.
    Changed,
    /// A system cannot be fitted on this background, or cannot score a side.
    System,
    /// The material can be read, but no honest ratio can be given for it.
    Refused,
    /// The call names a speaker, group or stream that does not exist, or asks the impossible.
    Request,
    /// A store is absent, damaged or too new.
    Store,
    /// Something cannot be written.
    Output,
    /// The machine lacks something, such as a program, a model or temporary space.
    Setup,
    /// The caller cancelled the work.
    Cancelled,
}

impl ErrorKind {
    /// Of a failure to read a file, given the system's reason if it gave one.
    fn of_reading(reason: Option<std::io::ErrorKind>) -> Self {
        match reason {
            Some(std::io::ErrorKind::NotFound) => Self::Missing,
            _ => Self::BadFile,
        }
    }
}

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error that blames no file.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self {
            kind,
            message: message.to_string(),
            path: None,
            line: None,
            argument: None,
            score: None,
        }
    }

    /// An error whose message starts with the path that it blames.
    pub fn at(kind: ErrorKind, path: &Path, problem: impl Display) -> Self {
        Self {
            path: Some(path.into()),
            ..Self::new(kind, format_args!("{}: {problem}", path.display()))
        }
    }

    /// The same error, with the argument that would cure it.
    #[must_use]
    pub fn cured_by(self, argument: Argument) -> Self {
        let argument = Some(argument);
        Self { argument, ..self }
    }

    /// The same error about the known speech of a comparison, which has arguments of its own.
    #[must_use]
    pub fn of_known_speech(self) -> Self {
        let argument = self.argument.map(|argument| match argument {
            Argument::Channel => Argument::KnownChannel,
            Argument::SpeakerLabel => Argument::KnownSpeakerLabel,
            Argument::Turns => Argument::KnownTurns,
            other => other,
        });
        Self { argument, ..self }
    }

    /// The same error, with its message placed in the `thing`, such as a system, that is called `name`.
    #[must_use]
    pub fn within(self, thing: &str, name: &str) -> Self {
        let message = format!("{thing} {name:?}: {}", self.message);
        Self { message, ..self }
    }

    /// An error about a config.
    pub fn config(message: impl Display) -> Self {
        Self::new(ErrorKind::Config, message)
    }

    /// A call that cannot be answered as it was made.
    pub fn request(message: impl Display) -> Self {
        Self::new(ErrorKind::Request, message)
    }

    /// An error from fitting a system, or from scoring with one.
    pub fn system(message: impl Display) -> Self {
        Self::new(ErrorKind::System, message)
    }

    /// An error for material that can be read but not honestly judged.
    pub fn refusal(reason: impl Display) -> Self {
        Self::new(ErrorKind::Refused, format!("refused: {reason}"))
    }

    /// An error from writing a file.
    pub fn output(error: phonoprint_corpus::Error) -> Self {
        let kind = ErrorKind::Output;
        Self {
            kind,
            ..error.into()
        }
    }

    /// An error about a file that is damaged or unfit.
    pub fn bad_file(path: &Path, problem: impl Display) -> Self {
        Self::at(ErrorKind::BadFile, path, problem)
    }

    /// An error from reading a file.
    pub fn unreadable(path: &Path, cause: &std::io::Error) -> Self {
        let problem = format!("cannot read the file: {cause}; check the path");
        Self::at(ErrorKind::of_reading(Some(cause.kind())), path, problem)
    }

    /// An error about the machine.
    pub fn setup(problem: impl Display) -> Self {
        Self::new(ErrorKind::Setup, problem)
    }
}

impl From<phonoprint_corpus::Error> for Error {
    fn from(error: phonoprint_corpus::Error) -> Self {
        Self {
            path: error.path().map(PathBuf::from),
            line: error.line(),
            argument: error.argument(),
            ..Self::new(ErrorKind::of_reading(error.io_kind()), error)
        }
    }
}

impl From<htk_lattice::Error> for Error {
    fn from(error: htk_lattice::Error) -> Self {
        Self {
            path: error.path().map(PathBuf::from),
            line: error.line(),
            ..Self::new(ErrorKind::BadFile, error)
        }
    }
}

impl From<phonoprint_audio::Error> for Error {
    fn from(error: phonoprint_audio::Error) -> Self {
        Self {
            argument: error.argument(),
            ..Self::bad_file(&error.path, error.reason())
        }
    }
}

impl From<phonoprint_tokenizers::Error> for Error {
    fn from(error: phonoprint_tokenizers::Error) -> Self {
        use phonoprint_tokenizers::Error::{Alignment, Audio, Recogniser, UnknownWords};
        match error {
            Audio(error) => error.into(),
            Recogniser { .. } => Self::new(ErrorKind::BadFile, error),
            Alignment { .. } | UnknownWords { .. } => Self::new(ErrorKind::Missing, error),
            _ => Self::setup(error),
        }
    }
}

impl From<eval_metrics::Error> for Error {
    fn from(error: eval_metrics::Error) -> Self {
        Self::request(error)
    }
}

macro_rules! errors_of_systems {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self::system(error)
            }
        }
    )*};
}

errors_of_systems!(
    acoustic_models::Error,
    feature_norm::Error,
    llr_model::Error,
    ngram_counts::Error,
    score_fusion::Error,
    svm_linear::Error
);

/// Indented lines for the first fifty problems, and a count of the rest.
pub fn list_some(problems: &[impl Display]) -> String {
    const SHOWN: usize = 50;
    let mut text = String::new();
    for problem in problems.iter().take(SHOWN) {
        text += &format!("\n  {problem}");
    }
    if problems.len() > SHOWN {
        text += &format!("\n  and {} more", problems.len() - SHOWN);
    }
    text
}
