//! Finding the kind of evidence that a stream gives, or that a system asks for.

use std::any::TypeId;

use phonoprint_keys::{Key, KeyGroup, Result, Section, keys_of};
use phonoprint_tokenizers::Settings;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Table, toml};

use super::registry::KINDS;
use super::table::KindTable;
use crate::spec::audio::TOKENS;
use crate::spec::setup::Setup;
use crate::{AudioSpec, FeatureSpec, StreamSpec};

#[derive(Deserialize, JsonSchema)]
struct FeaturesKey {
    /// What is extracted from the audio: recognised phones or words (`"tokens"`), [how each phone
    /// sounds](phone-loop.md#traits) (`"traits"`), [cepstra, MLLR transforms or prosody](acoustic.md), or [a neural
    /// embedding of the voice](voice.md). `"traits"` needs the phone loop. `"mllr"` and `"prosody"` use the most likely
    /// phones of any tokenizer.
    #[schemars(extend("default" = TOKENS, "enum" = Vec::from_iter(KINDS.iter().filter_map(|kind| kind.features))))]
    features: String,
}

/// Every key of a stream of audio.
pub(crate) fn audio_keys() -> KeyGroup {
    let of_kinds = each_once(KINDS.iter().flat_map(|kind| (kind.stream_keys)()));
    KeyGroup {
        name: "Audio".into(),
        keys: [keys_of::<FeaturesKey>(), of_kinds, keys_of::<Settings>()].concat(),
    }
}

pub(crate) fn read_audio(setup: &mut Setup) -> Result<AudioSpec> {
    let FeaturesKey { features } = setup.section.read()?;
    let kind = KINDS.iter().find(|kind| kind.features == Some(&features));
    let audio = (kind.expect("the key's values are the kinds'").read_stream)(setup)?;
    Ok(AudioSpec { features, ..audio })
}

impl StreamSpec {
    /// The keys of the default recipe for its kind of evidence. Another system's scores have none.
    pub fn recipe(&self) -> Option<Table> {
        self.kind().map(|kind| (kind.recipe)(self))
    }

    /// Whether its kind of evidence is extracted as a `T`.
    pub fn gives<T: 'static>(&self) -> bool {
        self.kind()
            .is_some_and(|kind| kind.encoder == TypeId::of::<T>())
    }

    pub(crate) fn kind(&self) -> Option<&'static KindTable<FeatureSpec>> {
        KINDS.iter().find(|kind| (kind.is_given_by)(self))
    }
}

impl FeatureSpec {
    /// Every key that a kind of evidence adds to a system.
    pub fn keys() -> Vec<Key> {
        each_once(KINDS.iter().flat_map(|kind| (kind.system_keys)()))
    }

    /// Reads what a system takes from a stream, and gives the system that kind's usual scaling.
    pub fn read(system: &mut Section, stream: &StreamSpec) -> Result<Self> {
        let mut chosen = stream.kind();
        for kind in KINDS {
            if (kind.is_asked_for)(system)? {
                chosen = Some(kind);
            }
        }
        let kind = chosen.ok_or_else(|| system.error("stream", "must hold speech or vectors"))?;
        system.underlay(toml! { scaling = (kind.scaling) });
        (kind.read_system)(system, stream)
    }
}

/// Several kinds may share a key.
fn each_once(keys: impl Iterator<Item = Key>) -> Vec<Key> {
    let mut distinct: Vec<Key> = Vec::new();
    for key in keys {
        if !distinct
            .iter()
            .any(|known| known.name == key.name && known.help == key.help)
        {
            distinct.push(key);
        }
    }
    distinct
}
