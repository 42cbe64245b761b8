//! What a stream makes of recordings.

use std::any::Any;
use std::sync::Arc;

use phonoprint_keys::Result;
use phonoprint_tokenizers::{CommandFormat, Settings, SphinxTask};
use toml::toml;

use super::setup::Setup;
use super::token_source::TokenSource;

/// The value of `features` with which a stream gives its recogniser's tokens.
pub(crate) const TOKENS: &str = "tokens";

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
    /// The value of the key `features`, which names a kind of evidence.
    pub features: String,
    /// The recogniser, if that kind needs one.
    pub recogniser: Option<Settings>,
    /// What the kind has read from the stream's other keys.
    pub(crate) settings: Arc<dyn Any + Send + Sync>,
}

impl AudioSpec {
    pub(crate) fn new(recogniser: Option<Settings>, settings: impl Any + Send + Sync) -> Self {
        Self {
            features: TOKENS.into(),
            recogniser,
            settings: Arc::new(settings),
        }
    }

    /// Whether PocketSphinx is the recogniser, and is given this task.
    pub(super) fn has_task(&self, task: SphinxTask) -> bool {
        matches!(&self.recogniser, Some(Settings::PocketSphinx(sphinx)) if sphinx.task == task)
    }

    pub(super) fn token_source(&self) -> Option<TokenSource> {
        if self.features != TOKENS {
            return None;
        }
        Some(match self.recogniser.as_ref()? {
            Settings::PhoneLoop(_) => TokenSource::Likelihoods,
            Settings::Neural(_) => TokenSource::Posteriors,
            Settings::PocketSphinx(_) if self.has_task(SphinxTask::Align) => TokenSource::Strings,
            Settings::Command(command) if command.format == CommandFormat::Ctm => {
                TokenSource::Strings
            }
            Settings::PocketSphinx(_) | Settings::Command(_) => TokenSource::Lattices,
        })
    }
}

pub(crate) fn read_recogniser(Setup { section, root, .. }: &mut Setup) -> Result<Settings> {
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
    Ok(recogniser)
}
