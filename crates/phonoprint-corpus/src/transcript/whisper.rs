//! JSON from Whisper and its relatives. A segment is an utterance.

use serde::Deserialize;

use super::labels::Labeller;
use super::text::openings;
use super::token::Utterance;
use crate::{Error, Result};

#[derive(Deserialize)]
struct Output {
    /// `transcription` in whisper.cpp.
    #[serde(alias = "transcription")]
    segments: Option<Vec<Passage>>,
    /// OpenAI's API lists the words apart from the segments.
    words: Option<Vec<Passage>>,
    text: Option<String>,
}

/// A segment or a word.
#[derive(Default, Deserialize)]
#[serde(expecting = "a segment or a word")]
struct Passage {
    text: Option<String>,
    word: Option<String>,
    start: Option<f64>,
    end: Option<f64>,
    offsets: Option<Milliseconds>,
    speaker: Option<String>,
    words: Option<Vec<Passage>>,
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
        object.starts_with('{') && object[1..].trim_start().starts_with('"')
    })
}

pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let remedy = "give the JSON file that Whisper or WhisperX wrote";
    let segments = if text.trim_start().starts_with('[') {
        serde_json::from_str(text).map(Some)
    } else {
        serde_json::from_str(text).map(Output::into_segments)
    };
    let segments: Option<Vec<Passage>> = segments.map_err(|error| {
        Error::new(format!("cannot read the JSON: {error}"), remedy).at_line(error.line().max(1))
    })?;
    let missing = |what: &str| Error::new(what, remedy);
    let mut utterances = Vec::new();
    for segment in
        segments.ok_or_else(|| missing("the JSON has no `segments`, `words` or `text`"))?
    {
        let utterance = utterances.push_mut(Utterance::starting(1, None));
        let words = segment.words.as_deref().filter(|words| !words.is_empty());
        for part in words.unwrap_or(std::slice::from_ref(&segment)) {
            let Some(text) = part.word.as_ref().or(part.text.as_ref()) else {
                return Err(missing(
                    "a segment or word of the JSON has no `text` or `word`",
                ));
            };
            let start = part.start.or(part.offsets.map(|times| times.from / 1e3));
            let end = part.end.or(part.offsets.map(|times| times.to / 1e3));
            // Whisper's times are estimates, and now and then an end comes just before its start.
            let end = end.map(|end| end.max(start.unwrap_or(end)));
            labeller.push(&mut utterance.tokens, text, start, end)?;
        }
        utterance.channel = segment.speaker;
    }
    Ok(utterances)
}

impl Output {
    fn into_segments(self) -> Option<Vec<Passage>> {
        let is_usable = |segments: &Vec<_>| !segments.is_empty() || self.words.is_none();
        let Some(mut segments) = self.segments.filter(is_usable) else {
            let whole = Passage {
                words: self.words,
                text: self.text,
                ..Passage::default()
            };
            return (whole.words.is_some() || whole.text.is_some()).then(|| vec![whole]);
        };
        if segments.iter().all(|segment| segment.words.is_none()) {
            let mut index = 0;
            for word in self.words.into_iter().flatten() {
                let has_begun = |next: &Passage| next.start.is_some() && next.start <= word.start;
                while segments.get(index + 1).is_some_and(has_begun) {
                    index += 1;
                }
                segments[index].words.get_or_insert_default().push(word);
            }
        }
        Some(segments)
    }
}
