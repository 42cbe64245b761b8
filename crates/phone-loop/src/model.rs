//! An acoustic model, from samples to likelihoods.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Result, require};
use crate::front_end::{Features, FrontEnd};
use crate::mixtures::Mixtures;
use crate::{Likelihoods, PhoneLoop, sphinx};

/// A Sphinx acoustic model's context-independent phones, and the front end that it asks for.
pub struct Model {
    pub(crate) front_end: FrontEnd,
    pub(crate) mixtures: Mixtures,
    pub(crate) phone_loop: Arc<PhoneLoop>,
    pub(crate) digest: String,
}

/// Choices that replace those in a model's `feat.params`. The default replaces none.
#[derive(Debug, Clone, Copy, Default)]
pub struct ModelOptions {
    /// Whether Sphinx's noise suppression is applied. A model that does not say has none.
    pub remove_noise: Option<bool>,
}

impl Model {
    /// Reads the folder that holds `mdef`. The model may be tied, semi-continuous or continuous.
    pub fn read(folder: impl AsRef<Path>, options: &ModelOptions) -> Result<Self> {
        let folder = folder.as_ref();
        sphinx::read_model(folder, options, &|name| std::fs::read(folder.join(name)))
    }

    /// Reads a model from memory. `file` gives the content of each file by its name, if it exists.
    pub fn from_files(
        file: impl Fn(&str) -> Option<Vec<u8>>,
        options: &ModelOptions,
    ) -> Result<Self> {
        let read = |name: &str| file(name).ok_or(std::io::ErrorKind::NotFound.into());
        sphinx::read_model(Path::new(""), options, &read)
    }

    /// The samples a second that it needs.
    pub fn sample_rate(&self) -> u32 {
        self.front_end.sample_rate()
    }

    /// Its phones.
    pub fn phone_loop(&self) -> &Arc<PhoneLoop> {
        &self.phone_loop
    }

    /// A digest, in hexadecimal, of all in the model that decides its likelihoods.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// The features of one utterance, whose samples run from −1 to 1.
    pub fn features(&self, samples: &[f32]) -> Result<Features> {
        self.front_end.features(samples)
    }

    /// The likelihoods of one utterance, whose samples run from −1 to 1.
    pub fn likelihoods(&self, samples: &[f32]) -> Result<Likelihoods> {
        self.score(&self.features(samples)?)
    }

    /// The likelihoods of features, computed on all of rayon's threads.
    pub fn score(&self, features: &Features) -> Result<Likelihoods> {
        let dimension = self.mixtures.dimension;
        require(
            features.dimension == dimension
                && features.values.len() == features.is_silent.len() * dimension,
            &format!("each frame needs {dimension} features and one mark of silence"),
        )?;
        let mut scores = self.mixtures.score(&features.values);
        let speech = self.phone_loop.speech_phones().len() * self.phone_loop.states_per_phone();
        let frames = scores.chunks_mut(self.mixtures.state_count);
        for (frame, &is_silent) in frames.zip(&features.is_silent) {
            // No model is trained on digital silence, so any phone might fit it best.
            if is_silent {
                frame[..speech].fill(f32::NEG_INFINITY);
            }
        }
        Likelihoods::new(self.phone_loop.clone(), &scores)
    }
}
