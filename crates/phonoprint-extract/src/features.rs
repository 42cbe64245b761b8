//! What extraction makes of one side.

use std::collections::BTreeMap;
use std::sync::Arc;

use ngram_counts::Counts;
use serde::{Deserialize, Serialize};
use speech_features::{SideFrames, SideSyllables};

/// One view of one side.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
}

/// The tokens of one utterance.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Utterance {
    /// What pairs it with the same utterance in another stream.
    pub id: String,
    /// In time order.
    pub tokens: Vec<TimedToken>,
}

/// A token, and its start and end in seconds if they are known.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TimedToken {
    /// The label.
    pub label: String,
    /// Its start and end.
    pub time: Option<(f64, f64)>,
}

/// A vector without its zeros.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SparseVector {
    /// The length, if the file fixes one.
    pub dimensions: Option<usize>,
    /// Ascending.
    pub columns: Vec<u32>,
    /// The value in each of those columns.
    pub values: Vec<f32>,
}

const COUNTS_TAG: u8 = 0;
const OTHER_TAG: u8 = 1;

impl Features {
    /// How often each token occurs, without the sentence markers. Empty for acoustic features.
    pub fn tokens(&self) -> BTreeMap<String, f64> {
        let mut tokens = BTreeMap::new();
        match self {
            Self::Counts(counts) => tokens.extend(crate::counting::unigrams(counts)),
            Self::Tokens(utterances) => {
                for token in utterances.iter().flat_map(|utterance| &utterance.tokens) {
                    *tokens.entry(token.label.clone()).or_default() += 1.0;
                }
            }
            _ => {}
        }
        tokens
    }

    /// The amount of speech: tokens, syllables, or tenths of a second of frames. A vector counts as 1.
    pub(crate) fn speech(&self) -> f64 {
        match self {
            Self::Counts(counts) => crate::counting::spoken_tokens(counts),
            Self::Tokens(utterances) => utterances
                .iter()
                .map(|utterance| utterance.tokens.len() as f64)
                .sum(),
            Self::Vector(_) => 1.0,
            Self::Frames(frames) => frames.speech_seconds() * 10.0,
            Self::Syllables(side) => side.syllables().count() as f64,
        }
    }

    /// Roughly the memory held.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Counts(counts) => counts.heap_bytes(),
            Self::Tokens(_) => self.speech() as usize * 80,
            Self::Vector(vector) => vector.values.len() * 8,
            Self::Frames(frames) => frames.values.len() * 4,
            Self::Syllables(_) => self.speech() as usize * size_of::<speech_features::Syllable>(),
        }
    }

    /// A quick encoding for caches and temporary files. Stores use serde instead.
    pub(crate) fn encode(&self) -> Vec<u8> {
        let (mut bytes, tag) = match self {
            Self::Counts(counts) => (counts.to_bytes(), COUNTS_TAG),
            other => (
                rmp_serde::to_vec_named(other).expect("plain data serialises"),
                OTHER_TAG,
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
