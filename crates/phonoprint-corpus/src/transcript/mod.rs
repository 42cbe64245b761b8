//! Transcripts of every format in one shape: utterances of tokens.

mod allosaurus;
mod captions;
mod ctm;
mod docx;
mod elan;
pub(crate) mod fields;
mod fit;
mod foreign;
mod format;
mod htk;
mod labels;
mod margin;
mod markup;
mod names;
mod numbering;
mod phrases;
mod pieces;
mod prose;
mod recurring;
mod remarks;
mod signs;
mod speakers;
mod stm;
mod stretch;
mod subtitles;
mod table;
mod text;
pub(crate) mod textgrid;
pub(crate) mod tiers;
mod timed;
mod token;
mod turns;
mod whisper;
mod words;
mod xml;

use std::sync::Arc;

use htk_lattice::SymbolTable;

use crate::error::quote;
use crate::input::{Input, with_file};
use crate::{Argument, DataFile, Error, Result, decode_text};
use labels::Labeller;
use tiers::TierChoice;

pub use ctm::write_ctm;
pub use format::TranscriptFormat;
pub use labels::parse_symbols;
pub use token::{Token, Utterance, same_speaker};
pub use words::{normalise_label, spoken_words};

/// The content of one transcript file.
#[derive(Debug, Clone, PartialEq)]
pub struct Transcript {
    /// The format it was read as.
    pub format: TranscriptFormat,
    /// The utterances in file order. An empty file has none.
    pub utterances: Vec<Utterance>,
    /// What was left out as not being speech, such as a title. Show these to the user.
    pub notes: Vec<String>,
}

/// How to read a transcript.
#[derive(Debug, Clone, Default)]
pub struct TranscriptOptions {
    /// The format; by default it is recognised by content, which never gives Kaldi `text`.
    pub format: Option<TranscriptFormat>,
    /// The tier, by its name or its number from 1. It is an error in a file without tiers.
    pub tier: Option<String>,
    /// The speaker whose tier is read, where several tiers are left to choose from. In other files
    /// everyone's utterances are given, each with its [`speaker`](Utterance::speaker).
    pub tier_speaker: Option<String>,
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
    with_file(file, |input| from_text(&decode(input)?, options))
}

/// As [`read_transcript`], for a caller that has read the bytes already.
pub fn parse_transcript(bytes: &[u8], options: &TranscriptOptions) -> Result<Transcript> {
    from_text(&decode(Input::new(bytes)?)?, options)
}

/// The text that [`read_transcript`] parses: that of a text file, or of a Word document.
pub fn read_transcript_text(file: impl Into<DataFile>) -> Result<String> {
    with_file(file, decode)
}

fn decode(mut input: Input<'_>) -> Result<String> {
    const JSON_OPENING_BYTES: usize = 8;
    if input.starts_with(docx::ZIP_SIGNATURE)? {
        return docx::text(&input.bytes()?);
    }
    if input.head(JSON_OPENING_BYTES)?.contains(&b'{') {
        return decode_text(&whisper::with_broken_characters_marked(
            input.unchecked_text()?,
        ));
    }
    input.text()
}

fn from_text(text: &str, options: &TranscriptOptions) -> Result<Transcript> {
    let text = &*markup::without_colours(text);
    let format = match options.format {
        Some(format) => format,
        None => TranscriptFormat::recognise(text)?,
    };
    let mut labeller = Labeller {
        tier: TierChoice {
            name: options.tier.as_deref().filter(|name| !name.is_empty()),
            speaker: options.tier_speaker.as_deref(),
        },
        is_format_stated: options.format.is_some(),
        words: options.words,
        centre_phones: options.centre_phones,
        symbols: options.symbols.as_deref(),
        ..Labeller::default()
    };
    let mut utterances = match (format.read)(text, &mut labeller) {
        Err(error) if options.format.is_none() => return Err(with_candidates(error, format)),
        read => read?,
    };
    if let Some(tier) = labeller.tier.name {
        let cause = format!("the file has no tiers, so {} cannot be chosen", quote(tier));
        return Err(Error::new(cause, "leave the tier out"));
    }
    for utterance in &mut utterances {
        utterance.tokens.shrink_to_fit();
    }
    let notes = labeller.notes;
    Ok(Transcript {
        format,
        utterances,
        notes,
    })
}

/// A line that does not fit a guessed format may show that the guess was wrong.
fn with_candidates(error: Error, guessed: TranscriptFormat) -> Error {
    let Some(line) = error.line().filter(|_| error.argument().is_none()) else {
        return error;
    };
    let (remedy, name) = (error.remedy(), guessed.name());
    let remedy =
        format!("{remedy}. If the file is not `{name}` but plain `text`, state its format");
    Error::new(error.cause(), remedy)
        .at_line(line)
        .cured_by(Argument::Format)
}
