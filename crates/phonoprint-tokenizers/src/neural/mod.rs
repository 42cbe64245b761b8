//! CTC recognisers of the wav2vec 2.0 family. Only their settings exist without `neural`.

mod settings;
#[cfg(feature = "neural")]
mod wav2vec2;

use std::path::Path;

use settings::LONGEST_PIECE;
pub use settings::NeuralSettings;
#[cfg(feature = "neural")]
pub use wav2vec2::Wav2Vec2;

use crate::tokenizer::check_max_seconds;
use crate::{Error, Tokenizer};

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
