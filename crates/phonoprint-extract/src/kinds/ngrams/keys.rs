//! The keys that choose a system's n-grams, and the default recipes for them.

use ngram_counts::VocabularyOptions;
use ngram_counts::limits::MAX_ORDER;
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Table, toml};

use crate::spec::token_source::TokenSource;
use crate::{Counting, StreamSpec};

/// Which counts, and which of their n-grams.
#[derive(Debug, Clone, PartialEq)]
pub struct NgramSpec {
    /// How tokens are counted.
    pub counting: Counting,
    /// Which n-grams are kept. The orders ascend.
    pub vocabulary: VocabularyOptions,
}

#[derive(Deserialize, JsonSchema)]
pub struct NgramKeys {
    /// The lengths of the n-grams to count. For example, `[1, 2]` counts single tokens and pairs.
    #[schemars(length(min = 1), inner(range(min = 1, max = MAX_ORDER)))]
    #[schemars(extend("default" = [2]))]
    orders: Vec<usize>,
    /// Keep only the n-grams whose total count in the background is at least this.
    #[serde(default)]
    #[schemars(range(min = 0))]
    min_count: f64,
    /// Keep only this many of the background's most frequent n-grams.
    #[schemars(range(min = 1))]
    top: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ProseKey {
    /// For transcripts of words: count a side as [one run of plain words](methods.md#prose), whatever
    /// its lines, letter case and punctuation.
    #[serde(default)]
    prose: bool,
}

impl NgramSpec {
    /// The orders that a system sets, without counting its keys as read.
    pub fn orders_of(system: &Section) -> Result<Vec<usize>> {
        Ok(system.peek::<NgramKeys>()?.orders)
    }

    /// Reads a system's keys for a stream of tokens.
    pub fn read(section: &mut Section, stream: &StreamSpec) -> Result<Self> {
        let mut keys: NgramKeys = section.read()?;
        keys.orders.sort_unstable();
        keys.orders.dedup();
        let counting = stream.tokens.counting();
        let pauses = if counting.pause_token {
            "token"
        } else {
            "bridge"
        };
        section.underlay(toml! { pauses = pauses });
        let source = stream.source.token_source().unwrap_or(TokenSource::Strings);
        let mut counting = counting.changed_by(section, source)?;
        counting.is_prose = stream.has_prose() && section.read::<ProseKey>()?.prose;
        Ok(Self {
            counting,
            vocabulary: VocabularyOptions {
                orders: keys.orders,
                min_count: keys.min_count,
                top: keys.top,
            },
        })
    }
}

pub(super) fn soft_counts_recipe() -> Table {
    toml! {
        parts = [{ orders = [2], weight = 1 }]
        pauses = "token"
        acoustic_scale = 0.1
        phone_bonus = 25
        scaling = "tempered-log"
        knee = 0.01
        exponent = 0.5
        ridge = 0.0005
        cohort = 100
        simulate = true
    }
}

pub(super) fn recipe(stream: &StreamSpec) -> Table {
    let mut keys = if stream.tokens.has_words {
        toml! {
            prose = true
            topic = 100
            simulate = (stream.has_prose())
            emphasis = 3
            min_count = 3
            parts = [
                { orders = [1], weight = 1 },
                { orders = [2], weight = 0.5 },
                { orders = [3], weight = 0.25 },
            ]
        }
    } else if stream.is_of(TokenSource::Posteriors) {
        // Expected counts of CTC posteriors have no durations.
        toml! { parts = [{ orders = [2], weight = 1 }, { orders = [1], weight = 0.4 }] }
    } else {
        toml! {
            pauses = "token"
            parts = [
                { orders = [2], weight = 1 },
                { orders = [1], weight = 0.4, durations = [
                    0.035, 0.045, 0.055, 0.075, 0.095, 0.125, 0.165, 0.235
                ] },
                { orders = [2], weight = 1, durations = [0.055, 0.115] },
            ]
        }
    };
    keys.insert("scaling".into(), "tempered-log".into());
    // Counts of single strings are sparse, so more directions cost them little.
    let is_dense = !stream.is_of(TokenSource::Strings)
        && !stream.tokens.is_one_best
        && !stream.tokens.has_words;
    keys.insert("rank".into(), if is_dense { 250 } else { 500 }.into());
    keys.entry("emphasis").or_insert(1.5.into());
    keys
}
