//! HTK label files, and master label files that hold many of them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::format::{mostly, openings};
use super::{Labeller, Utterance};
use crate::error::quote;
use crate::input::filled_lines;
use crate::table::{parse_number, parse_seconds};
use crate::{Error, Result};

const MLF_HEADER: &str = "#!MLF!#";
/// Separates alternative transcriptions, of which the first is read.
const ALTERNATIVE: &str = "///";
/// HTK counts time in units of 100 ns.
const UNITS_PER_SECOND: f64 = 1e7;

pub(super) fn recognise_mlf(text: &str) -> bool {
    openings(text).any(|text| text.starts_with(MLF_HEADER))
}

pub(super) fn recognise_labels(text: &str) -> bool {
    mostly(filled_lines(text), |line| {
        let mut fields = line.split_whitespace();
        let mut time = || {
            fields
                .next()
                .filter(|field| is_time(field))
                .and_then(parse_number)
        };
        let Some((start, end)) = time().zip(time()) else {
            return false;
        };
        // A line of integer labels has small numbers throughout.
        fields.next().is_some_and(|label| {
            start <= end && (!is_time(label) || end >= 1e5 && end % 1e3 == 0.0)
        })
    })
}

pub(super) fn read_labels(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let lines: Vec<_> = filled_lines(text).collect();
    lines
        .first()
        .map(|(line, _)| read_entry(*line, None, &lines, labeller))
        .into_iter()
        .collect()
}

pub(super) fn read_mlf(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let mut lines = filled_lines(text).filter(|(_, line)| *line != MLF_HEADER);
    let (mut utterances, mut seen) = (Vec::new(), FxHashMap::default());
    while let Some((line, pattern)) = lines.next() {
        let key = entry_key(pattern).map_err(|error| error.at_line(line))?;
        if let Some(first) = seen.insert(pattern, line) {
            return Err(Error::new(
                format!("the entry {} is also on line {first}", quote(pattern)),
                "delete one",
            )
            .at_line(line));
        }
        let body: Vec<_> = lines
            .by_ref()
            .take_while(|(_, line)| *line != ".")
            .collect();
        if let Some((line, _)) = body.iter().find(|(_, line)| {
            line.starts_with('"') && (line.ends_with(".lab\"") || line.ends_with(".rec\""))
        }) {
            return Err(Error::new(
                "an entry starts before the last one has ended",
                "end each with a line that holds only `.`",
            )
            .at_line(*line));
        }
        utterances.push(read_entry(line, Some(key), &body, labeller)?);
    }
    Ok(utterances)
}

/// The file name in an entry's pattern, without folder or extension.
fn entry_key(line: &str) -> Result<String> {
    let pattern = match line.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        Some((pattern, "")) => pattern,
        Some(_) => {
            return Err(Error::new(
                "the entry points to label files elsewhere",
                "give those files themselves",
            ));
        }
        None if !line.contains(char::is_whitespace) => line,
        None => {
            return Err(Error::new(
                format!("{} is not the name of an entry", quote(line)),
                "start each entry with a line such as \"*/utt1.lab\"",
            ));
        }
    };
    // A backslash starts an octal escape or else ends a Windows folder.
    let is_escape = |at: usize| octal_byte(&pattern.as_bytes()[at + 1..]).is_some();
    let folder = pattern
        .rmatch_indices(['/', '\\'])
        .find(|&(at, slash)| slash == "/" || !is_escape(at));
    let name = unescape(&pattern[folder.map_or(0, |(at, _)| at + 1)..])?;
    Ok(name
        .rsplit_once('.')
        .map_or(&*name, |(stem, _)| stem)
        .to_owned())
}

fn read_entry(
    line: usize,
    key: Option<String>,
    body: &[(usize, &str)],
    labeller: &mut Labeller<'_>,
) -> Result<Utterance> {
    let body = body
        .split(|(_, text)| *text == ALTERNATIVE)
        .next()
        .unwrap_or_default();
    let times = || {
        body.iter().flat_map(|(_, text)| {
            text.split_whitespace()
                .take(2)
                .take_while(|field| is_time(field))
        })
    };
    // Audacity and others write the same layout in seconds, which shows in small fractional times.
    let in_seconds = times().any(|time| time.contains(['.', ',']))
        && times().filter_map(parse_number).all(|time| time < 1e5);
    let units = if in_seconds { 1.0 } else { UNITS_PER_SECOND };
    let mut tokens = Vec::new();
    for &(number, text) in body {
        let read = |(start, end, label): Label<'_>| {
            let seconds = |time: Option<&str>| {
                time.map(|time| parse_seconds(time).map(|time| time / units))
                    .transpose()
            };
            labeller.push(
                &mut tokens,
                &unescape(label)?,
                seconds(start)?,
                seconds(end)?,
            )
        };
        split_label(text)
            .and_then(read)
            .map_err(|error| error.at_line(number))?;
    }
    Ok(Utterance {
        key,
        channel: None,
        line,
        tokens,
    })
}

type Label<'a> = (Option<&'a str>, Option<&'a str>, &'a str);

/// `[start [end]] label [score] [higher-level labels]`.
fn split_label(line: &str) -> Result<Label<'_>> {
    let mut rest = line;
    let mut time = || {
        let (field, after) = rest
            .split_once(char::is_whitespace)
            .filter(|(field, _)| is_time(field))?;
        rest = after.trim_start();
        Some(field)
    };
    let (start, end) = (time(), time());
    if start.is_some() && end.is_none() && is_time(rest) {
        return Err(Error::new(
            format!("{} has times but no label", quote(line)),
            "write `start end label`",
        ));
    }
    let quoted = ['"', '\''].into_iter().find_map(|mark| {
        let inside = rest.strip_prefix(mark)?;
        let closes = |&at: &usize| {
            !inside[..at].ends_with('\\')
                && inside[at + 1..]
                    .chars()
                    .next()
                    .is_none_or(char::is_whitespace)
        };
        Some(&inside[..inside.match_indices(mark).map(|(at, _)| at).find(closes)?])
    });
    Ok((
        start,
        end,
        quoted
            .or(rest.split_whitespace().next())
            .unwrap_or_default(),
    ))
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
        Error::new(
            format!("the escapes in {} are not UTF-8", quote(text)),
            "convert the recogniser's dictionary to UTF-8",
        )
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
