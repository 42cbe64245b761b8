//! JSON from Whisper and its relatives. A segment is an utterance, or one for each speaker in it.

use serde::Deserialize;
use serde_json::Value;

use super::fields::Scanned;
use super::fit::{Fit, openings};
use super::labels::Labeller;
use super::markup::without_colours;
use super::names::NAME_BYTES;
use super::pieces::{read_segments, read_words, rejoin};
use super::signs::unnamed_turn;
use super::stretch::Phrase;
use super::token::{Utterance, check_name};
use crate::{Error, Result};

const REMEDY: &str = "give the JSON file that Whisper or WhisperX wrote";
/// Stands for bytes that are not UTF-8. Unicode reserves it, so no text has it.
const BROKEN: char = '\u{ffff}';
const MILLISECONDS_PER_SECOND: f64 = 1e3;

#[derive(Deserialize)]
struct Output {
    /// `transcription` in whisper.cpp, and `chunks` in Hugging Face's pipeline.
    #[serde(alias = "transcription", alias = "chunks")]
    segments: Option<Vec<Passage>>,
    /// OpenAI's API lists the words apart from the segments.
    words: Option<Vec<Passage>>,
    text: Option<String>,
    /// insanely-fast-whisper lists the segments again here, each with its speaker.
    speakers: Option<Value>,
    speaker: Option<Value>,
    channel: Option<Value>,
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
    timestamp: Option<[Option<f64>; 2]>,
    /// A name or a number.
    #[serde(alias = "speaker_id")]
    speaker: Option<Value>,
    #[serde(alias = "channel_index")]
    channel: Option<Value>,
    #[serde(default)]
    speaker_turn_next: bool,
    words: Option<Vec<Passage>>,
}

#[derive(Clone, Copy, Deserialize)]
struct Milliseconds {
    from: f64,
    to: f64,
}

pub(super) fn recognise(text: &str) -> Fit {
    // Prose can start with a brace, as in `{F uh}`, but not with a brace and a quotation mark.
    Fit::when(openings(text).any(|text| {
        let object = text.strip_prefix('[').unwrap_or(text).trim_start();
        object.starts_with('{') && object[1..].trim_start().starts_with('"')
    }))
}

/// whisper.cpp cuts a character's bytes between two of its `tokens`, which are not read.
pub(super) fn with_broken_characters_marked(bytes: Vec<u8>) -> Vec<u8> {
    if memchr::memmem::find(&bytes, b"\"transcription\"").is_none() {
        return bytes;
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().first().map(|_| BROKEN));
    }
    text.into_bytes()
}

pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let scanned = Scanned::new(text);
    let mut segments =
        parse(&scanned.json).map_err(|error| scanned.foreign_service().unwrap_or(error))?;
    let has = |field: fn(&Passage) -> &Option<Value>| {
        let mut passages = segments
            .iter()
            .flat_map(|own| own.words().iter().chain([own]));
        passages.any(|own| field(own).is_some())
    };
    let (has_speakers, has_channels) = (has(|own| &own.speaker), has(|own| &own.channel));
    scanned.refuse_unread(has_speakers, has_channels)?;
    // AssemblyAI writes milliseconds.
    let is_assembly = scanned.has("audio_url") && scanned.has("words") && !scanned.has("segments");
    for segment in &mut segments {
        check_name(label(segment.channel.as_ref()).as_deref())?;
        segment.settle(
            has_speakers,
            if is_assembly {
                MILLISECONDS_PER_SECOND
            } else {
                1.0
            },
        );
    }
    if segments
        .iter()
        .rev()
        .skip(1)
        .any(|own| own.speaker_turn_next && own.speaker.is_none())
    {
        return Err(unnamed_turn());
    }
    if segments.iter().all(|segment| segment.words().is_empty()) {
        let phrases = segments
            .iter()
            .map(Passage::phrase)
            .collect::<Result<_>>()?;
        if segments.iter().all(|segment| segment.text.is_none()) {
            return read_words(phrases, labeller);
        }
        return read_segments(phrases, labeller);
    }
    let mut later_words = segments
        .iter()
        .flat_map(|segment| segment.words().iter().skip(1));
    let spaces_start_words = later_words.any(|word| word.text().is_some_and(starts_with_space));
    let mut utterances = Vec::new();
    for segment in &segments {
        utterances.extend(read_words(
            segment.whole_words(spaces_start_words)?,
            labeller,
        )?);
    }
    Ok(utterances)
}

fn parse(text: &str) -> Result<Vec<Passage>> {
    let segments = if text.trim_start().starts_with('[') {
        serde_json::from_str(text).map(Some)
    } else {
        serde_json::from_str(text).map(Output::into_segments)
    };
    let segments = segments.map_err(|error| {
        Error::new(format!("cannot read the JSON: {error}"), REMEDY).at_line(error.line().max(1))
    })?;
    segments.ok_or_else(|| {
        Error::new("the JSON has no `segments`, `words` or `text`", REMEDY).at_line(1)
    })
}

/// A name or a number as text.
fn label(value: Option<&Value>) -> Option<String> {
    value.map(|value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    })
}

fn starts_with_space(text: &str) -> bool {
    text.starts_with(char::is_whitespace)
}

impl Passage {
    fn text(&self) -> Option<&str> {
        self.word.as_deref().or(self.text.as_deref())
    }

    fn words(&self) -> &[Self] {
        self.words.as_deref().unwrap_or_default()
    }

    fn speaker(&self) -> Option<String> {
        label(self.speaker.as_ref())
    }

    /// Puts times in seconds and gives words their segment's channel. In a file that names no
    /// speakers, the channels stand for them.
    fn settle(&mut self, has_speakers: bool, units_per_second: f64) {
        for time in [&mut self.start, &mut self.end].into_iter().flatten() {
            *time /= units_per_second;
        }
        if !has_speakers {
            self.speaker.clone_from(&self.channel);
        }
        for word in self.words.iter_mut().flatten() {
            word.channel = word.channel.take().or_else(|| self.channel.clone());
            word.settle(has_speakers, units_per_second);
        }
    }

    fn phrase(&self) -> Result<Phrase> {
        let Some(text) = self.text() else {
            let cause = "a segment or word of the JSON has no `text` or `word`";
            return Err(Error::new(cause, REMEDY));
        };
        check_name(self.speaker().as_deref())?;
        if text.contains(BROKEN) {
            let remedy = "save the file as UTF-8, or run whisper.cpp with `--split-on-word`";
            return Err(Error::new("a segment's text is not UTF-8", remedy).at_line(1));
        }
        let [from, to] = match self.offsets {
            Some(times) => [times.from, times.to].map(|time| Some(time / MILLISECONDS_PER_SECOND)),
            None => self.timestamp.unwrap_or_default(),
        };
        let start = self.start.or(from);
        Ok(Phrase {
            line: 1,
            speaker: self.speaker(),
            channel: label(self.channel.as_ref()),
            start,
            // Whisper's times are estimates, and now and then an end comes just before its start.
            end: self.end.or(to).map(|end| end.max(start.unwrap_or(end))),
            text: without_colours(text).into_owned(),
            ..Phrase::default()
        })
    }

    /// A segment's words, with their pieces rejoined and each with its speaker.
    fn whole_words(&self, spaces_start_words: bool) -> Result<Vec<Phrase>> {
        check_name(self.speaker().as_deref())?;
        if self.words().is_empty() {
            return Ok(vec![self.phrase()?]);
        }
        let mut words = self
            .words()
            .iter()
            .map(Self::phrase)
            .collect::<Result<Vec<_>>>()?;
        if let Some(spaced) = self.text().and_then(|text| spaced_as_in(text, &words)) {
            words = rejoin(spaced);
        } else if spaces_start_words {
            words = rejoin(words);
        }
        // WhisperX gives no speaker to a word that it cannot time, such as a number.
        let mut before = None;
        let mut runs = words.chunk_by_mut(|a, b| a.speaker == b.speaker).peekable();
        while let Some(run) = runs.next() {
            if run[0].speaker.is_some() {
                before.clone_from(&run[0].speaker);
                continue;
            }
            let after = runs.peek().and_then(|next| next[0].speaker.clone());
            let speaker = match (before.clone(), after) {
                (Some(before), Some(after)) if before != after => self.speaker(),
                (before, after) => before.or(after).or_else(|| self.speaker()),
            };
            for word in run {
                word.speaker.clone_from(&speaker);
            }
        }
        Ok(words)
    }
}

/// The pieces with the spaces that the segment's text has before them, if they spell that text.
fn spaced_as_in(text: &str, pieces: &[Phrase]) -> Option<Vec<Phrase>> {
    let mut spaced = pieces.to_vec();
    let mut rest = text;
    for piece in &mut spaced {
        let after = rest.trim_start().strip_prefix(piece.text.trim())?;
        piece.text = rest[..rest.len() - after.len()].to_owned();
        rest = after;
    }
    Some(spaced)
}

impl Output {
    /// The segments, with the speaker and channel of the whole file where they have none.
    fn into_segments(mut self) -> Option<Vec<Passage>> {
        let (speaker, channel) = (self.speaker.take(), self.channel.take());
        let is_short = |value: &Value| {
            !value.is_object() && !value.is_array() && value.to_string().len() <= NAME_BYTES
        };
        let (speaker, channel) = (speaker.filter(is_short), channel.filter(is_short));
        let diarised = self
            .speakers
            .take()
            .and_then(|own| Vec::<Passage>::deserialize(own).ok());
        let are_spoken = |own: &Vec<Passage>| {
            !own.is_empty()
                && own
                    .iter()
                    .all(|own| own.text.is_some() && own.speaker.is_some())
        };
        let mut segments = diarised
            .filter(are_spoken)
            .or_else(|| self.own_segments())?;
        for segment in &mut segments {
            segment.speaker = segment.speaker.take().or_else(|| speaker.clone());
            segment.channel = segment.channel.take().or_else(|| channel.clone());
        }
        Some(segments)
    }

    fn own_segments(self) -> Option<Vec<Passage>> {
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
