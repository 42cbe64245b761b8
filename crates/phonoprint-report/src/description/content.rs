//! What a description holds.

use std::collections::BTreeMap;

use phonoprint_corpus::{AudioCoding, Excerpt};
use serde::Serialize;
use speech_features::{Phonetics, Point};

use crate::Spread;

/// The phonetic measures of some samples. No ratio is computed from them.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Description {
    /// In the order given.
    pub samples: Vec<DescribedSample>,
    /// How the same measures vary in a case's population, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub population: Option<PopulationValues>,
}

/// One sample.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DescribedSample {
    /// Its file's name as it was given, or its role in a case.
    pub name: String,
    /// Its files.
    pub recordings: Vec<Recording>,
    /// Its measures.
    #[serde(flatten)]
    pub phonetics: Phonetics,
    /// A typical token of a few sounds.
    #[serde(skip)]
    pub examples: Vec<Example>,
}

/// One file of a sample.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Recording {
    /// Its path, as it was given.
    pub file: String,
    /// How it is stored.
    #[serde(flatten)]
    pub coding: AudioCoding,
}

/// A measured token that can be heard and seen.
#[derive(Debug, Clone, PartialEq)]
pub struct Example {
    /// Its usual sound in IPA.
    pub ipa: &'static str,
    /// Where it is, and what was measured there.
    pub point: Point,
    /// The sound around it.
    pub clip: Excerpt,
}

/// How measures vary among other speakers.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PopulationValues {
    /// Who those are, such as "the 12 references".
    pub whose: String,
    /// By the name of each measure.
    pub spreads: BTreeMap<String, Spread>,
}
