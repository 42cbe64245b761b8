//! The keys of the conditional pronunciation model.

use std::collections::BTreeSet;

use phonoprint_extract::Streams;
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;

use super::llr::AlphaKey;
use super::model_keys::ModelKeys;
use crate::Tunable;
use crate::system::stream_key::{Wanted, find_stream, read_stream};

/// Which phone is heard where the words call for each phone.
#[derive(Debug, Clone)]
pub struct PronunciationSpec {
    /// The name of the stream of phones that were recognised without a dictionary.
    pub heard: String,
    /// The name of the stream of the words' aligned phones.
    pub aligned: String,
    /// The aligned stream's labels for silence.
    pub pause_labels: BTreeSet<String>,
    /// The smoothing weight α. The speaker's model is (1 − α) times their own frequencies plus α times the
    /// background's.
    pub alpha: Tunable,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct AlignedKey {
    /// The stream of timed phones that come from aligning words. The system's `stream` must then hold the phones that
    /// were recognised freely, without a dictionary. Required.
    aligned: String,
}

impl ModelKeys for PronunciationSpec {
    type Keys = (AlignedKey, AlphaKey);
    const IMPLIED_BY: &[&str] = &["aligned"];

    fn read(section: &mut Section, streams: &Streams) -> Result<Self> {
        let heard = read_stream(section, streams, Wanted::Tokens)?;
        let AlignedKey { aligned } = section.read()?;
        let aligned = find_stream(streams, &aligned, Wanted::Tokens)
            .map_err(|problem| section.error("aligned", problem))?;
        Ok(Self {
            heard: heard.name.clone(),
            aligned: aligned.name.clone(),
            pause_labels: aligned.tokens.rules.pause_labels.clone(),
            alpha: section.read::<AlphaKey>()?.alpha,
        })
    }
}
