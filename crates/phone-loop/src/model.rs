//! An acoustic model, from samples to likelihoods.

use std::sync::Arc;

use crate::error::{Result, require};
use crate::front_end::{Features, FrontEnd};
use crate::mixtures::Mixtures;
use crate::{Likelihoods, PhoneLoop};

/// A Sphinx acoustic model's context-independent phones, and the front end that it asks for.
pub struct Model {
    pub(crate) front_end: FrontEnd,
    pub(crate) mixtures: Mixtures,
    pub(crate) phone_loop: Arc<PhoneLoop>,
    pub(crate) digest: String,
}

impl Model {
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
