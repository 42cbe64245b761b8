//! Transcripts of every format in one shape: utterances of tokens.

mod ctm;
mod format;
mod htk;
mod labels;
mod text;
pub(crate) mod textgrid;
mod whisper;
mod words;

use std::sync::Arc;

use htk_lattice::{Span, SymbolTable};
use serde::{Deserialize, Serialize};

use crate::{Result, decode_text};
use labels::Labeller;

pub use ctm::write_ctm;
pub use format::TranscriptFormat;
pub use labels::{normalise_label, parse_symbols};

/// The content of one transcript file.
#[derive(Debug, Clone, PartialEq)]
pub struct Transcript {
    /// The format it was read as.
    pub format: TranscriptFormat,
    /// The utterances in file order. An empty file has none.
    pub utterances: Vec<Utterance>,
}

/// A sequence of tokens that n-grams do not cross.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Utterance {
    /// Its name, in the formats that have one: Kaldi `text`, CTM and MLF.
    pub key: Option<String>,
    /// The channel in a CTM, or the speaker in diarised WhisperX output.
    pub channel: Option<String>,
    /// The line on which it starts; 1 in JSON.
    pub line: usize,
    /// The tokens in time order; possibly none.
    pub tokens: Vec<Token>,
}

/// A phone, a word or any other label.
///
/// Words that a file times only together, such as a TextGrid interval that holds a sentence,
/// each have the times of the whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Token {
    /// The label: in Unicode NFC, never empty, without white space. Equal labels share memory.
    pub label: Arc<str>,
    /// Where it starts, in seconds.
    pub start: Option<f64>,
    /// Where it ends, in seconds.
    pub end: Option<f64>,
}

impl Token {
    /// A token with both its times.
    pub fn timed(label: &str, start: f64, end: f64) -> Self {
        Self {
            label: label.into(),
            start: Some(start),
            end: Some(end),
        }
    }

    /// When it is spoken, if both its times are known.
    pub fn span(&self) -> Option<Span> {
        let (start, end) = (self.start?, self.end?);
        Some(Span { start, end })
    }
}

/// How to read a transcript.
#[derive(Debug, Clone, Default)]
pub struct TranscriptOptions {
    /// The format; by default it is recognised by content, which never gives Kaldi `text`.
    pub format: Option<TranscriptFormat>,
    /// The TextGrid tier, needed where there are several.
    pub tier: Option<String>,
    /// Treat the text as prose: lower case, without punctuation, but with apostrophes and hyphens
    /// kept inside a word. Timed markers such as `<sil>` stay whole.
    pub words: bool,
    /// Reduce a phone in context, `l-c+r`, to its centre `c`.
    pub centre_phones: bool,
    /// Replace integer labels by their names.
    pub symbols: Option<Arc<SymbolTable>>,
}

/// Parses a transcript of any [`TranscriptFormat`].
pub fn parse_transcript(bytes: &[u8], options: &TranscriptOptions) -> Result<Transcript> {
    let text = &decode_text(bytes)?;
    let format = match options.format {
        Some(format) => format,
        None => {
            text::refuse_lattice(text)?;
            TranscriptFormat::recognise(text)
        }
    };
    let mut utterances = (format.read)(text, &mut Labeller::new(options))?;
    utterances
        .iter_mut()
        .for_each(|utterance| utterance.tokens.shrink_to_fit());
    Ok(Transcript { format, utterances })
}
