//! NIST's STM: `recording channel speaker start end [<labels>] words`. A line is an utterance.

use super::fit::{Fit, first_field, is_channel, is_fraction, is_unsigned};
use super::labels::Labeller;
use super::phrases::read_prose;
use super::stretch::Phrase;
use super::token::Utterance;
use crate::error::{Place, quote};
use crate::input::filled_lines;
use crate::number::parse_seconds;
use crate::{Error, Result};

/// The text of a stretch that was not transcribed.
const IGNORED: &str = "ignore_time_segment_in_scoring";

struct Record<'a> {
    key: &'a str,
    channel: &'a str,
    speaker: &'a str,
    start: &'a str,
    end: &'a str,
    words: &'a str,
}

pub(super) fn recognise(text: &str) -> Fit {
    let has_several_lines = content_lines(text).nth(1).is_some();
    Fit::of_lines(content_lines(text), |line| {
        Record::split(line).is_some_and(|record| {
            let has_fraction = is_fraction(record.start) || is_fraction(record.end);
            let has_labels = record.words.starts_with('<');
            let is_rttm = record.key == "SPEAKER";
            let has_words = record.words.contains(char::is_alphabetic);
            !is_rttm
                && (is_channel(record.channel) || has_labels)
                && !is_fraction(record.speaker)
                && (has_fraction || has_labels || has_several_lines && has_words)
                && (has_fraction || !is_unsigned(record.speaker))
        })
    })
}

pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let mut phrases = Vec::new();
    for (line, text) in content_lines(text) {
        let Some(record) = Record::split(text) else {
            let cause = format!("{} is not an STM line", quote(text));
            let remedy = "write `recording channel speaker start end words`";
            return Err(Error::new(cause, remedy).at_line(line));
        };
        phrases.push(Phrase {
            line,
            key: Some(record.key.to_owned()),
            channel: Some(record.channel.to_owned()),
            speaker: Some(record.speaker.to_owned()),
            start: Some(parse_seconds(record.start).at_line(line)?),
            end: Some(parse_seconds(record.end).at_line(line)?),
            text: spoken(record.words).at_line(line)?,
        });
    }
    read_prose(phrases, labeller)
}

fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    filled_lines(text).filter(|(_, line)| !line.starts_with(";;"))
}

impl<'a> Record<'a> {
    fn split(line: &'a str) -> Option<Self> {
        let (key, rest) = first_field(line);
        let (channel, rest) = first_field(rest);
        let (speaker, rest) = first_field(rest);
        let (start, rest) = first_field(rest);
        let (end, words) = first_field(rest);
        let record = Self {
            key,
            channel,
            speaker,
            start,
            end,
            words,
        };
        (is_unsigned(start) && is_unsigned(end)).then_some(record)
    }
}

/// The first branch of each `{ a / b }`, and a doubtful `(word)` without its brackets.
fn spoken(words: &str) -> Result<String> {
    let mut kept = Vec::new();
    let mut depth = 0_usize;
    // The depth of the braces whose first branch has ended.
    let mut skipped_depth = None;
    for word in words.split_whitespace() {
        let opened = word.len() - word.trim_start_matches('{').len();
        let closed = word.len() - word.trim_end_matches('}').len();
        // A word in its own braces, such as `{NOISE}`, is a remark.
        if opened > 0 && opened == closed && !word.contains('/') {
            continue;
        }
        depth += opened;
        let mut word = word.trim_matches(['{', '}']);
        let is_skipped = skipped_depth.is_some();
        if let Some((first, _)) = word.split_once('/').filter(|_| depth > 0) {
            word = first;
            skipped_depth.get_or_insert(depth);
        }
        // TED-LIUM numbers a word's pronunciations, as in `the(2)`.
        let word = word
            .trim_start_matches('(')
            .split(['(', ')'])
            .next()
            .unwrap_or_default();
        if !is_skipped && word != "@" && !word.eq_ignore_ascii_case(IGNORED) {
            kept.push(word);
        }
        depth = depth.saturating_sub(closed);
        skipped_depth = skipped_depth.filter(|skipped| *skipped <= depth);
    }
    if depth > 0 {
        return Err(Error::new("a `{` is never closed", "close it or remove it"));
    }
    Ok(kept.join(" "))
}
