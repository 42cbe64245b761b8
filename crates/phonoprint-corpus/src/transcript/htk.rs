//! HTK label files, and master label files that hold many of them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::fit::{Fit, SAMPLE_LINES, is_fraction, is_unsigned, openings};
use super::labels::Labeller;
use super::timed;
use super::token::Utterance;
use crate::error::{Place, quote};
use crate::input::filled_lines;
use crate::number::{parse_number, parse_seconds};
use crate::{Error, Result};

const MLF_HEADER: &str = "#!MLF!#";
/// Separates alternative transcriptions, of which the first is read.
const ALTERNATIVE: &str = "///";
/// HTK counts time in units of 100 ns.
const UNITS_PER_SECOND: f64 = 1e7;

/// A frame of 10 ms in HTK's units. Times in seconds, and integer labels, stay below it.
const FRAME_UNITS: f64 = 1e5;

pub(super) fn recognise_mlf(text: &str) -> Fit {
    Fit::when(openings(text).any(|text| text.starts_with(MLF_HEADER)))
}

pub(super) fn recognise_labels(text: &str) -> Fit {
    let sample = || filled_lines(text).take(SAMPLE_LINES);
    let in_htk_units = |line: &str| {
        let end = line.split_whitespace().nth(1).and_then(parse_number);
        timed_start(line).is_some() && end.is_some_and(|end| end >= FRAME_UNITS && end % 1e3 == 0.0)
    };
    if Fit::of_lines(sample(), in_htk_units) == Fit::Yes && !sample().all(|own| has_phrase(own.1)) {
        return Fit::Yes;
    }
    // A line of integer labels has small numbers throughout, and prose has more words.
    let is_label_line = |line: &str| {
        let fields: Vec<_> = line.split_whitespace().take(3).collect();
        timed_start(line).is_some()
            && !has_phrase(line)
            && (!is_time(fields[2]) || is_fraction(fields[1]))
    };
    let starts: Vec<_> = sample().filter_map(|(_, line)| timed_start(line)).collect();
    let is_lone_line_of_prose =
        starts.len() == 1 && !text.split_whitespace().take(2).any(is_fraction);
    let is_all_labels = filled_lines(text).all(|(_, line)| is_label_line(line));
    Fit::when(!starts.is_empty() && starts.is_sorted() && !is_lone_line_of_prose && is_all_labels)
}

/// The start of a line that has a start, an end that is no earlier, and a label.
fn timed_start(line: &str) -> Option<f64> {
    let mut fields = line.split_whitespace();
    let mut time = || {
        fields
            .next()
            .filter(|field| is_unsigned(field))
            .and_then(parse_number)
    };
    let (start, end) = (time()?, time()?);
    (start <= end && fields.next().is_some()).then_some(start)
}

/// Whether a line's label is followed by something other than a score.
fn has_phrase(line: &str) -> bool {
    let is_score = |field: &str| field.contains(['.', ',', '-']) && parse_number(field).is_some();
    let mut fields = line.split_whitespace().peekable();
    for _ in ["start", "end"] {
        fields.next_if(|field| is_time(field));
    }
    let is_quoted = fields.next().is_some_and(|label| label.starts_with('"'));
    fields.next().is_some_and(|field| !is_score(field)) && !(is_quoted && line.ends_with('"'))
}

pub(super) fn read_labels(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    if recognise_mlf(text) == Fit::Yes {
        return read_mlf(text, labeller);
    }
    let lines: Vec<_> = filled_lines(text).collect();
    let Some(&(first, _)) = lines.first() else {
        return Ok(Vec::new());
    };
    let mut phrases = lines.iter().filter(|(_, line)| has_phrase(line));
    // Audacity's labels have times in seconds, and may be phrases.
    if phrases.clone().next().is_some() && timed::recognise(text) == Fit::Yes {
        return timed::read(text, labeller);
    }
    // HTK may write a word after its first phone, but not after every label, nor several.
    let are_all_phrases = phrases.clone().count() == lines.len();
    let is_unclear = |line: &str| {
        let words = line
            .split_whitespace()
            .filter(|field| parse_number(field).is_none());
        are_all_phrases || timed_start(line).is_none() || words.count() > 2
    };
    if let Some((line, text)) = phrases.find(|(_, line)| is_unclear(line)) {
        let cause = format!("{} has several labels", quote(text));
        let remedy = "write `start end label`, or state the format `timed` for phrases";
        return Err(Error::new(cause, remedy).at_line(*line));
    }
    Ok(vec![read_entry(first, None, &lines, labeller)?])
}

pub(super) fn read_mlf(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let mut lines = filled_lines(text).filter(|(_, line)| *line != MLF_HEADER);
    let (mut utterances, mut seen) = (Vec::new(), FxHashMap::default());
    while let Some((line, pattern)) = lines.next() {
        let key = entry_key(pattern).at_line(line)?;
        if let Some(first) = seen.insert(pattern, line) {
            return Err(Error::repeated("the entry", pattern, first, "delete one").at_line(line));
        }
        let body = Vec::from_iter(lines.by_ref().take_while(|(_, line)| *line != "."));
        let names_entry = |line: &str| {
            line.starts_with('"') && (line.ends_with(".lab\"") || line.ends_with(".rec\""))
        };
        if let Some((line, _)) = body.iter().find(|(_, line)| names_entry(line)) {
            let cause = "an entry starts before the last one has ended";
            let remedy = "end each with a line that holds only `.`";
            return Err(Error::new(cause, remedy).at_line(*line));
        }
        utterances.push(read_entry(line, Some(&key), &body, labeller)?);
    }
    Ok(utterances)
}

/// The file name in an entry's pattern, without folder or extension.
fn entry_key(line: &str) -> Result<String> {
    let pattern = match line.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        Some((pattern, "")) => pattern,
        Some(_) => {
            let cause = "the entry points to label files elsewhere";
            return Err(Error::new(cause, "give those files themselves"));
        }
        None if !line.contains(char::is_whitespace) => line,
        None => {
            let cause = format!("{} is not the name of an entry", quote(line));
            let remedy = "start each entry with a line such as \"*/utt1.lab\"";
            return Err(Error::new(cause, remedy));
        }
    };
    // A backslash starts an octal escape or else ends a Windows folder.
    let is_escape = |at: usize| octal_byte(&pattern.as_bytes()[at + 1..]).is_some();
    let folder = pattern
        .rmatch_indices(['/', '\\'])
        .find(|&(at, slash)| slash == "/" || !is_escape(at));
    let name = unescape(&pattern[folder.map_or(0, |(at, _)| at + 1)..])?;
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    Ok(stem.to_owned())
}

fn read_entry(
    line: usize,
    key: Option<&str>,
    body: &[(usize, &str)],
    labeller: &mut Labeller<'_>,
) -> Result<Utterance> {
    let first_alternative = body.iter().take_while(|(_, text)| *text != ALTERNATIVE);
    let times = first_alternative.clone().flat_map(|(_, text)| {
        let fields = text.split_whitespace().take(2);
        fields.take_while(|field| is_time(field))
    });
    // Audacity and others write the same layout in seconds, which shows in small fractional times.
    let in_seconds = times.clone().any(|time| time.contains(['.', ',']))
        && times
            .filter_map(parse_number)
            .all(|time| time < FRAME_UNITS);
    let units = if in_seconds { 1.0 } else { UNITS_PER_SECOND };
    let mut utterance = Utterance::starting(line, key);
    for &(number, text) in first_alternative {
        read_line(text, units, &mut utterance, labeller).at_line(number)?;
    }
    Ok(utterance)
}

/// `[start [end]] label [score] [higher-level labels]`.
fn read_line(
    line: &str,
    units_per_second: f64,
    utterance: &mut Utterance,
    labeller: &mut Labeller<'_>,
) -> Result<()> {
    let mut rest = line;
    let mut time = || {
        let (field, after) = rest.split_once(char::is_whitespace)?;
        is_time(field).then(|| {
            rest = after.trim_start();
            field
        })
    };
    let (start, end) = (time(), time());
    if start.is_some() && end.is_none() && is_time(rest) {
        let cause = format!("{} has times but no label", quote(line));
        return Err(Error::new(cause, "write `start end label`"));
    }
    let label = quoted(rest).or(rest.split_whitespace().next());
    let label = unescape(label.unwrap_or_default())?;
    let seconds = |time| parse_seconds(time).map(|time| time / units_per_second);
    let start = start.map(seconds).transpose()?;
    let end = end.map(seconds).transpose()?;
    labeller.push(&mut utterance.tokens, &label, start, end)
}

/// The inside of a label in single or double quotation marks, if `text` starts with one.
fn quoted(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let inside = &text[1..];
    let (end, _) = inside.match_indices(mark).find(|&(at, _)| {
        let next = inside[at + 1..].chars().next();
        !inside[..at].ends_with('\\') && next.is_none_or(char::is_whitespace)
    })?;
    Some(&inside[..end])
}

fn is_time(field: &str) -> bool {
    field.starts_with(|c: char| c.is_ascii_digit()) && parse_number(field).is_some()
}

/// Resolves `\ooo` bytes and escaped quotes. Other backslashes stay, as X-SAMPA labels have them.
fn unescape(text: &str) -> Result<Cow<'_, str>> {
    if !text.contains('\\') {
        return Ok(Cow::Borrowed(text));
    }
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    while let [first, after @ ..] = rest {
        let (byte, length) = match (first, octal_byte(after), after.first()) {
            (b'\\', Some(byte), _) => (byte, 4),
            (b'\\', None, Some(&next @ (b'\\' | b'\'' | b'"'))) => (next, 2),
            _ => (*first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    String::from_utf8(bytes).map(Cow::Owned).map_err(|_| {
        let cause = format!("the escapes in {} are not UTF-8", quote(text));
        Error::new(cause, "convert the recogniser's dictionary to UTF-8")
    })
}

fn octal_byte(bytes: &[u8]) -> Option<u8> {
    match *bytes {
        [a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
            Some((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0')).filter(|byte| *byte >= b' ')
        }
        _ => None,
    }
}
