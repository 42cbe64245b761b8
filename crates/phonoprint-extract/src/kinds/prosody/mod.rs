//! The pitch, energy and rhythm of a speaker's syllables.

use acoustic_models::{Measure, Prosody, ProsodySettings};
use ngram_counts::Row;
use phonoprint_keys::{Result as KeyResult, Section};
use schemars::JsonSchema;
use serde::Deserialize;
use speech_features::{SideSyllables, Syllable, SyllablesBuilder};

use super::acoustic::{MixtureKeys, PhoneKeys, read_mixture, read_phone_set};
use super::kind::{About, Background, Encoder, Kind, Material, dense_row};
use crate::spec::audio::read_recogniser;
use crate::spec::setup::Setup;
use crate::{AudioSpec, Result, StreamSpec};

#[derive(Deserialize, JsonSchema)]
pub struct ProsodyKeys {
    /// The [prosodic measures](acoustic.md#syllables) to model. The default is all of them.
    #[schemars(with = "Option<Vec<String>>")]
    measures: Option<Vec<Measure>>,
    /// For prosody: the greatest number of consecutive syllables that are modelled together.
    #[schemars(range(min = 1, max = 5))]
    #[schemars(extend("default" = ProsodySettings::default().longest_run))]
    longest_run: usize,
}

impl Encoder for SideSyllables {
    type Options = ();

    const ABOUT: About = About {
        unit: Some("syllables"),
        ..About::NO_AMOUNT
    };

    fn encode(material: &Material, (): &()) -> Result<Option<Self>> {
        let mut builder = SyllablesBuilder::new(material.stream.settings()?);
        material.each_piece(|samples, phones| builder.add(samples, phones.unwrap_or_default()))?;
        let syllables = builder.finish().map_err(|error| material.unusable(error))?;
        material.warn_of_unknown(&syllables.unknown_phones);
        Ok(Some(syllables))
    }

    fn speech(&self) -> f64 {
        self.syllables().count() as f64
    }

    fn bytes(&self) -> usize {
        self.syllables().count() * size_of::<Syllable>()
    }
}

impl Kind for Prosody {
    type Encoder = SideSyllables;
    type Settings = ProsodySettings;
    type StreamKeys = PhoneKeys;
    type SystemKeys = (MixtureKeys, ProsodyKeys);

    const NAME: &str = "Prosody";
    const FEATURES: Option<&str> = Some("prosody");

    fn read_stream(setup: &mut Setup) -> KeyResult<AudioSpec> {
        let recogniser = read_recogniser(setup)?;
        Ok(AudioSpec::new(
            Some(recogniser),
            read_phone_set(&mut setup.section)?,
        ))
    }

    fn read_system(system: &mut Section, _: &StreamSpec) -> KeyResult<ProsodySettings> {
        let mut own = ProsodySettings::default();
        let sizes = [&mut own.components, &mut own.iterations, &mut own.max_runs];
        read_mixture(system, sizes, &mut own.relevance)?;
        let keys: ProsodyKeys = system.read()?;
        own.measures = keys.measures.unwrap_or(own.measures);
        own.longest_run = keys.longest_run;
        Ok(own)
    }

    fn fit(settings: &ProsodySettings, background: &Background<SideSyllables>) -> Result<Self> {
        Self::fit(settings, background.iter())
    }

    fn columns(&self) -> usize {
        self.dimension()
    }

    fn row(&self, syllables: &SideSyllables) -> Result<Row> {
        Ok(dense_row(self.vector(syllables)?))
    }
}
