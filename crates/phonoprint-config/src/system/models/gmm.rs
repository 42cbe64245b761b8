//! The keys of the cepstral mixture model.

use acoustic_models::{CepstralSettings, Scoring};
use phonoprint_extract::{Streams, read_cepstral};
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;

use super::model_keys::ModelKeys;
use crate::system::stream_key::{Wanted, read_stream};

/// The likelihood ratio of a MAP-adapted cepstral mixture against the background's.
#[derive(Debug, Clone)]
pub struct GmmSpec {
    /// The stream's name.
    pub stream: String,
    /// The mixture and its scoring.
    pub settings: CepstralSettings,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct GmmKeys {
    /// `"linear"` approximates the log-likelihood ratio from each side's summed statistics, which is fast. `"frames"`
    /// computes it frame by frame. See [acoustic systems](acoustic.md).
    #[schemars(with = "String", extend("enum" = [Scoring::Linear, Scoring::Frames]))]
    #[schemars(extend("default" = CepstralSettings::default().scoring))]
    scoring: Scoring,
}

impl ModelKeys for GmmSpec {
    type Keys = GmmKeys;
    const IMPLIED_BY: &[&str] = &["scoring"];

    fn read(section: &mut Section, streams: &Streams) -> Result<Self> {
        let stream = read_stream(section, streams, Wanted::Frames)?.name.clone();
        let mut settings = read_cepstral(section)?;
        settings.scoring = section.read::<GmmKeys>()?.scoring;
        Ok(Self { stream, settings })
    }
}
