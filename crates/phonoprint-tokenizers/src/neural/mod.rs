//! CTC recognisers of the wav2vec 2.0 family. Only their settings exist without `neural`.

#[cfg(feature = "neural")]
mod wav2vec2;

use std::path::Path;

use phonoprint_audio::MIN_PIECE_LIMIT;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
#[cfg(feature = "neural")]
pub use wav2vec2::Wav2Vec2;

use crate::tokenizer::check_max_seconds;
use crate::{Error, Tokenizer};

/// Attention takes memory in the square of a piece's length.
const LONGEST_PIECE: f64 = 120.0;

/// Which wav2vec 2.0 model to run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct NeuralSettings {
    /// The folder of a wav2vec 2.0 CTC model as `transformers` saves it, or its Hugging Face name.
    pub model: String,
    /// The branch, tag or commit of a Hugging Face model.
    pub revision: String,
    /// Longer audio is cut at pauses before it is decoded.
    #[schemars(range(min = MIN_PIECE_LIMIT, max = LONGEST_PIECE))]
    pub max_seconds: f64,
}

impl Default for NeuralSettings {
    fn default() -> Self {
        Self {
            model: "facebook/wav2vec2-lv-60-espeak-cv-ft".to_owned(),
            revision: "main".to_owned(),
            max_seconds: 20.0,
        }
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
