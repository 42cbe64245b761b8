//! A fault in one key.

/// How the problem of a key that nothing reads begins.
pub(crate) const NO_EFFECT: &str = "has no effect on";

/// A key that is wrong, missing or unknown, before its line has been looked up.
#[derive(Debug, thiserror::Error)]
#[error("`{}` {problem}", path.join("."))]
pub struct KeyError {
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

/// A result whose error is a [`KeyError`].
pub type Result<T, E = KeyError> = std::result::Result<T, E>;
