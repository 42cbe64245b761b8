//! Prose as a format that must fit. Text in which a structure recurs that no reader accounts for is
//! refused, since it may hold several speakers, or names and times that nobody said.

use rustc_hash::FxHashSet;

use super::fit::first_field;
use super::labels::is_marker;
use super::margin::{
    is_stamp, is_time, numbered_lines, split_field, split_number, starts_with_gap, without_times,
};
use super::phrases::Phrase;
use super::recurring;
use super::remarks::{without_square_brackets, without_time_stamps};
use crate::error::quote;
use crate::input::filled_lines;
use crate::{Argument, Error, Result};

/// A filled line of a file or of a cue.
#[derive(Debug, Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    /// Whether it is the first line of a paragraph or cue.
    pub follows_gap: bool,
}

impl<'a> Line<'a> {
    pub fn of_text(text: &'a str) -> Vec<Self> {
        let mut last = None;
        let line = |(number, text)| Self {
            number,
            text,
            follows_gap: last.replace(number) != Some(number - 1),
        };
        filled_lines(text).map(line).collect()
    }

    pub fn of_phrases(phrases: &'a [Phrase]) -> Vec<Self> {
        let lines = |phrase: &'a Phrase| {
            filled_lines(&phrase.text).map(|(within, text)| Self {
                number: phrase.line,
                text,
                follows_gap: within == 1,
            })
        };
        phrases.iter().flat_map(lines).collect()
    }
}

/// A structure that a line shows.
struct Sign {
    is_shown: fn(&str) -> bool,
    /// How many lines must show it, and one in how many of all lines.
    fewest: usize,
    one_in: usize,
    cause: &'static str,
    remedy: &'static str,
}

const NAME_TURNS: &str = "start each turn with `NAME:`";
const UNNAMED_TURN: &str = "the speaker changes here, but the file does not say who speaks";

const TURN_MARKS: [Sign; 2] = [
    Sign {
        is_shown: has_turn_mark,
        fewest: 1,
        one_in: usize::MAX,
        cause: UNNAMED_TURN,
        remedy: NAME_TURNS,
    },
    Sign {
        is_shown: starts_with_dash,
        fewest: 2,
        one_in: 10,
        cause: UNNAMED_TURN,
        remedy: "start each turn with `NAME:` in place of its dash",
    },
];

const NOTATIONS: [Sign; 4] = [
    Sign {
        is_shown: is_tier,
        fewest: 1,
        one_in: 20,
        cause: "the line is a tier, as in CHAT or Toolbox",
        remedy: "export the words alone, with `NAME:` before each turn",
    },
    Sign {
        is_shown: has_jefferson_marks,
        fewest: 1,
        one_in: 10,
        cause: "the line has a conversation analyst's marks, such as `(0.5)` or `so::`",
        remedy: "remove the marks and the brackets round overlapping speech",
    },
    Sign {
        is_shown: has_times,
        fewest: 2,
        one_in: 30,
        cause: "the line holds times in an unknown layout",
        remedy: "put each time in square brackets after its speaker's `NAME:`, or export SRT",
    },
    Sign {
        is_shown: has_number_column,
        fewest: 2,
        one_in: 10,
        cause: LINE_NUMBERS,
        remedy: REMOVE_NUMBERS,
    },
];
const LINE_NUMBERS: &str = "the lines are numbered";
const REMOVE_NUMBERS: &str = "remove the numbers and start each turn with `NAME:`";

/// Refuses a change of speaker that names nobody.
pub(super) fn refuse_turn_marks(lines: &[Line<'_>]) -> Result<()> {
    refuse_signs(lines, &TURN_MARKS, usize::MAX)
}

/// Refuses structure in the speech of a file whose names have been taken out.
pub(super) fn fit_named(lines: &[Line<'_>]) -> Result<()> {
    refuse_turn_marks(lines)?;
    refuse_signs(lines, &NOTATIONS, usize::MAX)?;
    recurring::set_off_name(lines, usize::MAX).map_or(Ok(()), |name| Err(unread_name(name)))
}

/// Refuses text that names no speakers and is not prose either. Stating `format` overrides that.
pub(super) fn fit(lines: &[Line<'_>], format: &str) -> Result<()> {
    refuse_structure(lines).map_err(|error| {
        let remedy = error.remedy();
        let remedy = format!("{remedy}, or state {format} if all of it is one person's speech");
        let with_cure = Error::new(error.cause(), remedy).cured_by(Argument::Format);
        with_cure.at_line(error.line().unwrap_or(1))
    })
}

fn refuse_structure(lines: &[Line<'_>]) -> Result<()> {
    /// A technical document has lists, tables and examples, so a structure must fill much of it.
    const ONE_IN_OF_DOCUMENTS: usize = 3;
    if are_keyed(lines) {
        return Ok(());
    }
    let is_document = is_document(lines);
    let one_in = if is_document {
        ONE_IN_OF_DOCUMENTS
    } else {
        usize::MAX
    };
    if !is_document {
        refuse_turn_marks(lines)?;
    }
    // Phones, or their numbers, recur anywhere and may be written with any sign.
    if are_phones(lines) {
        return Ok(());
    }
    refuse_signs(lines, &NOTATIONS, one_in)?;
    let numbered = numbered_lines(lines.iter().map(|line| line.text));
    if let Some(&first) = numbered.first()
        && !is_document
        && numbered.len() * ONE_IN_OF_DOCUMENTS >= lines.len()
    {
        return Err(Error::new(LINE_NUMBERS, REMOVE_NUMBERS).at_line(lines[first].number));
    }
    let name = recurring::set_off_name(lines, one_in)
        .or_else(|| recurring::name_in_column(lines))
        .or_else(|| (!is_document).then(|| recurring::inner_name(lines))?);
    name.map_or(Ok(()), |name| Err(unread_name(name)))
}

/// Refuses the first sign that enough lines show, which is at least one line in `one_in`.
fn refuse_signs(lines: &[Line<'_>], signs: &[Sign], one_in: usize) -> Result<()> {
    for sign in signs {
        let mut showing = lines.iter().filter(|line| (sign.is_shown)(line.text));
        let needed = sign
            .fewest
            .max(lines.len().div_ceil(sign.one_in.min(one_in)));
        if let Some(first) = showing.next()
            && showing.count() + 1 >= needed
        {
            return Err(Error::new(sign.cause, sign.remedy).at_line(first.number));
        }
    }
    Ok(())
}

fn unread_name(name: Line<'_>) -> Error {
    let cause = format!(
        "{} could be a speaker's name, in a layout that is not read",
        quote(name.text)
    );
    Error::new(cause, "start each turn with `NAME:` on a new line").at_line(name.number)
}

/// The error for a change of speaker that names nobody.
pub(super) fn unnamed_turn() -> Error {
    Error::new(UNNAMED_TURN, NAME_TURNS)
}

/// Whether the text is Markdown with headings and code.
pub(super) fn is_document(lines: &[Line<'_>]) -> bool {
    let is_heading =
        |text: &str| text.starts_with('#') && text.trim_start_matches('#').starts_with(' ');
    lines.iter().any(|line| is_heading(line.text))
        && lines.iter().any(|line| line.text.matches('`').count() > 1)
}

/// Whether every label is as short as a phone, or is a recogniser's marker.
pub(super) fn are_phones(lines: &[Line<'_>]) -> bool {
    const LONGEST_PHONE: usize = 3;
    let mut labels = lines.iter().flat_map(|line| line.text.split_whitespace());
    labels.all(|label| label.chars().count() <= LONGEST_PHONE || is_marker(label))
}

/// Whether each line starts with a key of its own, as in Kaldi's `text`.
fn are_keyed(lines: &[Line<'_>]) -> bool {
    const SHORTEST_KEY: usize = 4;
    let mut keys = FxHashSet::default();
    lines.iter().all(|line| {
        let key = first_field(line.text).0;
        key.contains(|c: char| c.is_ascii_digit())
            && key
                .chars()
                .all(|c| c.is_alphanumeric() || "_-.".contains(c))
            && key.len() >= SHORTEST_KEY
            && split_number(line.text).is_none()
            && keys.insert(key)
    })
}

/// Whether a line has the `>>` of captions, a diariser's mark, or two turns with dashes.
fn has_turn_mark(line: &str) -> bool {
    let has_second_dash = || [". -", "? -", "! -"].iter().any(|end| line.contains(end));
    line.starts_with(">>")
        || line.starts_with("&gt;&gt;")
        || line.as_bytes().contains(&b'>') && line.contains(" >> ")
        || line.as_bytes().contains(&b'[') && line.contains("[SPEAKER_TURN]")
        || starts_with_dash(line) && has_second_dash()
}

pub(super) fn starts_with_dash(line: &str) -> bool {
    let is_text = |rest: &str| {
        !rest.starts_with(|c: char| c == '-' || c.is_ascii_digit() || c.is_lowercase())
            && rest.contains(char::is_alphanumeric)
    };
    line.strip_prefix(['-', '–', '—', '―', '‐', '•', '»', '>'])
        .is_some_and(is_text)
}

/// Whether a line starts as `*PAR:`, `%mor:` or `\tx` do, or has CHAT's mark for times.
fn is_tier(line: &str) -> bool {
    let is_code = |code: &str| code.len() > 1 && code.chars().all(|c| c.is_ascii_alphanumeric());
    let code = |rest| first_field(rest).0;
    let is_chat = |rest| code(rest).strip_suffix(':').is_some_and(is_code);
    line.strip_prefix(['*', '%', '@']).is_some_and(is_chat)
        || line.strip_prefix('\\').map(code).is_some_and(is_code)
        || line.ends_with('\u{15}')
}

/// Whether a line has a timed pause, a lengthened sound, or overlapping speech beside other marks.
fn has_jefferson_marks(line: &str) -> bool {
    if memchr::memchr3(b'(', b':', b'[', line.as_bytes()).is_none() {
        return false;
    }
    let is_pause = |word: &str| {
        matches!(
            word.as_bytes(),
            [b'(', b'0'..=b'9', b'.', b'0'..=b'9', b')']
        )
    };
    let is_lengthened = |word: &str| {
        let parts = word.split_once("::");
        !word.contains('`')
            && parts.is_some_and(|(before, _)| before.ends_with(char::is_alphabetic))
    };
    let has_overlap =
        line.contains('[') && (line.contains("(.)") || line.contains(['=', '°', '↑', '↓']));
    has_overlap || (line.split_whitespace()).any(|word| is_pause(word) || is_lengthened(word))
}

/// Whether a line has a time that is not dropped as a remark, and does not read as part of a
/// sentence.
fn has_times(line: &str) -> bool {
    if memchr::memchr2(b':', b';', line.as_bytes()).is_none() {
        return false;
    }
    let spoken = without_square_brackets(line);
    let spoken = without_time_stamps(&spoken);
    let words: Vec<_> = spoken.split_whitespace().collect();
    let is_apart = match words[..] {
        [.., before, last] if is_time(last) => !before.ends_with(char::is_lowercase),
        _ => false,
    };
    let cells = line.split([',', '|', '"', '\t']).skip(1);
    is_apart
        || without_times(line).is_empty()
        || words.iter().any(|word| is_stamp(word))
        || cells.into_iter().any(is_stamp)
}

fn has_number_column(line: &str) -> bool {
    split_number(line)
        .is_some_and(|(_, rest)| !rest.is_empty() && starts_with_gap(split_field(line).1))
}
