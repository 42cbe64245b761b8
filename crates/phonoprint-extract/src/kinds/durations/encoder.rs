//! A side's 1-best tokens, which the tree and the pronunciation model read too.

use std::collections::BTreeMap;
use std::sync::Arc;

use ngram_counts::{Counter, Counts, TokenRules};
use phonoprint_corpus::Span;
use serde::{Deserialize, Serialize};

use crate::kinds::kind::{About, Encoder, Material};
use crate::tokens::counting::strings;
use crate::{Aspect, Reading, Readings, Result, StreamSpec};

/// Roughly the memory that a token takes with its label.
const TOKEN_BYTES: usize = 80;

/// The token string of each utterance of a side. A lattice gives its best path.
#[derive(Serialize, Deserialize)]
pub struct TokenStrings(pub Vec<Utterance>);

/// The tokens of one utterance.
#[derive(Serialize, Deserialize)]
pub struct Utterance {
    /// What pairs it with the same utterance in another stream.
    pub id: String,
    /// In order of time.
    pub tokens: Vec<TimedLabel>,
}

/// One token of a string.
#[derive(Serialize, Deserialize)]
pub struct TimedLabel {
    /// The phone or word.
    pub label: Arc<str>,
    /// When it is spoken, if that is known.
    pub time: Option<Span>,
}

impl TokenStrings {
    fn tokens(&self) -> impl Iterator<Item = &TimedLabel> {
        self.0.iter().flat_map(|utterance| &utterance.tokens)
    }
}

impl Encoder for TokenStrings {
    type Options = ();

    const ABOUT: About = About::TOKENS;

    fn encode(material: &Material, (): &()) -> Result<Option<Self>> {
        let mut utterances = Vec::new();
        for string in strings(&material.stream.tokens, material.segments)? {
            let tokens = string.tokens.into_iter().map(|token| TimedLabel {
                time: token.span(),
                label: token.label,
            });
            utterances.push(Utterance {
                id: string.id,
                tokens: tokens.collect(),
            });
        }
        Ok(Some(Self(utterances)))
    }

    fn speech(&self) -> f64 {
        self.tokens().count() as f64
    }

    fn bytes(&self) -> usize {
        self.tokens().count() * TOKEN_BYTES
    }

    fn token_counts(&self) -> BTreeMap<String, f64> {
        let mut counts = BTreeMap::new();
        for token in self.tokens() {
            *counts.entry(token.label.to_string()).or_default() += 1.0;
        }
        counts
    }

    fn as_counts(self: Arc<Self>) -> Option<Arc<Counts>> {
        let rules = TokenRules::default();
        let mut counter = Counter::new(2, &rules).ok()?;
        for utterance in &self.0 {
            counter
                .add_tokens(utterance.tokens.iter().map(|token| &*token.label))
                .ok()?;
        }
        counter.finish().ok().map(Arc::new)
    }

    fn readings(&self, (): &()) -> Vec<Readings> {
        let reading = |token: &TimedLabel| {
            token.time.map(|time| Reading {
                label: token.label.to_string(),
                sum: 1000.0 * (time.end - time.start),
                weight: 1.0,
            })
        };
        vec![Readings {
            aspect: &Aspect::DURATION,
            // Times are finer than any classes of duration.
            detail: usize::MAX,
            sums: self.tokens().filter_map(reading).collect(),
        }]
    }

    fn note(stream: &StreamSpec) -> Option<String> {
        let name = &stream.name;
        Some(format!(
            "For the durations in stream {name:?}, the rates are a phone's mean length in milliseconds."
        ))
    }
}
