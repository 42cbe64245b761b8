//! What a system takes from one stream: n-grams, a vector, or the statistics of a mixture.

use acoustic_models::{CepstralSettings, Measure, MllrSettings, ProsodySettings};
use ngram_counts::VocabularyOptions;
use ngram_counts::limits::MAX_ORDER;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::toml;

use crate::stream::{BonusKey, Content, Counting, CountingKeys, ScaleKey, StreamSpec};
use crate::table::{Result, Section};

/// What one part of a vector is made of.
#[derive(Debug, Clone, PartialEq)]
pub enum FeatureSpec {
    /// N-gram frequencies.
    Ngrams(NgramSpec),
    /// How long each phone of the 1-best lasts.
    Durations,
    /// A vector made elsewhere.
    Outside,
    /// How the states of each phone sound.
    Traits {
        /// The frames of a state that weigh as much as the background.
        relevance: f32,
    },
    /// The adapted means of a cepstral mixture.
    Supervector(CepstralSettings),
    /// MLLR transforms.
    Mllr(MllrSettings),
    /// The adapted weights of prosodic mixtures.
    Prosody(ProsodySettings),
}

/// Which counts, and which of their n-grams.
#[derive(Debug, Clone, PartialEq)]
pub struct NgramSpec {
    /// The stream's name.
    pub stream: String,
    /// How its tokens are counted.
    pub counting: Counting,
    /// Which n-grams are kept. The orders ascend.
    pub vocabulary: VocabularyOptions,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct NgramKeys {
    /// The n-gram orders.
    #[schemars(length(min = 1), inner(range(min = 1, max = MAX_ORDER)))]
    #[schemars(extend("default" = [2]))]
    pub orders: Vec<usize>,
    /// The least total that an n-gram must have in the background.
    #[serde(default)]
    #[schemars(range(min = 0))]
    min_count: f64,
    /// Keep only this many of the background's most frequent n-grams.
    #[schemars(range(min = 1))]
    top: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct ProseKey {
    /// For transcripts of words: count a side as [one run of plain words](methods.md#prose), whatever
    /// its lines, letter case and punctuation.
    #[serde(default)]
    prose: bool,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct DurationsKey {
    /// Take [how long each phone lasts](recipes.md#durations) in place of n-grams.
    phone_durations: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct MixtureKeys {
    /// Gaussians in each background mixture of an acoustic stream. The defaults of this key and the
    /// next three [depend on the features](acoustic.md).
    #[schemars(range(min = 1, max = 4096))]
    components: usize,
    /// EM iterations of those mixtures.
    #[schemars(range(min = 1, max = 1000))]
    iterations: usize,
    /// The most background frames, or runs of syllables, that one of them is trained on.
    #[schemars(range(min = 100, max = 100_000_000))]
    sample: usize,
    /// The number of a speaker's frames or syllables that weighs as much as the background.
    #[schemars(range(max = 1e9), extend("exclusiveMinimum" = 0))]
    relevance: f32,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct TraitsKey {
    /// The same for a state of a phone, in [traits](phone-loop.md#traits).
    #[schemars(range(max = 1e9), extend("exclusiveMinimum" = 0, "default" = 10))]
    relevance: f32,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct ProsodyKeys {
    /// The [prosodic measures](acoustic.md#syllables) to model. The default is all of them.
    #[schemars(with = "Option<Vec<String>>")]
    measures: Option<Vec<Measure>>,
    /// The most syllables in a prosodic run.
    #[schemars(range(min = 1, max = 5))]
    #[schemars(extend("default" = ProsodySettings::default().longest_run))]
    longest_run: usize,
}

pub(super) type Keys = (
    (NgramKeys, ProseKey, DurationsKey),
    ScaleKey,
    BonusKey,
    CountingKeys,
    MixtureKeys,
    TraitsKey,
    ProsodyKeys,
);

impl FeatureSpec {
    pub(super) fn read(section: &mut Section, stream: &StreamSpec) -> Result<Self> {
        if section.read::<DurationsKey>()?.phone_durations == Some(true) {
            if !stream.content().has_tokens() || !stream.tokens.rules.duration_bins.is_empty() {
                let problem = "must hold tokens without duration tags, for their durations to be \
                               measured; name a stream of audio, lattices or timed phones";
                return Err(section.error("stream", problem));
            }
            section.underlay(toml! { scaling = "none" });
            return Ok(Self::Durations);
        }
        Ok(match stream.content() {
            Content::Lattices | Content::Strings | Content::Posteriors | Content::Likelihoods => {
                Self::Ngrams(NgramSpec::read(section, stream)?)
            }
            Content::Vectors | Content::Scores => Self::Outside,
            Content::Traits => Self::Traits {
                relevance: section.read::<TraitsKey>()?.relevance,
            },
            Content::Cepstra => Self::Supervector(read_cepstral(section)?),
            Content::ClassedCepstra => Self::Mllr(read_mllr(section)?),
            Content::Syllables => Self::Prosody(read_prosody(section)?),
        })
    }
}

impl NgramSpec {
    pub(super) fn read(section: &mut Section, stream: &StreamSpec) -> Result<Self> {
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
        let mut counting = counting.changed_by(section, stream.content())?;
        counting.is_prose = stream.has_prose() && section.read::<ProseKey>()?.prose;
        Ok(Self {
            stream: stream.name.clone(),
            counting,
            vocabulary: VocabularyOptions {
                orders: keys.orders,
                min_count: keys.min_count,
                top: keys.top,
            },
        })
    }
}

pub(super) fn read_cepstral(section: &mut Section) -> Result<CepstralSettings> {
    let mut own = CepstralSettings::default();
    let sizes = [
        &mut own.components,
        &mut own.iterations,
        &mut own.max_frames,
    ];
    read_mixture(section, sizes, &mut own.relevance)?;
    Ok(own)
}

fn read_mllr(section: &mut Section) -> Result<MllrSettings> {
    let mut own = MllrSettings::default();
    let sizes = [
        &mut own.components,
        &mut own.iterations,
        &mut own.max_frames,
    ];
    read_mixture(section, sizes, &mut own.prior)?;
    Ok(own)
}

fn read_prosody(section: &mut Section) -> Result<ProsodySettings> {
    let mut own = ProsodySettings::default();
    let sizes = [&mut own.components, &mut own.iterations, &mut own.max_runs];
    read_mixture(section, sizes, &mut own.relevance)?;
    let keys: ProsodyKeys = section.read()?;
    own.measures = keys.measures.unwrap_or(own.measures);
    own.longest_run = keys.longest_run;
    Ok(own)
}

/// Replaces a mixture's defaults by the keys that the section sets.
fn read_mixture(
    section: &mut Section,
    [components, iterations, sample]: [&mut usize; 3],
    relevance: &mut f32,
) -> Result<()> {
    section.underlay(MixtureKeys {
        components: *components,
        iterations: *iterations,
        sample: *sample,
        relevance: *relevance,
    });
    let keys: MixtureKeys = section.read()?;
    *components = keys.components;
    *iterations = keys.iterations;
    *sample = keys.sample;
    *relevance = keys.relevance;
    Ok(())
}
