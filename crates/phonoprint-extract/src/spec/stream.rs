//! One stream, checked.

use std::collections::BTreeMap;
use std::path::PathBuf;

use phonoprint_tokenizers::Settings;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Table;

use super::token_source::TokenSource;
use crate::{Attachments, Error, Result, SourceSpec, TokenSpec};

/// Streams by name.
pub type Streams = BTreeMap<String, StreamSpec>;

/// One source of tokens or vectors.
#[derive(Debug, Clone)]
pub struct StreamSpec {
    /// Its name in the config.
    pub name: String,
    /// Where relative paths start.
    pub root: PathBuf,
    /// The path pattern of its files.
    pub pattern: String,
    /// The pattern from which a side is read when it is tested, if that is another.
    pub test_pattern: Option<String>,
    /// The pattern of the same material once it is anonymised, if there is one.
    pub anonymised: Option<String>,
    /// The channel to read where none is chosen.
    pub channel: Option<String>,
    /// The tier, which may use the manifest's columns.
    pub tier: Option<String>,
    /// Where the words to align are.
    pub transcript: Option<String>,
    /// Whether long stretches without speech are left out of its recordings.
    pub finds_speech: bool,
    /// Whether an utterance that the stream lacks is left out and listed.
    pub skips_missing: bool,
    /// How its files are read.
    pub source: SourceSpec,
    /// How its tokens are weighted and cleaned up.
    pub tokens: TokenSpec,
    /// The small files that its keys name.
    pub attachments: Attachments,
    /// The key whose value is `pattern`.
    pub files_key: String,
    /// Its keys, with every default filled in.
    pub filled: Table,
}

/// What to do about an input that cannot be used.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum OnFault {
    /// Stop.
    Error,
    /// Leave it out, and list it.
    Skip,
}

impl StreamSpec {
    /// Whether it reads recordings.
    pub fn has_audio(&self) -> bool {
        matches!(self.source, SourceSpec::Audio(_))
    }

    /// Whether it holds another system's scores, and no evidence.
    pub fn has_scores(&self) -> bool {
        matches!(self.source, SourceSpec::Scores { .. })
    }

    /// Whether it holds phones or words.
    pub fn has_tokens(&self) -> bool {
        self.source.token_source().is_some()
    }

    /// Whether it holds phones that are sure to have times. Plain text and label files may well lack
    /// them, and a CTC model's spikes have no length.
    pub fn has_timed_phones(&self) -> bool {
        let is_timed = match self.source.token_source() {
            Some(TokenSource::Likelihoods | TokenSource::Lattices) => true,
            Some(TokenSource::Strings) => ["audio", "ctm", "textgrid"].contains(&&*self.files_key),
            Some(TokenSource::Posteriors) | None => false,
        };
        is_timed && !self.tokens.has_words && self.tokens.rules.duration_bins.is_empty()
    }

    /// Whether it holds strings of words.
    pub fn has_prose(&self) -> bool {
        self.tokens.has_words && self.is_of(TokenSource::Strings)
    }

    /// Whether its counts are the phone loop's, over every path.
    pub fn has_soft_counts(&self) -> bool {
        self.is_of(TokenSource::Likelihoods) && !self.tokens.is_one_best
    }

    /// Whether a room, a device or a codec would change what it holds. None changes what was said.
    pub fn depends_on_signal(&self) -> bool {
        self.has_audio() || !self.has_prose()
    }

    pub(crate) fn is_of(&self, source: TokenSource) -> bool {
        self.source.token_source() == Some(source)
    }

    /// What its kind of evidence has read from its keys, which must be a `T`.
    pub(crate) fn settings<T: 'static>(&self) -> Result<&T> {
        let settings = match &self.source {
            SourceSpec::Audio(audio) => audio.settings.downcast_ref(),
            _ => None,
        };
        let problem = "does not give the features that the system reads";
        settings.ok_or_else(|| Error::config(format!("stream {:?} {problem}", self.name)))
    }

    /// Its recogniser, if it has one.
    pub fn recogniser(&self) -> Option<&Settings> {
        match &self.source {
            SourceSpec::Audio(audio) => audio.recogniser.as_ref(),
            _ => None,
        }
    }

    /// The settings that decide what is made of a file, without those that say where files are.
    pub fn cache_key(&self) -> String {
        let mut settings = self.filled.clone();
        settings[&self.files_key] = "".into();
        settings.retain(|key, _| !["test", "anonymised", "missing"].contains(&key));
        settings.to_string()
    }
}
