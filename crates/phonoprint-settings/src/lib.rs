//! Declared config keys, and a reader that checks them and records defaults.
//!
//! A stream or model declares each [`Key`] beside the code that uses it. That one declaration gives the
//! type and range check, sweeps, `"auto"`, the JSON Schema and the reference page. A [`Section`] reads
//! one TOML table key by key and ends with the same table, every default filled in.

mod key;
mod section;
mod sweep;

pub use key::{Key, Kind};
pub use section::{Axis, Section};
pub use sweep::{Variant, variants};

/// A key that is wrong, missing or unknown.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("`{}` {problem}", path.join("."))]
pub struct Error {
    /// The tables that lead to the key, then the key.
    pub path: Vec<String>,
    /// What is wrong and what to do, worded to follow the key's name.
    pub problem: String,
}

/// The result of reading settings.
pub type Result<T> = std::result::Result<T, Error>;

/// The candidate spelled most like `name`.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let likeness = |other: &str| {
        strsim::normalized_damerau_levenshtein(&name, other) + strsim::jaro_winkler(&name, other)
    };
    candidates
        .into_iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
