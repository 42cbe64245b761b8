//! How each of a speaker's phones sounds.

mod encoder;

use std::sync::Arc;

use acoustic_models::Traits;
use ngram_counts::Row;
use phonoprint_keys::{AnyTable, Result as KeyResult, Section};
use phonoprint_tokenizers::Settings;
use schemars::JsonSchema;
use serde::Deserialize;
use speech_features::{FrameSettings, SideTraits};
use toml::{Table, toml};

use super::kind::{Background, Kind, Trial, dense_row};
use crate::reading::recognised::Recognised;
use crate::reading::segment::Segment;
use crate::spec::audio::read_recogniser;
use crate::spec::setup::Setup;
use crate::{AudioSpec, Input, Item, Rates, Result, StreamSpec};

#[derive(Deserialize, JsonSchema)]
pub struct TraitsMfccKey {
    /// For `"traits"`: the [settings of the cepstra](acoustic.md).
    #[schemars(with = "AnyTable", extend("default" = FrameSettings { cepstra: 30, ..FrameSettings::default() }))]
    mfcc: FrameSettings,
}

#[derive(Deserialize, JsonSchema)]
pub struct TraitsKey {
    /// For [traits](phone-loop.md#traits): the relevance factor. With this many frames in one state of a phone, a
    /// speaker's own data weighs as much as the background.
    #[schemars(range(max = 1e9), extend("exclusiveMinimum" = 0, "default" = 10))]
    relevance: f32,
}

impl Kind for Traits {
    type Encoder = SideTraits;
    /// The relevance.
    type Settings = f32;
    type StreamKeys = TraitsMfccKey;
    type SystemKeys = TraitsKey;

    const NAME: &str = "Sounds of phones";
    const FEATURES: Option<&str> = Some("traits");
    const SCALING: &str = "none";

    fn read_stream(setup: &mut Setup) -> KeyResult<AudioSpec> {
        let recogniser = read_recogniser(setup)?;
        if !matches!(recogniser, Settings::PhoneLoop(_)) {
            let problem = "can be \"traits\" only with the phone loop; remove the other tokenizer and its keys";
            return Err(setup.section.error("features", problem));
        }
        Ok(AudioSpec::new(
            Some(recogniser),
            setup.section.read::<TraitsMfccKey>()?.mfcc,
        ))
    }

    fn recipe(_: &StreamSpec) -> Table {
        toml! {
            scaling = "none"
            ridge = 0.0005
            rank = 1000
            cohort = 100
            simulate = true
        }
    }

    fn read_system(system: &mut Section, _: &StreamSpec) -> KeyResult<f32> {
        Ok(system.read::<TraitsKey>()?.relevance)
    }

    fn hear(
        input: &Input,
        decoded: Option<Recognised>,
        stream: &StreamSpec,
    ) -> Result<Vec<Segment>> {
        encoder::with_cepstra(decoded.into_iter().flatten(), input, stream.settings()?)
    }

    fn fit(&relevance: &f32, background: &Background<SideTraits>) -> Result<Self> {
        Self::fit(relevance, background.iter())
    }

    fn columns(&self) -> usize {
        self.dimension()
    }

    fn row(&self, traits: &SideTraits) -> Result<Row> {
        Ok(dense_row(self.vector(traits)?))
    }

    /// An item for each phone, whose rates are its shares of the speech.
    fn explain(
        &self,
        trial: &Trial<SideTraits>,
        contributions: &[f64],
    ) -> Result<Option<Vec<Item>>> {
        let frames = |sides: &[Arc<SideTraits>]| {
            let of_state = |state: usize| sides.iter().map(|side| side.frames[state]).sum();
            Vec::<f32>::from_iter((0..self.shares().len()).map(of_state))
        };
        let (speaker, test) = (
            frames(&trial.known),
            frames(std::slice::from_ref(&trial.test)),
        );
        let phones = self.phones();
        let items = phones.iter().enumerate().map(|(index, phone)| {
            let part =
                |length: usize| index * length / phones.len()..(index + 1) * length / phones.len();
            let share = |states: &[f32]| {
                f64::from(
                    states[part(states.len())].iter().sum::<f32>() / states.iter().sum::<f32>(),
                )
            };
            let rates = Rates {
                test: share(&test),
                speaker: share(&speaker),
                background: share(self.shares()),
            };
            let contribution = contributions[part(contributions.len())].iter().sum();
            Item::single(&encoder::SOUND, phone, contribution, rates)
        });
        Ok(Some(items.collect()))
    }
}
