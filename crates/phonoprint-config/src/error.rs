//! What is wrong with a config.

use std::path::PathBuf;

use phonoprint_corpus::Argument;

/// What is wrong with a config, where, and what to do.
#[derive(Debug, Clone, Default, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The whole message, with the place and a remedy.
    pub message: String,
    /// The config's file, if it came from one.
    pub path: Option<PathBuf>,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// Which of the caller's arguments would cure the error, if any would.
    pub argument: Option<Argument>,
}

impl Error {
    pub(crate) fn new(message: impl ToString) -> Self {
        Self {
            message: message.to_string(),
            ..Self::default()
        }
    }
}

/// A key that is wrong, missing or unknown, before its line has been looked up.
#[derive(Debug, thiserror::Error)]
#[error("`{}` {problem}", path.join("."))]
pub(crate) struct KeyError {
    /// The tables that lead to the key, then the key.
    pub path: Vec<String>,
    /// What is wrong and what to do, worded to follow the key's name.
    pub problem: String,
}

impl KeyError {
    /// An error about `key` in the table at `table`.
    pub fn new(table: &[String], key: &str, problem: impl Into<String>) -> Self {
        Self {
            path: [table, &[key.into()]].concat(),
            problem: problem.into(),
        }
    }
}

pub(crate) type Result<T, E = KeyError> = std::result::Result<T, E>;
