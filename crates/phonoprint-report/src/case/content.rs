//! What a case report says.

use phonoprint_corpus::{AudioCoding, Span};
use serde::Serialize;

use super::references::ReferenceRatios;
use crate::{CaseValidation, Description, GroupedEvidence, Spread};

/// All of a case report but its [`Conclusion`].
#[derive(Debug, Clone, Serialize)]
pub struct Case {
    /// The examiner's name for the case.
    pub title: Option<String>,
    /// What the examiner has written.
    pub examiner: ExaminersText,
    /// What the ratio weighs against what.
    pub propositions: Propositions,
    /// Each known side, and then the questioned one.
    pub samples: Vec<CaseSample>,
    /// Each file, in the same order.
    pub inputs: Vec<CaseInput>,
    /// All that qualifies the ratio, as whole sentences.
    pub caveats: Vec<String>,
    /// There is none if the store has no held-out trials.
    pub validation: Option<CaseValidation>,
    /// The score, by kind of evidence.
    pub evidence: Option<GroupedEvidence>,
    /// How to read this system's evidence, as whole sentences.
    pub evidence_notes: Vec<String>,
    /// The phonetic measures of the known and the questioned speech, if they are recordings. The ratio does not rest on them.
    pub described: Option<Description>,
    /// Whether places have their clips and their text.
    pub has_clips: bool,
    /// The name of the store's system.
    pub system: String,
    /// The system's config keys, as TOML. The page puts the main ones in words.
    pub settings: String,
    /// The program and its version.
    pub version: String,
    /// The SHA-256 digest of the store's `population.bin`, which has the checksum of its model.
    pub store_sha256: String,
    /// The command that repeats the comparison.
    pub command: Option<String>,
}

/// The examiner's own parts of a report. The page leaves room for each that is absent.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ExaminersText {
    /// What they were asked to do, and by whom.
    pub instructions: Option<String>,
    /// Where the background and any references came from, and how they were chosen.
    pub sources: Option<String>,
    /// What they found by their own listening and analysis.
    pub findings: Option<String>,
}

/// The ratio, as the page shows it. Ratios are natural logs.
#[derive(Debug, Clone, Copy)]
pub struct Conclusion<'a> {
    /// The ratio.
    pub llr: f64,
    /// Its 95% interval.
    pub interval: Option<[f64; 2]>,
    /// The least and greatest ratio that the background supports.
    pub bounds: [f64; 2],
    /// The ratio in words, if it may be put in words.
    pub verbal: Option<&'a str>,
    /// What the references scored, if the population is theirs.
    pub references: Option<&'a ReferenceRatios>,
}

/// The two propositions and the population, as whole sentences.
#[derive(Debug, Clone, Serialize)]
pub struct Propositions {
    /// The one that a ratio above 1 supports.
    pub same: String,
    /// The other.
    pub different: String,
    /// What the store holds of the population.
    pub background: String,
    /// Who the examiner says that the population is.
    pub population: Option<String>,
}

/// Which speech something is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// The known speaker's.
    Known,
    /// That whose speaker is in question.
    Questioned,
}

/// One side of a case.
#[derive(Debug, Clone, Serialize)]
pub struct CaseSample {
    /// `Known`, `Known 2` or `Questioned`.
    pub name: String,
    /// Which speech it is.
    pub role: Role,
    /// Its length, and the pieces that it was rated in, in words.
    pub length: Option<String>,
    /// The store's condition that it is nearest to, if that can be named.
    pub condition: Option<String>,
    /// Those measures of its condition that have a plain meaning.
    pub measures: Vec<ConditionMeasure>,
}

/// One measure of a sample's condition, beside the background's.
#[derive(Debug, Clone, Serialize)]
pub struct ConditionMeasure {
    /// What is measured.
    pub name: String,
    /// In what.
    pub unit: String,
    /// The sample's value.
    pub value: f64,
    /// The values of the background as it is.
    pub background: Option<Spread>,
    /// Those of the background in the sample's condition, if that is another.
    pub in_condition: Option<Spread>,
}

/// One file of a case.
#[derive(Debug, Clone, Serialize)]
pub struct CaseInput {
    /// Which speech it holds.
    pub role: Role,
    /// The name of the sample that it is part of.
    pub sample: String,
    /// Its path, as it was given.
    pub file: String,
    /// Its exhibit number.
    pub exhibit: Option<String>,
    /// How it is stored, if it is a recording.
    pub coding: Option<AudioCoding>,
    /// The SHA-256 digest of its bytes.
    pub sha256: String,
    /// Its size.
    pub bytes: u64,
    /// The channel that was chosen.
    pub channel: Option<String>,
    /// The tier that was chosen.
    pub tier: Option<String>,
    /// The speaker that was chosen.
    pub speaker_label: Option<String>,
    /// The stretches that were used, unless all of it was.
    pub stretches: Option<Vec<Span>>,
    /// The time that its words or phones take, without pauses.
    pub net_speech_seconds: Option<f64>,
    /// The number of those words or phones.
    pub tokens: Option<usize>,
}
