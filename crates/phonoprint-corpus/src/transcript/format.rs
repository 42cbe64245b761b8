//! The list of transcript readers.

use std::fmt;
use std::str::FromStr;

use super::fit::Fit;
use super::labels::Labeller;
use super::prose;
use super::stretch::Line;
use super::token::Utterance;
use super::{
    allosaurus, ctm, elan, foreign, htk, stm, subtitles, table, text, textgrid, timed, turns,
    whisper,
};
use crate::error::{quote, quote_all};
use crate::input::filled_lines;
use crate::{Argument, Error, Result};

type Reader = fn(&str, &mut Labeller<'_>) -> Result<Vec<Utterance>>;

/// A transcript format. It parses from its name, in any letter case.
#[derive(Clone, Copy)]
pub struct TranscriptFormat {
    name: &'static str,
    recognise: fn(&str) -> Fit,
    pub(super) read: Reader,
}

impl TranscriptFormat {
    /// `textgrid`: a Praat TextGrid, long or short.
    pub const TEXTGRID: Self = Self::new("textgrid", textgrid::recognise, textgrid::read);
    /// `mlf`: an HTK master label file.
    pub const MLF: Self = Self::new("mlf", htk::recognise_mlf, htk::read_mlf);
    /// `whisper`: JSON from Whisper, WhisperX, whisper-timestamped or whisper.cpp.
    pub const WHISPER: Self = Self::new("whisper", whisper::recognise, whisper::read);
    /// `ctm`: time-marked tokens, one a line.
    pub const CTM: Self = Self::new("ctm", ctm::recognise, ctm::read);
    /// `lab`: an HTK label file, which is also what BUT's phnrec writes.
    pub const LABELS: Self = Self::new("lab", htk::recognise_labels, htk::read_labels);
    /// `kaldi`: a key and its tokens on each line. It looks like plain text, so it must be stated.
    pub const KALDI_TEXT: Self = Self::new("kaldi", |_| Fit::No, text::read_keyed);
    /// `text`: an utterance on each line.
    pub const TEXT: Self = Self::new("text", |_| Fit::No, text::read_plain);

    /// Every format. Of those that a text fits, the first is taken.
    pub const ALL: &[Self] = &[
        Self::TEXTGRID,
        Self::MLF,
        Self::WHISPER,
        Self::new("elan", elan::recognise, elan::read),
        Self::new("vtt", subtitles::recognise_vtt, subtitles::read),
        Self::new("srt", subtitles::recognise_srt, subtitles::read),
        Self::CTM,
        Self::new("table", table::recognise, table::read),
        Self::new("stm", stm::recognise, stm::read),
        Self::new("allosaurus", allosaurus::recognise, allosaurus::read),
        Self::LABELS,
        Self::new("timed", timed::recognise, timed::read),
        Self::new("turns", turns::recognise, turns::read),
        Self::KALDI_TEXT,
        Self::TEXT,
    ];

    const fn new(name: &'static str, recognise: fn(&str) -> Fit, read: Reader) -> Self {
        Self {
            name,
            recognise,
            read,
        }
    }

    /// The format's name.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The format of a text.
    ///
    /// [`Self::TEXT`] must fit like any other: text with recurring names, times, turn marks, line
    /// numbers or tiers that no format accounts for is refused. So is text that may or may not be
    /// prose, with the formats that it could be in.
    pub fn recognise(text: &str) -> Result<Self> {
        match Self::recognise_structured(text)? {
            Some(format) => Ok(format),
            None => prose::fit(&Line::of_text(text), "the format `text`").map(|()| Self::TEXT),
        }
    }

    /// As [`Self::recognise`], for a caller that has reason to take each line's first word for a
    /// key. The result is [`Self::KALDI_TEXT`] if the text is in no other format.
    pub fn recognise_keyed(text: &str) -> Result<Self> {
        Ok(Self::recognise_structured(text)?.unwrap_or(Self::KALDI_TEXT))
    }

    fn recognise_structured(text: &str) -> Result<Option<Self>> {
        foreign::refuse_lattice(text)?;
        let mut candidates = Vec::new();
        for format in Self::ALL {
            match (format.recognise)(text) {
                // Markup has colons too, so it must not pass for turns.
                Fit::Yes if format.name == "turns" => {
                    return foreign::refuse_signature(text).map(|()| Some(*format));
                }
                Fit::Yes => return Ok(Some(*format)),
                Fit::Perhaps => candidates.push(format.name),
                Fit::No => {}
            }
        }
        if candidates.is_empty() {
            return foreign::refuse_markup(text).map(|()| None);
        }
        let cause = format!(
            "the file could be {} or plain `text`",
            quote_all(candidates)
        );
        let line = filled_lines(text).next().map_or(1, |(line, _)| line);
        Err(Error::new(cause, "state its format")
            .cured_by(Argument::Format)
            .at_line(line))
    }
}

impl FromStr for TranscriptFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let is_named = |format: &&Self| format.name.eq_ignore_ascii_case(name);
        if let Some(format) = Self::ALL.iter().find(is_named) {
            return Ok(*format);
        }
        let names = quote_all(Self::ALL.iter().map(|format| format.name));
        let cause = format!("{} is not a transcript format", quote(name));
        Err(Error::new(cause, format!("choose one of {names}")).cured_by(Argument::Format))
    }
}

impl PartialEq for TranscriptFormat {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for TranscriptFormat {}

impl fmt::Debug for TranscriptFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
