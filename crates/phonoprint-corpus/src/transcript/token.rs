//! The one timed token, and utterances of them.

use std::sync::Arc;

use htk_lattice::Span;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::{WRONG_FILE, check_limit};
use crate::limits::MAX_SPEAKER_BYTES;
use crate::manifest::folded;

/// A sequence of tokens that n-grams do not cross.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Utterance {
    /// Its name, in the formats that have one: Kaldi `text`, CTM, STM and MLF.
    pub key: Option<String>,
    /// The channel in a CTM or STM.
    pub channel: Option<String>,
    /// Who speaks, if the file says so.
    pub speaker: Option<String>,
    /// The line on which it starts; 1 in JSON.
    pub line: usize,
    /// The tokens in time order; possibly none.
    pub tokens: Vec<Token>,
}

impl Utterance {
    /// An utterance that has no tokens yet.
    pub(super) fn starting(line: usize, key: Option<&str>) -> Self {
        Self {
            key: key.map(str::to_owned),
            line,
            ..Self::default()
        }
    }
}

/// Whether two labels name one speaker. Letter case, Unicode form and a last full stop make no
/// difference.
pub fn same_speaker(one: &str, other: &str) -> bool {
    one == other || folded(one.trim()) == folded(other.trim())
}

/// A recogniser's `<sil>`, `[noise]` or `!NULL`, which is not a word with punctuation round it.
pub(super) fn is_marker(label: &str) -> bool {
    let between = |open, close| label.starts_with(open) && label.ends_with(close);
    let is_htk_name = label.starts_with('!') && label[1..].starts_with(char::is_uppercase);
    between('<', '>') || between('[', ']') || is_htk_name
}

/// Bounds a speaker's name that is about to be copied to many words.
pub(super) fn check_name(name: Option<&str>) -> Result<()> {
    check_limit(
        name.map_or(0, str::len),
        MAX_SPEAKER_BYTES,
        "bytes in a speaker's name",
        WRONG_FILE,
    )
}

/// A phone, a word or any other label.
///
/// Words that a file times only together, such as a TextGrid interval that holds a sentence,
/// each have the times of the whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Token {
    /// The label: in Unicode NFC, never empty, without white space. Equal labels share memory.
    pub label: Arc<str>,
    /// Where it starts, in seconds.
    pub start: Option<f64>,
    /// Where it ends, in seconds.
    pub end: Option<f64>,
}

impl Token {
    /// A token with both its times.
    pub fn timed(label: &str, start: f64, end: f64) -> Self {
        Self {
            label: label.into(),
            start: Some(start),
            end: Some(end),
        }
    }

    /// When it is spoken, if both its times are known.
    pub fn span(&self) -> Option<Span> {
        let (start, end) = (self.start?, self.end?);
        Some(Span { start, end })
    }
}
