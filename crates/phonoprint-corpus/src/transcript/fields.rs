//! The names of a JSON file's fields, which show who wrote it and whether it tells speakers apart.

use crate::error::quote;
use crate::table::column_name;
use crate::{Error, Result};

/// Services whose JSON is not read, each with fields that together only it has.
const SERVICES: [(&str, &[&str]); 9] = [
    ("AWS Transcribe", &["results", "transcripts"]),
    ("Azure Speech", &["recognizedPhrases"]),
    ("Azure Speech", &["combinedPhrases"]),
    ("Azure Speech", &["RecognitionStatus"]),
    ("Deepgram", &["channels", "alternatives"]),
    ("Rev.ai", &["monologues"]),
    ("IBM Watson", &["result_index", "alternatives"]),
    ("Speechmatics", &["results", "alternatives", "content"]),
    (
        "Google Speech-to-Text",
        &["results", "alternatives", "transcript"],
    ),
];
const REMEDY: &str = "export SRT or WebVTT with the speakers' names, or write `segments` that each \
                      have a `speaker` and a `text`";

/// JSON that a strict parser accepts, and its fields.
pub(super) struct Scanned<'a> {
    pub json: String,
    /// Each field that has a value, with its first line.
    fields: indexmap::IndexMap<&'a str, usize, rustc_hash::FxBuildHasher>,
}

impl<'a> Scanned<'a> {
    /// Python writes `NaN` and `Infinity`, which JSON lacks. Outside strings they become `null`.
    pub fn new(text: &'a str) -> Self {
        let (mut json, mut fields) = (
            String::with_capacity(text.len()),
            indexmap::IndexMap::default(),
        );
        let (mut rest, mut line, mut has_title) = (text, 1, false);
        while let Some(first) = rest.chars().next() {
            let mut constants = ["NaN", "Infinity", "-Infinity"].into_iter();
            if let Some(after) = constants.find_map(|own| rest.strip_prefix(own)) {
                json += "null";
                rest = after;
                continue;
            }
            let length = if first == '"' {
                string_length(rest)
            } else {
                first.len_utf8()
            };
            let (piece, after) = rest.split_at(length);
            if first == '"'
                && let Some(value) = after.trim_start().strip_prefix(':')
            {
                let name = piece.trim_matches('"');
                // One `name` is the file's own.
                let is_title = name == "name" && !std::mem::replace(&mut has_title, true);
                if !is_title && !says_nothing(name, value.trim_start()) {
                    fields.entry(name).or_insert(line);
                }
            }
            line += usize::from(first == '\n');
            json += piece;
            rest = after;
        }
        Self { json, fields }
    }

    pub fn has(&self, field: &str) -> bool {
        self.fields.contains_key(field)
    }

    /// The error for a known service's file, if this is one.
    pub fn foreign_service(&self) -> Option<Error> {
        let is_theirs = |(_, fields): &&(_, &[&str])| fields.iter().all(|own| self.has(own));
        let (service, fields) = SERVICES.iter().find(is_theirs)?;
        let cause = format!("the file is the JSON of {service}, which is not read");
        Some(Error::new(cause, REMEDY).at_line(self.fields[fields[0]]))
    }

    /// Refuses a field that tells speakers or channels apart, unless the reader found them too.
    pub fn refuse_unread(&self, has_speakers: bool, has_channels: bool) -> Result<()> {
        let is_unread = |name: &str| {
            let is_channel = column_name(name).contains("channel");
            // A count of channels adds nothing once each word has its speaker.
            let is_read = has_channels || has_speakers && name.ends_with('s');
            if is_channel {
                !is_read
            } else {
                is_about_speakers(name) && !has_speakers
            }
        };
        let Some((name, &line)) = self.fields.iter().find(|(name, _)| is_unread(name)) else {
            return Ok(());
        };
        let cause = format!(
            "the field {} tells speakers apart in a layout that is not read",
            quote(name)
        );
        Err(self
            .foreign_service()
            .unwrap_or_else(|| Error::new(cause, REMEDY).at_line(line)))
    }
}

/// Whether a field or column of this name says who speaks.
pub(crate) fn is_about_speakers(name: &str) -> bool {
    const PARTS: &str = "speaker spk talker diari participant sprecher locuteur hablante channel";
    const WHOLE: &str = "actor agent author caller character name party person role sender user \
                         username voice who";
    let name = column_name(name);
    PARTS.split(' ').any(|part| name.contains(part)) || WHOLE.split(' ').any(|own| own == name)
}

/// Whether a value is empty or false, or counts only one speaker or channel.
fn says_nothing(name: &str, value: &str) -> bool {
    let is_empty = |rest: &str| rest.trim_start().starts_with([']', '}']);
    let is_one = value
        .strip_prefix('1')
        .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
    ["null", "false", "\"\""]
        .iter()
        .any(|own| value.starts_with(own))
        || value.strip_prefix(['[', '{']).is_some_and(is_empty)
        || is_one && (name.ends_with('s') || name.ends_with("count"))
}

/// The bytes of the string that a text starts with, including its quotation marks.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    let is_end = |byte: u8| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    };
    text.bytes()
        .skip(1)
        .position(is_end)
        .map_or(text.len(), |inside| inside + 2)
}
