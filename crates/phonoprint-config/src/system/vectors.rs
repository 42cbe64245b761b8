//! How sides become vectors: one or more scaled parts, side by side, then a chain of transforms.

use phonoprint_extract::{FeatureSpec, Streams};
use phonoprint_keys::{AnyTable, KeyGroup, Result, Section, all_keys, grid, keys_of};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Table, toml};

use super::scaling::{self, ScalingSpec};
use super::stream_key::{StreamKey, Wanted, read_stream};
use super::transforms::{self, Transform, TransformSpec};
use crate::Tunable;

/// The default recipes' value, then none, half and twice as much.
const EMPHASES: [f64; 4] = [1.5, 0.0, 0.75, 3.0];
/// Equal weight, then steps of about three to either side of it.
const WEIGHTS: [f64; 5] = [1.0, 0.1, 0.3, 3.0, 10.0];

/// How a system turns sides into vectors.
#[derive(Debug, Clone)]
pub struct VectorSpec {
    /// At least one.
    pub parts: Vec<PartSpec>,
    /// Applied in order to the joined parts.
    pub transforms: Vec<TransformSpec>,
    /// How many leading directions the transforms are fitted in, if not in all.
    pub rank: Option<usize>,
    /// The most background sides that any of this is fitted on, if there is a limit.
    pub fit_sides: Option<usize>,
}

/// One feature set of a vector.
#[derive(Debug, Clone)]
pub struct PartSpec {
    /// The stream's name.
    pub stream: String,
    /// What is taken from it.
    pub features: FeatureSpec,
    /// How that is scaled.
    pub scaling: ScalingSpec,
    /// How strongly features that tell speakers apart are weighted up.
    pub emphasis: Tunable,
    /// The spread that the part is scaled to, if the system lists its parts.
    pub weight: Option<Tunable>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct EmphasisKey {
    /// How much [extra weight](methods.md#emphasis) is given to features that vary more between the background's
    /// speakers than within one speaker. 0 gives none.
    #[schemars(range(min = 0, max = 10), extend("default" = 0, "auto" = grid(&EMPHASES)))]
    emphasis: Tunable,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct WeightKey {
    /// In `parts`: how much this part counts in the joined vector. The part is scaled so that its mean squared distance
    /// from its mean in the background equals this value. For the first part the default is 1.
    #[schemars(range(min = 0, max = 1e6))]
    #[schemars(extend("default" = "auto", "auto" = grid(&WEIGHTS)))]
    weight: Tunable,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct PartsKey {
    /// Joins several sets of features into one vector. Each table describes one set. It may set `stream` and any of the
    /// keys above, and takes the others from the system.
    #[schemars(with = "Option<Vec<AnyTable>>", length(min = 1))]
    parts: Option<Vec<Table>>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct FitSidesKey {
    /// Fit the vocabularies, scalings and transforms on at most about this many of the background's sides. Whole
    /// speakers are taken, at even steps through the background. With 0, all the sides are used.
    #[serde(default)]
    fit_sides: usize,
}

/// The keys of one part, and then those of `More`.
fn part_keys<More: JsonSchema>() -> KeyGroup {
    let others = keys_of::<(scaling::Keys, EmphasisKey, WeightKey, More)>();
    KeyGroup {
        name: "Features".into(),
        keys: [FeatureSpec::keys(), others].concat(),
    }
}

pub(super) fn keys() -> KeyGroup {
    part_keys::<(PartsKey, transforms::Keys, FitSidesKey)>()
}

impl VectorSpec {
    /// The name of the stream of the system's first part, or only one.
    pub(super) fn first_stream(section: &Section) -> Result<String> {
        let parts = section.peek::<PartsKey>()?.parts.unwrap_or_default();
        match parts.first().and_then(|part| part.get("stream")?.as_str()) {
            Some(stream) => Ok(stream.into()),
            None => Ok(section.peek::<StreamKey>()?.stream),
        }
    }

    /// `usual` is the model's own list of transforms.
    pub(super) fn read(
        section: &mut Section,
        streams: &Streams,
        usual: &[Transform],
    ) -> Result<Self> {
        let parts = match section.read::<PartsKey>()?.parts {
            None => vec![PartSpec::read(section, streams)?],
            Some(tables) => {
                let known = part_keys::<StreamKey>();
                section.read_each("parts", tables, &all_keys(&[known]), |index, section| {
                    if index == 0 {
                        section.underlay(toml! { weight = 1 });
                    }
                    let mut part = PartSpec::read(section, streams)?;
                    part.weight = Some(section.read::<WeightKey>()?.weight);
                    Ok(part)
                })?
            }
        };
        transforms::default_to(section, usual);
        let transforms = transforms::read(section)?;
        let fit_sides = section.read::<FitSidesKey>()?.fit_sides;
        Ok(Self {
            rank: transforms::read_rank(section, &transforms)?,
            fit_sides: (fit_sides > 0).then_some(fit_sides),
            parts,
            transforms,
        })
    }
}

impl PartSpec {
    fn read(section: &mut Section, streams: &Streams) -> Result<Self> {
        let stream = read_stream(section, streams, Wanted::SpeechOrVectors)?;
        Ok(Self {
            stream: stream.name.clone(),
            features: FeatureSpec::read(section, stream)?,
            scaling: ScalingSpec::read(section)?,
            emphasis: section.read::<EmphasisKey>()?.emphasis,
            weight: None,
        })
    }
}
