//! What the kinds that model samples with mixtures have in common.

use std::collections::BTreeMap;

use phonoprint_corpus::Token;
use phonoprint_keys::{Result as KeyResult, Section};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use speech_features::{Phone, PhoneClass, PhoneSet};

use super::kind::Material;
use crate::reading::segment::Body;
use crate::{Error, Result};

#[derive(Deserialize, JsonSchema)]
pub struct PhoneKeys {
    /// The [broad class](acoustic.md#phone-classes) of each phone label that is neither ARPAbet nor IPA.
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    phone_classes: Option<BTreeMap<String, PhoneClass>>,
    /// For `"mllr"` and `"prosody"`: more labels that are not speech, in addition to the usual ones.
    pause_labels: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MixtureKeys {
    /// The number of Gaussians in each mixture that is trained on the background of an acoustic stream. The defaults of
    /// this key and the next three [depend on the features](acoustic.md).
    #[schemars(range(min = 1, max = 4096))]
    components: usize,
    /// The number of expectation-maximisation (EM) iterations with which those mixtures are trained.
    #[schemars(range(min = 1, max = 1000))]
    iterations: usize,
    /// The greatest number of background frames, or of runs of syllables, on which one of those mixtures is trained.
    #[schemars(range(min = 100, max = 100_000_000))]
    sample: usize,
    /// The relevance factor of those mixtures. With this many frames or syllables, a speaker's own data weighs as much
    /// as the background.
    #[schemars(range(max = 1e9), extend("exclusiveMinimum" = 0))]
    relevance: f32,
}

pub(super) fn read_phone_set(section: &mut Section) -> KeyResult<PhoneSet> {
    let keys: PhoneKeys = section.read()?;
    Ok(PhoneSet {
        classes: keys.phone_classes.unwrap_or_default(),
        pauses: keys.pause_labels.unwrap_or_default(),
    })
}

/// Replaces a mixture's defaults by the keys that the section sets.
pub(super) fn read_mixture(
    section: &mut Section,
    [components, iterations, sample]: [&mut usize; 3],
    relevance: &mut f32,
) -> KeyResult<()> {
    section.underlay(MixtureKeys {
        components: *components,
        iterations: *iterations,
        sample: *sample,
        relevance: *relevance,
    });
    let keys: MixtureKeys = section.read()?;
    *components = keys.components;
    *iterations = keys.iterations;
    *sample = keys.sample;
    *relevance = keys.relevance;
    Ok(())
}

impl Material<'_> {
    /// Hands each piece of audio to `add`, with its phones if a recogniser has given any.
    pub(super) fn each_piece(
        &self,
        mut add: impl FnMut(&[f32], Option<&[Phone]>) -> Result<(), speech_features::Error>,
    ) -> Result<()> {
        for segment in self.segments {
            if let Body::Speech {
                samples, phones, ..
            } = &segment.body
            {
                let timed = phones.as_deref().map(timed_phones);
                add(&samples.get()?, timed.as_deref())
                    .map_err(|error| Error::bad_file(&segment.origin.path, error))?;
            }
        }
        Ok(())
    }

    /// An error about the side as a whole, which blames its first file.
    pub(super) fn unusable(&self, error: speech_features::Error) -> Error {
        Error::bad_file(&self.segments[0].origin.path, error)
    }

    pub(super) fn warn_of_unknown(&self, phones: &[String]) {
        if !phones.is_empty() {
            let path = self.segments[0].origin.path.display();
            tracing::warn!(
                "{path}: the phones {phones:?} have no class; list them in `phone_classes`"
            );
        }
    }
}

fn timed_phones(tokens: &[Token]) -> Vec<Phone<'_>> {
    let phones = tokens.iter().filter_map(|token| {
        Some(Phone {
            label: &token.label,
            start: token.start?,
            end: token.end?,
        })
    });
    phones.collect()
}
