//! Stretches of text as a file gives them, before they are split into tokens.

use crate::input::filled_lines;

/// A cue, row, interval or turn.
#[derive(Debug, Clone, Default)]
pub(crate) struct Phrase {
    pub line: usize,
    pub key: Option<String>,
    pub channel: Option<String>,
    pub speaker: Option<String>,
    pub start: Option<f64>,
    pub end: Option<f64>,
    pub text: String,
}

impl Phrase {
    pub fn has_several_words(&self) -> bool {
        self.text.trim().contains(char::is_whitespace)
    }

    pub fn has_same_source(&self, other: &Self) -> bool {
        self.key == other.key && self.channel == other.channel && self.speaker == other.speaker
    }
}

/// A filled line of a file or of a cue.
#[derive(Debug, Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    /// Whether it is the first line of a paragraph or cue.
    pub follows_gap: bool,
}

impl<'a> Line<'a> {
    pub fn of_text(text: &'a str) -> Vec<Self> {
        let mut last = None;
        let line = |(number, text)| Self {
            number,
            text,
            follows_gap: last.replace(number) != Some(number - 1),
        };
        filled_lines(text).map(line).collect()
    }

    pub fn of_phrases(phrases: &'a [Phrase]) -> Vec<Self> {
        let lines = |phrase: &'a Phrase| {
            filled_lines(&phrase.text).map(|(within, text)| Self {
                number: phrase.line,
                text,
                follows_gap: within == 1,
            })
        };
        phrases.iter().flat_map(lines).collect()
    }
}
