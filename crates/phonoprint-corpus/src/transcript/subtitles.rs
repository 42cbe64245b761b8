//! SubRip (SRT) and WebVTT subtitles. A cue is an utterance, or one for each voice in it.

use super::captions::{self, Cue};
use super::fit::{Fit, SAMPLE_LINES, clock_time, first_field, openings};
use super::labels::Labeller;
use super::markup::{Voiced, voices};
use super::names::{Look, NAME_BYTES, split_opening};
use super::pieces::read_segments;
use super::signs::unnamed_turn;
use super::stretch::Phrase;
use super::token::Utterance;
use crate::error::{Place, quote};
use crate::input::filled_lines;
use crate::{Error, Result, Span};

const ARROW: &str = "-->";
const SIGNATURE: &str = "WEBVTT";
/// The first words of WebVTT's blocks that are no cues.
const OTHER_BLOCKS: [&str; 4] = [SIGNATURE, "NOTE", "STYLE", "REGION"];

pub(super) fn recognise_vtt(text: &str) -> Fit {
    Fit::when(openings(text).any(|text| text.starts_with(SIGNATURE)))
}

pub(super) fn recognise_srt(text: &str) -> Fit {
    let mut lines = filled_lines(text).take(SAMPLE_LINES);
    Fit::when(lines.any(|(_, line)| timing(line).is_ok()))
}

pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let cues = cues(text)?;
    let mut shown: Vec<_> = cues.iter().map(Cue::parts).collect();
    captions::take_names_from_first_lines(&mut shown);
    captions::refuse_names_as_identifiers(&cues, &shown)?;
    captions::refuse_colours(&cues, &shown)?;
    captions::refuse_growing_cues(&cues, &shown)?;
    captions::drop_repeated_lines(text, &cues, &mut shown);
    let mut phrases = Vec::new();
    for (cue, parts) in cues.iter().zip(shown) {
        phrases.extend(cue.phrases(parts).at_line(cue.line)?);
    }
    read_segments(phrases, labeller)
}

impl Cue<'_> {
    /// The cue's lines. Webex puts the voice in the identifier, as in `1 "Ann Lee" (100)`.
    fn parts(&self) -> Vec<Voiced> {
        let mut parts = voices(&self.lines.join("\n"));
        if let Some((_, quoted)) = self.identifier.split_once('"')
            && let Some((name, _)) = quoted.rsplit_once('"')
            && name.len() <= NAME_BYTES
        {
            for part in &mut parts {
                part.voice.get_or_insert_with(|| name.to_owned());
            }
        }
        parts
    }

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
            let has_name = split_opening(&text).is_some_and(|own| own.look > Look::Heading);
            let bare = text.trim_start();
            let is_dialogue = !phrases.is_empty() && bare.starts_with(['-', '–']);
            if (is_dialogue || bare.starts_with(">>")) && voice.is_none() && !has_name {
                return Err(unnamed_turn());
            }
            let text = match bare.strip_prefix("- ") {
                Some(rest) if voice.is_some() => rest,
                _ => &text,
            };
            match phrases.last_mut() {
                Some(last) if last.speaker == voice && !has_name => last.text.extend(["\n", text]),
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
    let (mut is_other_block, mut identifier) = (false, "");
    for (index, &text) in lines.iter().enumerate() {
        let (line, bare) = (index + 1, text.trim().trim_start_matches('\u{feff}'));
        let starts_block = index == 0 || is_blank(index - 1);
        let is_number = bare.bytes().all(|byte| byte.is_ascii_digit());
        if bare.is_empty() {
            is_other_block = false;
        } else if has_arrow(index) {
            is_other_block = false;
            cues.push(Cue {
                line,
                span: timing(bare).at_line(line)?,
                identifier: std::mem::take(&mut identifier),
                lines: Vec::new(),
            });
        } else if is_vtt && starts_block && OTHER_BLOCKS.contains(&first_field(bare).0) {
            is_other_block = true;
        } else if is_other_block {
            // A remark or a style.
        } else if has_arrow(index + 1) && (is_number || is_vtt && starts_block) {
            identifier = bare;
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
