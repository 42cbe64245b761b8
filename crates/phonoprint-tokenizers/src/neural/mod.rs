//! CTC recognisers of the wav2vec 2.0 family. Only their settings exist without `neural`.

// These are built without the feature too, so that they are tested and fuzzed without candle.
#[cfg_attr(not(feature = "neural"), allow(dead_code))]
mod config;
mod hub;
mod settings;
mod vocabulary;
#[cfg(feature = "neural")]
mod wav2vec2;

use std::path::Path;

pub use hub::{is_hub_name, onnx_from_hub};
use settings::LONGEST_PIECE;
pub use settings::NeuralSettings;
#[cfg(feature = "neural")]
pub use wav2vec2::Wav2Vec2;

use crate::tokenizer::check_max_seconds;
use crate::{Error, Tokenizer};

/// Reads a model's JSON files and drops the result, for the fuzzer.
pub(crate) fn parse_model_files(config: &str, vocabulary: &str) {
    let _ = serde_json::from_str(config).map(config::Preprocessor::unwrapped);
    if let Ok(Ok(config)) = serde_json::from_str(config).map(config::Config::checked)
        && let Ok(ids) = serde_json::from_str(vocabulary)
        && let Ok(vocabulary) = vocabulary::Vocabulary::checked(&ids, &config)
    {
        vocabulary.posteriors(&vec![0.0; config.vocab_size], 1.0);
    }
}

impl NeuralSettings {
    /// Loads the model, downloading it first if need be.
    ///
    /// Without the `neural` feature this gives [`Error::NeuralDisabled`].
    pub fn build(&self) -> Result<Box<dyn Tokenizer>, Error> {
        check_max_seconds(self.max_seconds, LONGEST_PIECE)?;
        #[cfg(feature = "neural")]
        return Ok(Box::new(Wav2Vec2::load(self)?));
        #[cfg(not(feature = "neural"))]
        Err(Error::NeuralDisabled)
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        let local = folder.join(&self.model);
        if local.is_dir() {
            self.model = local.to_string_lossy().into_owned();
        }
    }
}
