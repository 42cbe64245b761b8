//! How a recogniser's labels become tokens.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::error::{Error, require};
use crate::token::PAUSE;

/// Clean-up that applies alike to lattices and strings. The default changes nothing: `!NULL` and
/// sentence markers are bridged, and every other label is a token.
///
/// A **pause** is a label in `pause_labels`, a `!NULL` that spans time, or a gap between two timed
/// tokens. Pauses with no token between them are one pause, of their summed length. Durations
/// are rounded to milliseconds, and the rules that need one pass over a token without times.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TokenRules {
    /// Labels to bridge, as written or as mapped. An ignored pause label is still a pause.
    pub ignore: BTreeSet<String>,
    /// Replacements for labels, applied once and first. The empty replacement ignores the label.
    pub map: BTreeMap<String, String>,
    /// Tokens shorter than this many seconds are bridged, `<pause>` among them.
    pub min_duration: f64,
    /// The labels that name silence, as written or as mapped. They matter only to `pause_token`
    /// and `pause_boundary`.
    pub pause_labels: BTreeSet<String>,
    /// Count each pause as the one token `<pause>`.
    pub pause_token: bool,
    /// A pause longer than this many seconds ends the utterance, and is no token itself.
    pub pause_boundary: Option<f64>,
    /// Rising edges in seconds. A token is tagged with the number of edges that its duration
    /// reaches: with `[0.05, 0.1]`, an `AH` of 0.1 s is `AH:2`.
    pub duration_bins: Vec<f64>,
}

impl Default for TokenRules {
    fn default() -> Self {
        let silences = [
            "sil", "SIL", "<sil>", "<SIL>", "!SIL", "!sil", "sp", "pau", "-pau-", "h#", PAUSE,
        ];
        Self {
            ignore: BTreeSet::new(),
            map: BTreeMap::new(),
            min_duration: 0.0,
            pause_labels: silences.into_iter().map(String::from).collect(),
            pause_token: false,
            pause_boundary: None,
            duration_bins: Vec::new(),
        }
    }
}

impl TokenRules {
    /// Checks that every duration is possible. All that takes rules does so itself.
    pub fn validate(&self) -> Result<(), Error> {
        let seconds = |value: &f64| (0.0..1e6).contains(value);
        require(
            seconds(&self.min_duration),
            "min_duration must be 0 or more seconds",
        )?;
        require(
            self.pause_boundary.iter().all(seconds),
            "pause_boundary must be 0 or more seconds",
        )?;
        let bins = &self.duration_bins;
        require(
            bins.len() < 256 && bins.iter().all(seconds) && bins.is_sorted_by(|a, b| a < b),
            "duration_bins must be at most 255 rising times in seconds, such as [0.05, 0.1]",
        )
    }

    pub(crate) fn uses_pauses(&self) -> bool {
        self.pause_token || self.pause_boundary.is_some()
    }

    pub(crate) fn uses_durations(&self) -> bool {
        self.uses_pauses() || self.min_duration > 0.0 || !self.duration_bins.is_empty()
    }
}
