//! Where an n-gram was spoken, and what can be shown of that place.

use serde::{Deserialize, Serialize};

/// One place at which an n-gram may have been spoken.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Occurrence {
    /// The utterance's name.
    pub utterance: String,
    /// Its start in the file, in seconds, if the file has times.
    pub start: Option<f64>,
    /// Likewise, the end of its last token.
    pub end: Option<f64>,
    /// The probability that it was spoken there. Without times, this is the utterance's count.
    pub posterior: f64,
}

/// An occurrence of one token, with the text around it if there is any to read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Mention {
    /// Where it is.
    #[serde(flatten)]
    pub occurrence: Occurrence,
    /// Phones with times have none.
    pub quotation: Option<Quotation>,
}

/// A token among its neighbours, as they were read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Quotation {
    /// The line of a transcript on which its utterance starts, unless it has times.
    pub line: Option<usize>,
    /// The few tokens before it.
    pub before: String,
    /// The token.
    pub token: String,
    /// The few tokens after it.
    pub after: String,
}

/// A short stretch of a recording.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    /// Where it starts in the recording, in seconds.
    pub start: f64,
    /// Where it ends.
    pub end: f64,
    /// Its sound as a WAV file, which is not serialised.
    #[serde(skip)]
    pub wav: Vec<u8>,
    /// The same sound as samples at 16 kHz, likewise.
    #[serde(skip)]
    pub samples: Vec<f32>,
}
