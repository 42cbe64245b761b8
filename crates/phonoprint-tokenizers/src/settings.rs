//! The list of recognisers.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{CommandSettings, Error, NeuralSettings, PhoneLoopSettings, SphinxSettings, Tokenizer};

/// The recogniser. Where `command` is set, the default is `"command"`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "tokenizer", rename_all = "lowercase")]
#[schemars(extend("default" = "phone-loop"))]
pub enum Settings {
    /// The built-in phone recogniser.
    #[serde(rename = "phone-loop")]
    PhoneLoop(PhoneLoopSettings),
    /// The installed PocketSphinx.
    PocketSphinx(SphinxSettings),
    /// A wav2vec 2.0 CTC model.
    Neural(NeuralSettings),
    /// Any program that writes SLF or CTM.
    Command(CommandSettings),
}

impl Default for Settings {
    fn default() -> Self {
        Self::PhoneLoop(PhoneLoopSettings::default())
    }
}

impl Settings {
    /// Checks the settings, finds the program and reads or downloads the model.
    pub fn build(&self) -> Result<Box<dyn Tokenizer>, Error> {
        match self {
            Self::PhoneLoop(settings) => settings.build(),
            Self::PocketSphinx(settings) => settings.build(),
            Self::Neural(settings) => settings.build(),
            Self::Command(settings) => settings.build(),
        }
    }

    /// Makes relative paths start at `folder`, which should be absolute.
    pub fn anchor(&mut self, folder: &Path) {
        match self {
            Self::PhoneLoop(settings) => settings.anchor(folder),
            Self::PocketSphinx(settings) => settings.anchor(folder),
            Self::Neural(settings) => settings.anchor(folder),
            Self::Command(settings) => settings.anchor(folder),
        }
    }
}
