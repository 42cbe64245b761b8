//! A corpus as `init` finds it.

use phonoprint_corpus::Manifest;

pub(super) struct Found {
    pub manifest: Manifest,
    pub streams: Vec<FoundStream>,
    /// What the user should know, as whole sentences.
    pub notes: Vec<String>,
}

pub(super) struct FoundStream {
    /// The config key that names its files, which is its name too.
    pub key: &'static str,
    pub pattern: String,
    /// The pattern of its anonymised files, if it has any.
    pub anonymised: Option<String>,
    /// Whether its tokens are words or phones, if they show it.
    pub has_words: Option<bool>,
}

impl FoundStream {
    pub fn new(key: &'static str, pattern: impl Into<String>) -> Self {
        let pattern = pattern.into();
        Self {
            key,
            pattern,
            anonymised: None,
            has_words: None,
        }
    }
}
