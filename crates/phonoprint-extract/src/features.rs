//! What extraction makes of one side.

use std::collections::BTreeMap;
use std::sync::Arc;

use ngram_counts::{Counter, Counts, END, PAUSE, START, TokenRules};
use phonoprint_corpus::Token;
use score_fusion::Measures;
use serde::{Deserialize, Serialize};
use speech_features::{SideFrames, SideSyllables, SideTraits, Syllable};

/// Roughly the memory that a token takes with its label.
const TOKEN_BYTES: usize = 80;
/// The last byte of encoded features, which says how they were encoded.
const COUNTS_TAG: u8 = 0;
const SERDE_TAG: u8 = 1;

/// One view of one side. Its serialised form serves the cache, and may change.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Features {
    /// N-gram counts.
    Counts(Arc<Counts>),
    /// Token strings.
    Tokens(Arc<Vec<Utterance>>),
    /// A vector made elsewhere.
    Vector(Arc<SparseVector>),
    /// Cepstral frames.
    Frames(Arc<SideFrames>),
    /// Measured syllables.
    Syllables(Arc<SideSyllables>),
    /// Cepstra summed by the states of phones.
    Traits(Arc<SideTraits>),
    /// Measures of its condition.
    Measures(Arc<Measures>),
}

/// The tokens of one utterance.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Utterance {
    /// What pairs it with the same utterance in another stream.
    pub id: String,
    /// In order of time.
    pub tokens: Vec<Token>,
}

/// A vector without its zeros. Stores hold this in its serialised form.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SparseVector {
    /// The length, if the file fixes one.
    pub dimensions: Option<usize>,
    /// Ascending.
    pub columns: Vec<u32>,
    /// The value in each of those columns.
    pub values: Vec<f32>,
}

impl Features {
    /// How often each token occurs, without the sentence markers. Empty for acoustic features.
    pub fn token_counts(&self) -> BTreeMap<String, f64> {
        let mut tokens = BTreeMap::new();
        match self {
            Self::Counts(counts) => {
                tokens.extend(
                    counts
                        .of_order(1)
                        .map(|(ngram, count)| (ngram.to_string(), count)),
                );
                tokens.retain(|token, _| token != START && token != END);
            }
            Self::Tokens(utterances) => {
                for token in utterances.iter().flat_map(|utterance| &utterance.tokens) {
                    *tokens.entry(token.label.to_string()).or_default() += 1.0;
                }
            }
            Self::Vector(_)
            | Self::Frames(_)
            | Self::Syllables(_)
            | Self::Traits(_)
            | Self::Measures(_) => {}
        }
        tokens
    }

    /// Its counts, or for token strings those of their unigrams and bigrams.
    pub fn as_counts(&self) -> Option<Arc<Counts>> {
        match self {
            Self::Counts(counts) => Some(counts.clone()),
            Self::Tokens(utterances) => {
                let rules = TokenRules::default();
                let mut counter = Counter::new(2, &rules).ok()?;
                for utterance in utterances.iter() {
                    counter
                        .add_tokens(utterance.tokens.iter().map(|token| &*token.label))
                        .ok()?;
                }
                counter.finish().ok().map(Arc::new)
            }
            _ => None,
        }
    }

    /// The amount of speech: tokens, syllables, or tenths of a second. Anything else counts as 1.
    pub(crate) fn speech(&self) -> f64 {
        let is_spoken = |token: &str| token != START && token != END && !token.starts_with(PAUSE);
        match self {
            Self::Counts(counts) => (counts.of_order(1))
                .filter(|(ngram, _)| ngram.tokens().all(is_spoken))
                .map(|(_, count)| count)
                .sum(),
            Self::Tokens(utterances) => {
                utterances.iter().map(|each| each.tokens.len() as f64).sum()
            }
            Self::Vector(_) | Self::Measures(_) => 1.0,
            Self::Frames(frames) => frames.speech_seconds() * 10.0,
            Self::Traits(traits) => traits.speech_seconds() * 10.0,
            Self::Syllables(side) => side.syllables().count() as f64,
        }
    }

    /// Roughly the memory held.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Counts(counts) => counts.heap_bytes(),
            Self::Tokens(_) => self.speech() as usize * TOKEN_BYTES,
            Self::Vector(vector) => vector.values.len() * size_of::<(u32, f32)>(),
            Self::Frames(frames) => frames.values.len() * size_of::<f32>(),
            Self::Traits(traits) => traits.sums.len() * size_of::<f32>(),
            Self::Measures(measures) => size_of_val(&measures.values[..]),
            Self::Syllables(_) => self.speech() as usize * size_of::<Syllable>(),
        }
    }

    /// A quick encoding for the cache and for temporary files.
    pub(crate) fn encode(&self) -> Vec<u8> {
        let (mut bytes, tag) = match self {
            Self::Counts(counts) => (counts.to_bytes(), COUNTS_TAG),
            _ => (
                rmp_serde::to_vec_named(self).expect("features are plain data"),
                SERDE_TAG,
            ),
        };
        bytes.push(tag);
        bytes
    }

    pub(crate) fn decode(bytes: &[u8]) -> Option<Self> {
        match bytes.split_last()? {
            (&COUNTS_TAG, bytes) => Some(Self::Counts(Arc::new(Counts::from_bytes(bytes).ok()?))),
            (_, bytes) => rmp_serde::from_slice(bytes).ok(),
        }
    }
}
