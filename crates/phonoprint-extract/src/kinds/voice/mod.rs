//! A neural embedding of a speaker's voice.

mod embedding;
mod encoder;
mod model;
pub(crate) mod turns;

use ngram_counts::Row;
use phonoprint_keys::{Result as KeyResult, Section};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use speech_features::Window;
use toml::{Table, toml};

pub use self::embedding::Embedding;
use self::embedding::PhonePart;
pub use self::encoder::Detail;
use self::model::{Model, default_network};
use super::kind::{Background, Kind, Trial, dense_row};
use crate::spec::setup::Setup;
use crate::{Aspect, AudioSpec, Digest, Item, Rates, Result, StreamSpec};

/// Fails unless the voice model is at hand or can be downloaded, for a stream that names no file.
pub fn find_voice_model() -> Result<()> {
    default_network().map(drop)
}

const VOICE: Aspect = Aspect {
    name: "voice",
    heading: "Voice in",
    class: None,
    unit: "",
    least_weight: Some(1.0),
    more_and_less: ["voice in"; 2],
};

#[derive(Deserialize, JsonSchema)]
pub struct VoiceKey {
    /// For `"voice"`: the file of [the default model](voice.md#the-model), or [an ONNX model](voice.md#other-models)
    /// by its file or its name on Hugging Face. Without it, the default is taken from `PHONOPRINT_VOICE_MODEL` or
    /// downloaded.
    model: Option<String>,
    /// For `"voice"` with an ONNX model: the window that its filter bank was trained with. Without it, that is
    /// `"hamming"`.
    window: Option<WindowName>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum WindowName {
    Hamming,
    Povey,
}

/// The length of an embedding. Nothing else is fitted.
#[derive(Serialize, Deserialize)]
pub struct Voice {
    dimensions: usize,
}

impl Kind for Voice {
    type Encoder = Embedding;
    type Settings = ();
    type StreamKeys = VoiceKey;
    type SystemKeys = ();
    const NAME: &str = "Voice";
    const FEATURES: Option<&str> = Some("voice");
    const SCALING: &str = "none";

    fn read_stream(setup: &mut Setup) -> KeyResult<AudioSpec> {
        let VoiceKey { model, window } = setup.section.read()?;
        let window = match window {
            Some(WindowName::Povey) => Window::Povey,
            Some(WindowName::Hamming) | None => Window::Hamming,
        };
        Ok(AudioSpec::new(None, Model::new(model, setup.root, window)))
    }

    fn prepare(stream: &StreamSpec) -> Result<Option<Digest>> {
        Ok(stream.settings::<Model>()?.load()?.digest())
    }

    fn recipe(_: &StreamSpec) -> Table {
        toml! {
            scaling = "none"
            ridge = 0.01
            simulate = true
        }
    }

    fn read_system(_: &mut Section, _: &StreamSpec) -> KeyResult<()> {
        Ok(())
    }

    fn fit((): &(), background: &Background<Embedding>) -> Result<Self> {
        let first = background.iter().next().transpose()?;
        let dimensions = first.map_or(0, |side| side.vector.len());
        Ok(Self { dimensions })
    }

    fn columns(&self) -> usize {
        self.dimensions
    }

    fn row(&self, side: &Embedding) -> Result<Row> {
        Ok(dense_row(side.vector.clone()))
    }

    /// An item for each phone of the test. A phone gets its share of the whole contribution, and what
    /// its part of the embedding adds beyond that share of the embedding.
    fn explain(
        &self,
        trial: &Trial<Embedding>,
        contributions: &[f64],
    ) -> Result<Option<Vec<Item>>> {
        let Some(slopes) = trial.slopes.filter(|_| !trial.test.by_phone.is_empty()) else {
            return Ok(None);
        };
        let product = |vector: &[f32]| -> f64 {
            slopes
                .iter()
                .zip(vector)
                .map(|(slope, &value)| slope * f64::from(value))
                .sum()
        };
        let parts = &trial.test.by_phone;
        let linear: f64 = parts.iter().map(|part| product(&part.vector)).sum();
        let rest = contributions.iter().sum::<f64>() - linear;
        let item = |PhonePart {
                        phone,
                        share,
                        vector,
                    }: &PhonePart| {
            let rates = Rates {
                test: *share,
                speaker: f64::NAN,
                background: f64::NAN,
            };
            Item::single(&VOICE, phone, product(vector) + share * rest, rates)
        };
        Ok(Some(parts.iter().map(item).collect()))
    }
}
