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
    /// `"words"` is for prose: lower case, punctuation dropped, apostrophes and hyphens inside a
    /// word kept. `"verbatim"` splits at white space only. With `whisper` the default is `"words"`.
    #[schemars(extend("default" = "verbatim"))]
    tokens: Splitting,
    /// Reduce a phone in context, `l-c+r`, to its centre `c`.
    #[serde(default)]
    centre_phones: bool,
    /// The format of the files, by its name in the page on file formats, such as `"srt"`. With
    /// `"text"`, every word of every line is speech. By default `text` files show their own format.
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
    /// Whether each line of a `text` file begins with its utterance's name. By default it does if
    /// several sides share the file, or if the lines begin with the manifest's utterances.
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
