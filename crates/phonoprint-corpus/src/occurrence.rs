//! Where an n-gram was spoken.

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
