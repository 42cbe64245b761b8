//! The list of transcript readers.

use std::fmt;
use std::str::FromStr;

use super::labels::Labeller;
use super::token::Utterance;
use super::{ctm, htk, text, textgrid, whisper};
use crate::error::{quote, quote_all};
use crate::{Argument, Error, Result};

type Reader = fn(&str, &mut Labeller<'_>) -> Result<Vec<Utterance>>;

/// A transcript format. It parses from its name, in any letter case.
#[derive(Clone, Copy)]
pub struct TranscriptFormat {
    name: &'static str,
    recognise: fn(&str) -> bool,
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
    pub const KALDI_TEXT: Self = Self::new("kaldi", |_| false, text::read_keyed);
    /// `text`: an utterance on each line.
    pub const TEXT: Self = Self::new("text", |_| true, text::read_plain);

    /// Every format, in the order in which recognition tries them.
    pub const ALL: &[Self] = &[
        Self::TEXTGRID,
        Self::MLF,
        Self::WHISPER,
        Self::CTM,
        Self::LABELS,
        Self::KALDI_TEXT,
        Self::TEXT,
    ];

    const fn new(name: &'static str, recognise: fn(&str) -> bool, read: Reader) -> Self {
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

    /// The format of a text, judged by its first lines; [`Self::TEXT`] if it is no other.
    pub fn recognise(text: &str) -> Self {
        let found = Self::ALL.iter().find(|format| (format.recognise)(text));
        found.copied().unwrap_or(Self::TEXT)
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
