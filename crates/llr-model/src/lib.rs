#![doc = include_str!("../README.md")]

mod cells;
mod error;
mod frequencies;
mod ngram;
mod phone_pairs;
mod pronunciation;
mod smoothing;
mod tree;

pub use error::Error;
pub use frequencies::{Frequencies, FrequencyRow};
pub use ngram::{NgramBackground, NgramSpeaker};
pub use phone_pairs::{Phone, PhonePairs};
pub use pronunciation::{PairCounts, PronunciationBackground, PronunciationSpeaker};
pub use smoothing::{Relevance, Smoothing};
pub use tree::{DecisionTree, LeafCounts, TreeSettings, TreeSpeaker};
