//! The two kinds of evidence in cepstral frames: a mixture's adapted means, and MLLR transforms.

use acoustic_models::{Cepstral, CepstralSettings, Mllr, MllrSettings};
use ngram_counts::Row;
use phonoprint_keys::{AnyTable, Result as KeyResult, Section};
use schemars::JsonSchema;
use serde::Deserialize;
use speech_features::{FrameSettings, FramesBuilder, PhoneSet, SideFrames};
use toml::{Table, toml};

use super::acoustic::{MixtureKeys, PhoneKeys, read_mixture, read_phone_set};
use super::kind::{About, Background, Encoder, Kind, Material, dense_row};
use crate::spec::audio::read_recogniser;
use crate::spec::setup::Setup;
use crate::{AudioSpec, Error, Result, StreamSpec};

#[derive(Deserialize, JsonSchema)]
pub struct MfccKey {
    /// For the other features that use cepstra: their [settings](acoustic.md). Any that you leave out keep their
    /// defaults.
    #[schemars(with = "AnyTable", extend("default" = FrameSettings::default()))]
    mfcc: FrameSettings,
}

/// How a stream's frames are computed, and how their phones are classed.
struct Framing {
    frames: FrameSettings,
    phones: PhoneSet,
}

impl Encoder for SideFrames {
    type Options = ();

    const ABOUT: About = About::SECONDS;

    fn encode(material: &Material, (): &()) -> Result<Option<Self>> {
        let Framing { frames, phones } = material.stream.settings()?;
        let mut builder = FramesBuilder::new(frames)
            .map_err(Error::setup)?
            .with_phone_set(phones);
        material.each_piece(|samples, phones| match phones {
            Some(phones) => builder.add_with_phones(samples, phones),
            None => builder.add(samples),
        })?;
        let frames = builder.finish().map_err(|error| material.unusable(error))?;
        material.warn_of_unknown(&frames.unknown_phones);
        Ok(Some(frames))
    }

    fn speech(&self) -> f64 {
        self.speech_seconds() * Self::ABOUT.steps
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }
}

impl Kind for Cepstral {
    type Encoder = SideFrames;
    type Settings = CepstralSettings;
    type StreamKeys = MfccKey;
    type SystemKeys = MixtureKeys;

    const NAME: &str = "Cepstra";
    const FEATURES: Option<&str> = Some("cepstral");
    const SCALING: &str = "none";

    fn read_stream(setup: &mut Setup) -> KeyResult<AudioSpec> {
        let frames = setup.section.read::<MfccKey>()?.mfcc;
        let phones = PhoneSet::default();
        Ok(AudioSpec::new(None, Framing { frames, phones }))
    }

    fn recipe(_: &StreamSpec) -> Table {
        toml! {
            model = "gmm"
            norm = "adaptive-s"
        }
    }

    fn read_system(system: &mut Section, _: &StreamSpec) -> KeyResult<CepstralSettings> {
        read_cepstral(system)
    }

    fn fit(settings: &CepstralSettings, background: &Background<SideFrames>) -> Result<Self> {
        Self::fit(settings, background.iter())
    }

    fn columns(&self) -> usize {
        self.dimension()
    }

    fn row(&self, frames: &SideFrames) -> Result<Row> {
        Ok(dense_row(self.vector(frames)?))
    }
}

impl Kind for Mllr {
    type Encoder = SideFrames;
    type Settings = MllrSettings;
    type StreamKeys = (MfccKey, PhoneKeys);
    type SystemKeys = MixtureKeys;

    const NAME: &str = "MLLR transforms";
    const FEATURES: Option<&str> = Some("mllr");

    fn read_stream(setup: &mut Setup) -> KeyResult<AudioSpec> {
        let recogniser = read_recogniser(setup)?;
        let frames = setup.section.read::<MfccKey>()?.mfcc;
        let phones = read_phone_set(&mut setup.section)?;
        Ok(AudioSpec::new(Some(recogniser), Framing { frames, phones }))
    }

    fn recipe(_: &StreamSpec) -> Table {
        toml! {
            model = "svm"
            scaling = "none"
        }
    }

    fn read_system(system: &mut Section, _: &StreamSpec) -> KeyResult<MllrSettings> {
        let mut own = MllrSettings::default();
        let sizes = [
            &mut own.components,
            &mut own.iterations,
            &mut own.max_frames,
        ];
        read_mixture(system, sizes, &mut own.prior)?;
        Ok(own)
    }

    fn fit(settings: &MllrSettings, background: &Background<SideFrames>) -> Result<Self> {
        Self::fit(settings, background.iter())
    }

    fn columns(&self) -> usize {
        self.dimension()
    }

    fn row(&self, frames: &SideFrames) -> Result<Row> {
        Ok(dense_row(self.vector(frames)?))
    }
}

/// Reads a system's keys for a cepstral mixture.
pub fn read_cepstral(system: &mut Section) -> KeyResult<CepstralSettings> {
    let mut own = CepstralSettings::default();
    let sizes = [
        &mut own.components,
        &mut own.iterations,
        &mut own.max_frames,
    ];
    read_mixture(system, sizes, &mut own.relevance)?;
    Ok(own)
}
