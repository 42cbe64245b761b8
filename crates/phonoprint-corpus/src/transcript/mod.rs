//! Transcripts of every format in one shape: utterances of tokens.

mod ctm;
mod format;
mod htk;
mod labels;
mod text;
pub(crate) mod textgrid;
mod whisper;
mod words;

use std::path::Path;
use std::sync::Arc;

use crate::input::with_file;
use crate::{Result, decode_text};
use labels::Labeller;

pub use ctm::write_ctm;
pub use format::TranscriptFormat;
pub use labels::{SymbolTable, normalise_label, parse_symbol_table, read_symbol_table};
pub use words::split_words;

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
#[derive(Debug, Clone, PartialEq)]
pub struct Token {
    /// The label: in Unicode NFC, never empty, without white space. Equal labels share memory.
    pub label: Arc<str>,
    /// Where it starts, in seconds.
    pub start: Option<f64>,
    /// Where it ends, in seconds.
    pub end: Option<f64>,
}

/// How to read a transcript.
#[derive(Debug, Clone, Default)]
pub struct TranscriptOptions {
    /// The format; by default it is recognised by content, which never gives Kaldi `text`.
    pub format: Option<TranscriptFormat>,
    /// The TextGrid tier, needed where there are several.
    pub tier: Option<String>,
    /// Treat the text as prose; see [`split_words`]. Timed markers such as `<sil>` stay whole.
    pub words: bool,
    /// Reduce a phone in context, `l-c+r`, to its centre `c`.
    pub centre_phones: bool,
    /// Replace integer labels by their names.
    pub symbols: Option<Arc<SymbolTable>>,
}

/// Reads a transcript from a file.
pub fn read_transcript(path: &Path, options: &TranscriptOptions) -> Result<Transcript> {
    with_file(path, |input| from_text(&input.text()?, options))
}

/// Parses a transcript of any [`TranscriptFormat`].
pub fn parse_transcript(bytes: &[u8], options: &TranscriptOptions) -> Result<Transcript> {
    from_text(&decode_text(bytes)?, options)
}

fn from_text(text: &str, options: &TranscriptOptions) -> Result<Transcript> {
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
