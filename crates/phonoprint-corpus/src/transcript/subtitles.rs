//! SubRip (SRT) and WebVTT subtitles. A cue is an utterance, or one for each voice in it.

use super::fit::{Fit, SAMPLE_LINES, clock_time, first_field, openings};
use super::labels::Labeller;
use super::markup::{Voiced, voices};
use super::names::split_name;
use super::phrases::{Phrase, unnamed_turn};
use super::pieces::read_segments;
use super::token::Utterance;
use crate::error::{Place, quote};
use crate::input::filled_lines;
use crate::{Error, Result, Span};

const ARROW: &str = "-->";
const SIGNATURE: &str = "WEBVTT";
/// The first words of WebVTT's blocks that are no cues.
const OTHER_BLOCKS: [&str; 4] = [SIGNATURE, "NOTE", "STYLE", "REGION"];

struct Cue<'a> {
    line: usize,
    span: Span,
    lines: Vec<&'a str>,
}

pub(super) fn recognise_vtt(text: &str) -> Fit {
    Fit::when(openings(text).any(|text| text.starts_with(SIGNATURE)))
}

pub(super) fn recognise_srt(text: &str) -> Fit {
    let mut lines = filled_lines(text).take(SAMPLE_LINES);
    Fit::when(lines.any(|(_, line)| timing(line).is_ok()))
}

pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    // Whisper's highlighted words and rolling captions show each line in several cues.
    let repeats_lines = text.contains("<u>") || text.contains("><c>");
    let mut phrases = Vec::new();
    let (mut shown, mut shown_until) = (Vec::new(), 0.0);
    for cue in cues(text)? {
        let mut parts = voices(&cue.lines.join("\n"));
        let before = std::mem::replace(&mut shown, parts.clone());
        if repeats_lines && cue.span.start <= shown_until {
            let repeated = (1..=before.len().min(SAMPLE_LINES))
                .rfind(|&count| parts.starts_with(&before[before.len() - count..]));
            parts.drain(..repeated.unwrap_or(0));
        }
        shown_until = cue.span.end;
        phrases.extend(cue.phrases(parts).at_line(cue.line)?);
    }
    read_segments(phrases, labeller)
}

impl Cue<'_> {
    /// The cue's lines, joined until another speaker starts.
    fn phrases(&self, parts: Vec<Voiced>) -> Result<Vec<Phrase>> {
        let mut phrases: Vec<Phrase> = Vec::new();
        let new_phrase = |speaker, text| Phrase {
            line: self.line,
            speaker,
            start: Some(self.span.start),
            end: Some(self.span.end),
            text,
            ..Phrase::default()
        };
        for Voiced { voice, text } in parts {
            let has_name = split_name(&text).is_some();
            let bare = text.trim_start();
            let is_dialogue = !phrases.is_empty() && bare.starts_with(['-', '–']);
            if (is_dialogue || bare.starts_with(">>")) && voice.is_none() && !has_name {
                return Err(unnamed_turn());
            }
            let text = bare.strip_prefix("- ").unwrap_or(&text);
            match phrases.last_mut() {
                Some(last) if last.speaker == voice && !has_name => last.text.extend([" ", text]),
                _ => phrases.push(new_phrase(voice, text.to_owned())),
            }
        }
        if phrases.is_empty() {
            phrases.push(new_phrase(None, String::new()));
        }
        Ok(phrases)
    }
}

fn cues(text: &str) -> Result<Vec<Cue<'_>>> {
    let is_vtt = recognise_vtt(text) == Fit::Yes;
    let lines: Vec<&str> = text.lines().collect();
    let is_blank = |index: usize| lines.get(index).is_none_or(|line| line.trim().is_empty());
    let has_arrow = |index: usize| lines.get(index).is_some_and(|line| is_timing(line));
    let mut cues: Vec<Cue<'_>> = Vec::new();
    let mut is_other_block = false;
    for (index, &text) in lines.iter().enumerate() {
        let (line, bare) = (index + 1, text.trim().trim_start_matches('\u{feff}'));
        let starts_block = index == 0 || is_blank(index - 1);
        let is_number = bare.bytes().all(|byte| byte.is_ascii_digit());
        if bare.is_empty() {
            is_other_block = false;
        } else if has_arrow(index) {
            is_other_block = false;
            let (span, lines) = (timing(bare).at_line(line)?, Vec::new());
            cues.push(Cue { line, span, lines });
        } else if is_vtt && starts_block && OTHER_BLOCKS.contains(&first_field(bare).0) {
            is_other_block = true;
        } else if is_other_block || has_arrow(index + 1) && (is_number || is_vtt && starts_block) {
            // A remark, a style or a cue's identifier.
        } else if is_number && starts_block && is_blank(index + 1) && has_arrow(index + 2) {
            // A cue's number in a file that has a blank line after every line.
        } else {
            // Text that is parted from its times by blank lines is still the cue's, but not more.
            match cues.last_mut() {
                Some(cue) if !starts_block || cue.lines.is_empty() && !is_number => {
                    cue.lines.push(text);
                }
                _ => {
                    let cause = format!("{} belongs to no cue", quote(bare));
                    let remedy = "put it directly below a line of `start --> end`, or delete it";
                    return Err(Error::new(cause, remedy).at_line(line));
                }
            }
        }
    }
    Ok(cues)
}

/// Whether a line is meant as a cue's times, even if they are damaged.
fn is_timing(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(|c: char| c.is_ascii_digit()) && line.contains(':') && line.contains("->")
}

/// `start --> end`, and then only settings such as `align:left` or `X1:40`.
fn timing(line: &str) -> Result<Span> {
    let span = line.split_once(ARROW).and_then(|(start, rest)| {
        let (end, settings) = first_field(rest.trim_start());
        let (start, end) = (clock_time(start.trim())?, clock_time(end)?);
        let mut settings = settings.split_whitespace();
        settings
            .all(|setting| setting.contains(':'))
            .then_some(Span { start, end })
    });
    span.ok_or_else(|| {
        let cause = format!("{} is not a cue's times", quote(line));
        Error::new(cause, "write them as `00:00:01,000 --> 00:00:03,500`")
    })
}
