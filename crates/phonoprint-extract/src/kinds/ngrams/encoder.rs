//! A side's n-gram counts, and what they show of its single tokens.

use std::collections::BTreeMap;
use std::sync::Arc;

use ngram_counts::{Counts, END, PAUSE, START};

use crate::kinds::kind::{About, Encoder, Material};
use crate::tokens::counting::{count, with_counting};
use crate::{Aspect, Counting, Reading, Readings, Result, StreamSpec, TokenSpec};

/// The shortest class of duration is taken to lie at this share of its edge, and the longest at this
/// multiple of its own.
const SHORTEST: f64 = 0.85;
const LONGEST: f64 = 1.3;

impl Encoder for Counts {
    type Options = Counting;

    const ABOUT: About = About {
        is_small: true,
        ..About::TOKENS
    };

    fn encode(material: &Material, counting: &Counting) -> Result<Option<Self>> {
        // Prose has been cleaned up while it was joined into one run.
        let spec = match counting.is_prose {
            true => TokenSpec::default(),
            false => with_counting(&material.stream.tokens, counting),
        };
        count(&spec, material.order, material.segments).map(Some)
    }

    fn speech(&self) -> f64 {
        let is_spoken = |token: &str| token != START && token != END && !token.starts_with(PAUSE);
        let spoken = self
            .of_order(1)
            .filter(|(ngram, _)| ngram.tokens().all(is_spoken));
        spoken.map(|(_, count)| count).sum()
    }

    fn bytes(&self) -> usize {
        self.heap_bytes()
    }

    fn token_counts(&self) -> BTreeMap<String, f64> {
        let tokens = self
            .of_order(1)
            .map(|(ngram, count)| (ngram.to_string(), count));
        tokens
            .filter(|(token, _)| token != START && token != END)
            .collect()
    }

    fn as_counts(self: Arc<Self>) -> Option<Arc<Counts>> {
        Some(self)
    }

    fn readings(&self, counting: &Counting) -> Vec<Readings> {
        let (mut rates, mut durations) = (Vec::new(), Vec::new());
        for (token, weight) in self.token_counts() {
            let (label, class) = counting.untagged(&token);
            let reading = |value: f64| Reading {
                label: label.into(),
                sum: weight * value,
                weight,
            };
            rates.push(reading(0.0));
            durations.extend(class.map(|class| reading(milliseconds(&counting.durations, class))));
        }
        let readings = |aspect, detail, sums| Readings {
            aspect,
            detail,
            sums,
        };
        vec![
            readings(&Aspect::RATE, 0, rates),
            readings(&Aspect::DURATION, counting.durations.len(), durations),
        ]
    }

    fn note(stream: &StreamSpec) -> Option<String> {
        stream.has_soft_counts().then(|| {
            "When phones are counted, each sound counts partly towards every phone that it resembles, so the counts \
             also reflect the quality of the voice. The examples that are shown are only those that the recogniser is \
             surer of.".into()
        })
    }

    fn pack(&self) -> Vec<u8> {
        self.to_bytes()
    }

    fn unpack(bytes: &[u8]) -> Option<Self> {
        Self::from_bytes(bytes).ok()
    }
}

/// The middle of a class of duration.
fn milliseconds(edges: &[f64], class: usize) -> f64 {
    let seconds = match class {
        0 => SHORTEST * edges[0],
        _ if class == edges.len() => LONGEST * edges[class - 1],
        _ => edges[class - 1].midpoint(edges[class]),
    };
    1000.0 * seconds
}
