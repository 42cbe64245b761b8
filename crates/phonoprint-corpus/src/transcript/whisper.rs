//! JSON from Whisper and its relatives. A segment is an utterance.

use serde::Deserialize;

use super::format::openings;
use super::{Labeller, Utterance};
use crate::{Error, Result};

#[derive(Deserialize)]
struct Output {
    /// `transcription` in whisper.cpp.
    #[serde(alias = "transcription")]
    segments: Option<Vec<Span>>,
    /// OpenAI's API lists the words apart from the segments.
    words: Option<Vec<Span>>,
    text: Option<String>,
}

/// A segment or a word.
#[derive(Default, Deserialize)]
struct Span {
    text: Option<String>,
    word: Option<String>,
    start: Option<f64>,
    end: Option<f64>,
    offsets: Option<Milliseconds>,
    speaker: Option<String>,
    words: Option<Vec<Span>>,
}

#[derive(Clone, Copy, Deserialize)]
struct Milliseconds {
    from: f64,
    to: f64,
}

pub(super) fn recognise(text: &str) -> bool {
    // Prose can start with a brace, as in `{F uh}`, but not with a brace and a quotation mark.
    openings(text).any(|text| {
        let object = text.strip_prefix('[').unwrap_or(text).trim_start();
        object
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"'))
    })
}

pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let remedy = "give the JSON file that Whisper or WhisperX wrote";
    let segments = if text.trim_start().starts_with('[') {
        serde_json::from_str(text).map(Some)
    } else {
        serde_json::from_str(text).map(Output::into_segments)
    };
    let segments = segments
        .map_err(|error| {
            Error::new(format!("cannot read the JSON: {error}"), remedy)
                .at_line(error.line().max(1))
        })?
        .ok_or_else(|| Error::new("the JSON has no `segments`, `words` or `text`", remedy))?;
    let utterance = |segment: Span| {
        let mut tokens = Vec::new();
        let words = segment.words.as_deref().filter(|words| !words.is_empty());
        for span in words.unwrap_or(std::slice::from_ref(&segment)) {
            let Some(text) = span.word.as_ref().or(span.text.as_ref()) else {
                return Err(Error::new(
                    "a segment or word of the JSON has no `text` or `word`",
                    remedy,
                ));
            };
            let start = span
                .start
                .or(span.offsets.map(|offsets| offsets.from / 1e3));
            let end = span.end.or(span.offsets.map(|offsets| offsets.to / 1e3));
            // Whisper's times are estimates, and now and then an end comes just before its start.
            labeller.push(
                &mut tokens,
                text,
                start,
                end.map(|end| end.max(start.unwrap_or(end))),
            )?;
        }
        Ok(Utterance {
            key: None,
            channel: segment.speaker,
            line: 1,
            tokens,
        })
    };
    segments.into_iter().map(utterance).collect()
}

impl Output {
    fn into_segments(self) -> Option<Vec<Span>> {
        let Some(mut segments) = self
            .segments
            .filter(|segments| !segments.is_empty() || self.words.is_none())
        else {
            let whole = Span {
                words: self.words,
                text: self.text,
                ..Span::default()
            };
            return (whole.words.is_some() || whole.text.is_some()).then(|| vec![whole]);
        };
        if segments.iter().all(|segment| segment.words.is_none()) {
            let mut index = 0;
            for word in self.words.into_iter().flatten() {
                while segments
                    .get(index + 1)
                    .is_some_and(|next| next.start.is_some() && next.start <= word.start)
                {
                    index += 1;
                }
                segments[index].words.get_or_insert_default().push(word);
            }
        }
        Some(segments)
    }
}
