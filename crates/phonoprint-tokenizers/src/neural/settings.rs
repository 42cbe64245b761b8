//! The settings of the neural recogniser.

use phonoprint_audio::MIN_PIECE_LIMIT;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Attention takes memory in the square of a piece's length.
pub(super) const LONGEST_PIECE: f64 = 120.0;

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
