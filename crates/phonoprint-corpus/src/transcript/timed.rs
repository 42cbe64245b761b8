//! Lines of `start end [NAME:] words`: Audacity's labels, the LDC's turns, and what Whisper prints.

use super::fit::{Fit, SAMPLE_LINES, clock_time, first_field, is_fraction, is_unsigned};
use super::labels::Labeller;
use super::names::{Look, split_opening};
use super::phrases::read_prose_or_labels;
use super::pieces::{are_pieces, read_segments};
use super::stretch::Phrase;
use super::token::Utterance;
use crate::error::{Place, quote};
use crate::input::filled_lines;
use crate::number::{parse_number, parse_seconds};
use crate::{Error, Result};

/// What may stand between two times.
const DASHES: [&str; 4] = ["-->", "->", "-", "–"];

struct Record<'a> {
    start: &'a str,
    end: Option<&'a str>,
    words: &'a str,
    is_bracketed: bool,
}

pub(super) fn recognise(text: &str) -> Fit {
    let sample = || content_lines(text).take(SAMPLE_LINES);
    let is_clear = |line: &str| Record::split(line).is_some_and(|record| record.has_clear_times());
    if let [(_, only)] = Vec::from_iter(sample().take(2))[..] {
        return match Record::split(only) {
            Some(record) if record.is_bracketed => Fit::Yes,
            Some(record) if record.end.is_some() && record.has_clear_times() => {
                let is_sure = only.contains('\t')
                    || split_opening(record.words).is_some_and(|own| own.look > Look::Heading);
                if is_sure { Fit::Yes } else { Fit::Perhaps }
            }
            _ => Fit::No,
        };
    }
    let records: Vec<_> = sample()
        .filter_map(|(_, line)| Record::split(line))
        .collect();
    let are_all_timed = records.len() == sample().count();
    let has_ends = records.iter().any(|record| record.end.is_some());
    if are_all_timed && records.iter().any(Record::has_clear_times) {
        return Fit::Yes;
    }
    // Whole numbers have no known unit, but times they are if one line ends where the next starts.
    let are_touching = |pair: &[Record<'_>]| pair[0].end == Some(pair[1].start);
    let has_words = records
        .iter()
        .any(|own| own.words.contains(char::is_alphabetic));
    let has_tabs = sample().all(|(_, line)| line.contains('\t'));
    if are_all_timed && has_words && (has_tabs || records.windows(2).any(are_touching)) {
        return Fit::Perhaps;
    }
    match records.len() {
        _ if has_ends => Fit::of_lines(sample(), is_clear),
        // One line of prose may well start with a time of day.
        0 | 1 => Fit::No,
        _ => Fit::Perhaps,
    }
}

pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let mut phrases = Vec::new();
    let mut is_whisper = true;
    for (line, text) in content_lines(text) {
        let Some(record) = Record::split(text) else {
            let cause = format!("{} does not start with its times", quote(text));
            let remedy = "write `start end words`, with times in seconds";
            return Err(Error::new(cause, remedy).at_line(line));
        };
        is_whisper &= record.is_bracketed;
        phrases.push(Phrase {
            line,
            start: Some(parse_seconds(record.start).at_line(line)?),
            end: record.end.map(parse_seconds).transpose().at_line(line)?,
            text: record.words.to_owned(),
            ..Phrase::default()
        });
    }
    if is_whisper || are_pieces(&phrases) {
        return read_segments(phrases, labeller);
    }
    read_prose_or_labels(phrases, labeller)
}

/// Lines without remarks, and without the frequencies that Audacity puts after a backslash.
fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_remark = |line: &str| line.starts_with('#') && !line.contains('\t');
    filled_lines(text).filter(move |(_, line)| !is_remark(line) && !line.starts_with("\\\t"))
}

impl<'a> Record<'a> {
    fn split(line: &'a str) -> Option<Self> {
        let is_time = |field: &str| is_unsigned(field) || clock_time(field).is_some();
        if let Some((inside, words)) = line.strip_prefix('[').and_then(|own| own.split_once(']')) {
            let mut times = inside
                .split([' ', '-', '>', '–'])
                .filter(|own| !own.is_empty());
            let mut next = || times.next().map(|time| time.trim_end_matches('s'));
            let (start, end) = (next()?, next());
            let are_times = is_time(start) && end.map_or(start.contains(':'), is_time);
            // whisper.cpp puts two spaces before the text, which may have one of its own.
            let words = words.strip_prefix("  ").unwrap_or(words);
            let record = Self {
                start,
                end,
                words,
                is_bracketed: true,
            };
            return (are_times && next().is_none()).then_some(record);
        }
        let (start, after_start) = first_field(line);
        let (end, words) = match first_field(after_start) {
            (dash, rest) if DASHES.contains(&dash) => first_field(rest),
            fields => fields,
        };
        let is_bracketed = false;
        if is_time(start) && is_time(end) && start.contains(':') == end.contains(':') {
            return Some(Self {
                start,
                end: Some(end),
                words,
                is_bracketed,
            });
        }
        let start = start.trim_matches(['(', ')']);
        clock_time(start)?;
        Some(Self {
            start,
            end: None,
            words: after_start,
            is_bracketed,
        })
    }

    /// Whether the times are written as prose and integer labels hardly are.
    fn has_clear_times(&self) -> bool {
        let is_clear = |time: &str| is_fraction(time) || parse_number(time).is_none();
        is_clear(self.start) || self.end.is_some_and(is_clear)
    }
}
