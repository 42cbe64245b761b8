//! Transcripts of every format in one shape: utterances of tokens.

mod ctm;
mod format;
mod htk;
mod labels;
mod text;
pub(crate) mod textgrid;
mod token;
mod whisper;
mod words;

use std::sync::Arc;

use htk_lattice::SymbolTable;

use crate::input::with_file;
use crate::{DataFile, Result, decode_text};
use labels::Labeller;

pub use ctm::write_ctm;
pub use format::TranscriptFormat;
pub use labels::parse_symbols;
pub use token::{Token, Utterance};
pub use words::normalise_label;

/// The content of one transcript file.
#[derive(Debug, Clone, PartialEq)]
pub struct Transcript {
    /// The format it was read as.
    pub format: TranscriptFormat,
    /// The utterances in file order. An empty file has none.
    pub utterances: Vec<Utterance>,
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

/// Reads a transcript of any [`TranscriptFormat`].
pub fn read_transcript(
    file: impl Into<DataFile>,
    options: &TranscriptOptions,
) -> Result<Transcript> {
    with_file(file, |input| from_text(&input.text()?, options))
}

/// As [`read_transcript`], for a caller that has read the bytes already.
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
    let mut labeller = Labeller {
        tier: options.tier.as_deref(),
        words: options.words,
        centre_phones: options.centre_phones,
        symbols: options.symbols.as_deref(),
        ..Labeller::default()
    };
    let mut utterances = (format.read)(text, &mut labeller)?;
    for utterance in &mut utterances {
        utterance.tokens.shrink_to_fit();
    }
    Ok(Transcript { format, utterances })
}
