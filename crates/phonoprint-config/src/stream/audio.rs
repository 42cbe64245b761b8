//! The keys of a stream of recordings.

use std::collections::BTreeMap;

use phonoprint_tokenizers::{CommandFormat, Settings, SphinxTask};
use schemars::JsonSchema;
use serde::Deserialize;
use speech_features::{FrameSettings, PhoneClass, PhoneSet};
use toml::toml;

use super::content::Content;
use super::setup::Setup;
use crate::table::{AnyTable, Result};

/// The keys that are of use only with PocketSphinx, and not with the default tokenizer.
const POCKETSPHINX_KEYS: [&str; 10] = [
    "task",
    "dictionary",
    "extra_dictionary",
    "language_model",
    "program",
    "options",
    "acscale",
    "lmscale",
    "prscale",
    "wdpenalty",
];

/// What a stream makes of recordings.
#[derive(Debug, Clone)]
pub struct AudioSpec {
    /// What it gives.
    pub content: Content,
    /// The recogniser. Cepstra alone need none.
    pub recogniser: Option<Settings>,
    /// How cepstra are computed.
    pub frames: FrameSettings,
    /// How phones are classed, for MLLR and prosody.
    pub phones: PhoneSet,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct FeaturesKey {
    /// What is made of the audio. `"traits"` need the phone loop. `"mllr"` and `"prosody"` use any
    /// tokenizer's 1-best phones.
    #[schemars(extend("default" = "tokens"))]
    features: FeaturesName,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum FeaturesName {
    Tokens,
    Traits,
    Cepstral,
    Mllr,
    Prosody,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct MfccKey {
    /// The [cepstral settings](acoustic.md). Those left out keep their defaults.
    #[schemars(with = "AnyTable", extend("default" = FrameSettings::default()))]
    mfcc: FrameSettings,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct TraitsMfccKey {
    /// The same for `"traits"`.
    #[schemars(with = "AnyTable", extend("default" = traits_frames()))]
    mfcc: FrameSettings,
}

fn traits_frames() -> FrameSettings {
    FrameSettings {
        cepstra: 30,
        ..FrameSettings::default()
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct PhoneKeys {
    /// The broad class of each phone that is neither ARPAbet nor IPA.
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    phone_classes: Option<BTreeMap<String, PhoneClass>>,
    /// For `"mllr"` and `"prosody"`: labels that are not speech, beside the usual ones.
    pause_labels: Option<Vec<String>>,
}

pub(super) type Keys = (FeaturesKey, MfccKey, TraitsMfccKey, PhoneKeys, Settings);

impl AudioSpec {
    pub(super) fn read(Setup { section, root, .. }: &mut Setup) -> Result<Self> {
        let FeaturesKey { features } = section.read()?;
        let mut audio = Self {
            content: Content::Cepstra,
            recogniser: None,
            frames: FrameSettings::default(),
            phones: PhoneSet::default(),
        };
        if features != FeaturesName::Cepstral {
            if section.has("command") {
                section.underlay(toml! { tokenizer = "command" });
            }
            let needs_sphinx = POCKETSPHINX_KEYS.iter().find(|key| section.has(key));
            if let Some(key) = needs_sphinx.filter(|_| !section.has("tokenizer")) {
                let problem = "is not a key of the default tokenizer, the phone loop; add \
                               `tokenizer = \"pocketsphinx\"` to the stream, or remove the key";
                return Err(section.error(key, problem));
            }
            let mut recogniser: Settings = section.read()?;
            recogniser.anchor(root);
            audio.content = content(features, &recogniser);
            audio.recogniser = Some(recogniser);
        }
        if audio.content.has_frames() {
            audio.frames = section.read::<MfccKey>()?.mfcc;
        }
        if features == FeaturesName::Traits {
            if !matches!(audio.recogniser, Some(Settings::PhoneLoop(_))) {
                let problem = "can be \"traits\" only with the phone loop; remove the other \
                               tokenizer and its keys";
                return Err(section.error("features", problem));
            }
            audio.frames = section.read::<TraitsMfccKey>()?.mfcc;
        }
        if let FeaturesName::Mllr | FeaturesName::Prosody = features {
            let keys: PhoneKeys = section.read()?;
            audio.phones.classes = keys.phone_classes.unwrap_or_default();
            audio.phones.pauses = keys.pause_labels.unwrap_or_default();
        }
        Ok(audio)
    }

    /// Whether PocketSphinx is the recogniser, and is given this task.
    pub(super) fn has_task(&self, task: SphinxTask) -> bool {
        matches!(&self.recogniser, Some(Settings::PocketSphinx(sphinx)) if sphinx.task == task)
    }
}

fn content(features: FeaturesName, recogniser: &Settings) -> Content {
    match features {
        FeaturesName::Cepstral => Content::Cepstra,
        FeaturesName::Traits => Content::Traits,
        FeaturesName::Mllr => Content::ClassedCepstra,
        FeaturesName::Prosody => Content::Syllables,
        FeaturesName::Tokens => match recogniser {
            Settings::PhoneLoop(_) => Content::Likelihoods,
            Settings::Neural(_) => Content::Posteriors,
            Settings::PocketSphinx(sphinx) if sphinx.task == SphinxTask::Align => Content::Strings,
            Settings::Command(command) if command.format == CommandFormat::Ctm => Content::Strings,
            Settings::PocketSphinx(_) | Settings::Command(_) => Content::Lattices,
        },
    }
}
