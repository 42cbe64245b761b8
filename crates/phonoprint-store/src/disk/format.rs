//! Format version 3: the records in a store's files. `docs/reference/store-format.md` describes them for users.
//!
//! Every name and field here, and in [`phonoprint_systems::stored`], is part of the format. Changing
//! one needs a new version, and a step in `migration`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use phonoprint_extract::{ContentHashes, Side, View};
use phonoprint_report::Spread;
use phonoprint_systems::stored::{Calibrator, Cohort, Conditions};
use phonoprint_systems::{AnySystem, stored};
use score_fusion::Neighbours;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::Amount;
use crate::population::content::Content;
use crate::population::habits::Habits;
use crate::population::profile::Profile;

/// The version of the store format that this release writes, and the newest that it reads.
pub(crate) const VERSION: u32 = 3;

/// The content of `model.bin`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ModelFile {
    pub name: String,
    /// The system's config keys, for the record.
    pub settings: String,
    /// The revision of extraction that made the features that it was fitted on.
    pub extraction_revision: u32,
    pub streams: BTreeMap<String, Stream>,
    /// The streams whose lattices were written by the phone loop.
    pub loop_lattices: BTreeSet<String>,
    /// What the system reads of each side.
    pub views: Vec<NeededView>,
    /// Its cohorts are empty.
    pub system: AnySystem,
    /// Whether the ratio is the score: the config says so, or the system is a fusion without weights.
    pub reports_ratio_as_score: bool,
    /// Whether a population is put into the built-in conditions.
    pub simulates: bool,
    /// The material that it was fitted on.
    pub material: Hashes,
}

/// The content of `population.bin`.
#[derive(Serialize, Deserialize)]
pub(crate) struct PopulationFile {
    /// The checksum of `model.bin`.
    pub model: String,
    /// In the order in which the system has them.
    pub cohorts: Vec<Cohort>,
    pub calibrator: Calibrator,
    pub conditions: Conditions,
    pub screens: Vec<Screen>,
    /// What the background says, in each stream where that is checked.
    #[serde(default)]
    pub contents: Vec<Content>,
    pub background: BackgroundSummary,
    /// Its material, unless that is the model's.
    pub material: Hashes,
    /// The checksum of `validation.bin`, if there is one.
    pub validation: Option<String>,
    /// Why it gives scores but no ratios, if it does. Only a migration sets this.
    #[serde(skip)]
    pub withholds_ratios: Option<String>,
}

/// The content of `references.bin`.
#[derive(Serialize, Deserialize)]
pub(crate) struct ReferencesFile {
    /// The checksum of the population that they were scored under.
    pub population: String,
    pub speakers: Vec<StoredReference>,
    /// The log ratios of the background's different speakers, by the logs of a trial's sides, of its known speech in
    /// each and of its questioned speech.
    pub strangers: Neighbours,
    /// Each one's score against each, as a [`score_fusion::Panel`] takes them.
    pub scores: Vec<Vec<f64>>,
    pub leeway: Leeway,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredReference {
    pub side: EnrolledSide,
    pub hashes: ContentHashes,
    /// The SHA-256 digest of each of its files.
    pub sha256: Vec<String>,
    /// Its phonetic measures by name, if it is a recording.
    pub phonetics: BTreeMap<String, f64>,
}

/// How far a sample may be from the background.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Leeway {
    pub most_misfit: f64,
    /// It may have this many times the unknown tokens that a screen allows.
    pub unknown_tokens: f64,
    /// Whether it may be typed otherwise, or have its phones in other shares.
    pub has_other_counts: bool,
}

/// The first record of `validation.bin`. The second lists each [`stored::HeldOutTrial`].
#[derive(Serialize, Deserialize)]
pub(crate) struct PlainValues {
    /// The length of the middling side.
    pub side_length: Option<Amount>,
    pub spreads: Vec<Spreads>,
    /// Some of the background's speakers, if it is of recordings.
    #[serde(default)]
    pub described: Vec<DescribedSpeaker>,
}

/// The phonetic measures of one side of a speaker, by name.
#[derive(Serialize, Deserialize)]
pub(crate) struct DescribedSpeaker {
    pub group: Option<String>,
    pub phonetics: BTreeMap<String, f64>,
}

/// How some values vary among the sides of one group, or of everyone, in one condition. A rate that
/// is not listed is 0 in 95% of them.
#[derive(Serialize, Deserialize)]
pub(crate) struct Spreads {
    pub condition: usize,
    pub group: Option<String>,
    pub sides: usize,
    pub values: Vec<(Subject, Spread)>,
}

/// Something that is measured of a side: an aspect of a class of tokens, or of one `label` in it. For
/// a condition, the `class` is the measure's name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Subject {
    pub stream: String,
    pub aspect: String,
    pub class: String,
    pub label: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stream {
    /// Its config keys, without paths.
    pub settings: String,
    /// Its symbol or token tables, by key.
    pub attachments: BTreeMap<String, ByteBuf>,
    /// The digest of its recogniser.
    pub recogniser: Option<String>,
    /// Where its recogniser's files are, if not in the store. Only a migration sets this.
    #[serde(skip)]
    pub outside_root: Option<PathBuf>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct NeededView {
    pub view: View,
    /// For counts, the highest order.
    pub order: usize,
}

/// What one view of a side must have, for the side to be judged.
#[derive(Serialize, Deserialize)]
pub(crate) struct Screen {
    pub view: View,
    pub least_speech: f64,
    /// The background's tokens.
    pub tokens: BTreeSet<String>,
    /// The largest share of a side's tokens that may be others.
    pub most_unknown: f64,
    /// The fewest tokens that its pieces may have on average. Only the phone loop's counts have any.
    #[serde(default)]
    pub least_in_a_piece: f64,
    /// How the background was typed, where that is part of the counts of words.
    #[serde(default)]
    pub habits: Option<Habits>,
    /// How often the background has each phone.
    #[serde(default)]
    pub profile: Option<Profile>,
    /// The background's common words, if the tokens are words.
    #[serde(default)]
    pub common_words: Option<BTreeSet<String>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct BackgroundSummary {
    pub sides: usize,
    pub speakers: usize,
    pub groups: BTreeSet<String>,
    /// The number of speakers in each group, where that is known.
    pub group_speakers: BTreeMap<String, usize>,
    pub has_sessions: bool,
}

/// The hashes of some material: either `inline`, or in a file of their own that has this `index`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Hashes {
    pub inline: ContentHashes,
    pub index: Option<HashIndex>,
}

/// The blocks of a file of hashes, which is so many `bytes` long.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct HashIndex {
    pub unique: Vec<HashBlock>,
    pub phrases: Vec<HashBlock>,
    pub bytes: u64,
}

/// So many sorted `hashes`, from the `first`, at the offset `start`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct HashBlock {
    pub first: u64,
    pub start: u64,
    pub hashes: usize,
    pub checksum: u64,
}

/// The first record of a speaker's file. The second is [`Prepared`] or nil, and the third lists each
/// [`EnrolledSide`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct SpeakerSummary {
    pub name: String,
    pub group: Option<String>,
    pub sides: usize,
    /// The hashes of all the sides' material.
    pub hashes: ContentHashes,
    /// The checksum of the population that they were enrolled against.
    pub system: String,
}

/// All that a verdict needs of a speaker's sides, worked out when they are enrolled. It is stored if the
/// system has compact models.
#[derive(Serialize, Deserialize)]
pub(crate) struct Prepared {
    pub length: Option<Amount>,
    pub pieces: usize,
    /// Each side, with only the views that measure its condition.
    pub measures: Vec<Side>,
    /// For each of the population's `contents`, the mean oddness of the sides.
    #[serde(default)]
    pub oddness: Vec<f64>,
    pub models: Models,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Models {
    pub whole: stored::Enrolled,
    /// The models that are rated in its place, if it has more speech than the calibration knows.
    pub parts: Vec<stored::Enrolled>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EnrolledSide {
    /// The names of its files, without their folders.
    pub name: String,
    pub features: Side,
    /// Its pieces, if it is longer than the calibration knows.
    #[serde(default)]
    pub pieces: Vec<Side>,
}
