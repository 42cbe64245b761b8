//! The keys of a stream of text, or of 1-best tokens.

use phonoprint_corpus::{TranscriptFormat, TranscriptOptions};
use phonoprint_keys::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::toml;

use super::setup::Setup;

/// How a stream reads transcripts.
#[derive(Debug, Clone)]
pub struct TranscriptSpec {
    /// The format that the stream's key declares. Plain text stands for any transcript.
    pub format: TranscriptFormat,
    /// How labels are made of the text, and the format if the `format` key states one.
    pub options: TranscriptOptions,
    /// Whether each line of a text begins with its utterance's name, if that is known.
    pub keyed: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct TranscriptKeys {
    /// How text is split into tokens. `"words"` is for prose: it makes the text lower case and drops punctuation, but
    /// keeps apostrophes and hyphens inside a word. `"verbatim"` only splits at white space. With `whisper` the default
    /// is `"words"`.
    #[schemars(extend("default" = "verbatim"))]
    tokens: Splitting,
    /// Read a phone that is written with its neighbours, such as `l-c+r`, as the middle phone `c`.
    #[serde(default)]
    centre_phones: bool,
    /// The [format](formats.md#transcripts) of the files, such as `"srt"`. With `"text"`, every word of every line is
    /// taken as speech. Without this key, the format of a `text` file is recognised from its content.
    format: Option<String>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Splitting {
    Verbatim,
    Words,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct KeyedKey {
    /// Whether each line of a `text` file begins with its utterance's name. Without this key, that is assumed if
    /// several sides share the file, or if its lines begin with the names of the manifest's utterances.
    keyed: Option<bool>,
}

impl TranscriptSpec {
    pub(super) fn read(setup: &mut Setup, format: TranscriptFormat) -> Result<Self> {
        if format == TranscriptFormat::WHISPER {
            setup.section.underlay(toml! { tokens = "words" });
        }
        let keys: TranscriptKeys = setup.section.read()?;
        let stated = keys.format.as_deref().map(str::parse::<TranscriptFormat>);
        let wrong = |error| setup.section.error("format", format!("is wrong: {error}"));
        let options = TranscriptOptions {
            format: stated.transpose().map_err(wrong)?,
            words: keys.tokens == Splitting::Words,
            centre_phones: keys.centre_phones,
            symbols: setup.symbols()?,
            ..TranscriptOptions::default()
        };
        let keyed = if format == TranscriptFormat::TEXT {
            setup.section.read::<KeyedKey>()?.keyed
        } else {
            Some(false)
        };
        Ok(Self {
            format,
            options,
            keyed,
        })
    }

    pub(super) fn has_words(&self) -> bool {
        let prose_formats = [TranscriptFormat::TEXT, TranscriptFormat::WHISPER];
        self.options.words || prose_formats.contains(&self.format)
    }
}
