//! What was run on what.

use phonoprint_corpus::Skipped;

/// The circumstances of a report. Leave out dates and timings, so that reruns give the same bytes.
#[derive(Debug, Clone, Default)]
pub struct Provenance {
    /// What the page is about, such as the experiment's name. May be empty.
    pub title: String,
    /// Named facts, such as the manifest or the number of speakers, in the order to show them.
    pub facts: Vec<(String, String)>,
    /// Caveats that a reader must see before the figures; whole sentences.
    pub notes: Vec<String>,
    /// Inputs that took no part.
    pub skipped: Vec<Skipped>,
    /// The config with every default filled in.
    pub config: Option<String>,
}
