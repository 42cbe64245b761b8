//! The interface that all recognisers share, and the list of them.

use std::path::Path;

use phonoprint_audio::{Clip, MIN_PIECE_LIMIT};
use serde::{Deserialize, Serialize};

use crate::{CommandSettings, DecodedPiece, Error, NeuralSettings, SphinxSettings};

/// A recogniser, ready to be called from any number of threads.
pub trait Tokenizer: Send + Sync {
    /// A digest of all that decides the output besides the request: settings, the content of model
    /// files and the program. Where those files lie does not matter.
    fn fingerprint(&self) -> &str;

    /// Decodes a batch and returns one result for each request, in order.
    ///
    /// Start-up costs are shared, but a result does not depend on the rest of the batch, and one
    /// bad clip does not fail the others. Audio is held a piece at a time; results are held whole.
    fn decode(&self, batch: &[Request]) -> Vec<Decoded>;
}

/// The pieces of one clip in order of time, or an error that names its file.
pub type Decoded = Result<Vec<DecodedPiece>, Error>;

/// A clip to decode.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The audio.
    pub clip: Clip,
    /// What is said in it. Only forced alignment reads this, and it recognises the words itself
    /// when there is none.
    pub transcript: Option<String>,
}

impl Request {
    /// A clip without a transcript.
    pub fn new(clip: Clip) -> Self {
        Self {
            clip,
            transcript: None,
        }
    }
}

/// The choice of recogniser, tagged by `kind`. The default is PocketSphinx's phone loop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Settings {
    /// The installed PocketSphinx.
    PocketSphinx(SphinxSettings),
    /// A wav2vec 2.0 CTC model.
    Neural(NeuralSettings),
    /// Any program that writes SLF or CTM.
    Command(CommandSettings),
}

impl Default for Settings {
    fn default() -> Self {
        Self::PocketSphinx(SphinxSettings::default())
    }
}

impl Settings {
    /// Checks the settings, finds the program and reads or downloads the model.
    pub fn build(&self) -> Result<Box<dyn Tokenizer>, Error> {
        match self {
            Self::PocketSphinx(settings) => settings.build(),
            Self::Neural(settings) => settings.build(),
            Self::Command(settings) => settings.build(),
        }
    }

    /// Makes relative paths start at `folder`, which should be absolute.
    pub fn anchor(&mut self, folder: &Path) {
        match self {
            Self::PocketSphinx(settings) => settings.anchor(folder),
            Self::Neural(settings) => settings.anchor(folder),
            Self::Command(settings) => settings.anchor(folder),
        }
    }
}

/// Checks a `max_seconds` setting against the longest piece that a recogniser can take.
pub(crate) fn check_max_seconds(seconds: f64, longest: f64) -> Result<(), Error> {
    if (MIN_PIECE_LIMIT..=longest).contains(&seconds) {
        return Ok(());
    }
    Err(Error::Settings(format!(
        "max_seconds is {seconds}; it must be from {MIN_PIECE_LIMIT} to {longest}"
    )))
}
