#![doc = include_str!("../README.md")]

mod error;
mod ngram;
mod pronunciation;
mod tree;

pub use error::Error;
pub use ngram::{Frequencies, NgramBackground, NgramSpeaker, Smoothing};
pub use pronunciation::{Phone, PhonePairs, PronunciationBackground, PronunciationSpeaker};
pub use tree::{DecisionTree, LeafCounts, TreeSettings, TreeSpeaker};
