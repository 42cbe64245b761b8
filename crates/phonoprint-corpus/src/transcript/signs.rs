//! Structure that a line shows by itself: turn marks, tiers, an analyst's notation, times and
//! numbers.

use super::fit::first_field;
use super::margin::{is_stamp, is_time, split_field, split_number, starts_with_gap, without_times};
use super::remarks::{without_square_brackets, without_time_stamps};
use super::stretch::Line;
use crate::{Error, Result};

/// A structure that a line shows.
pub(super) struct Sign {
    is_shown: fn(&str) -> bool,
    /// How many lines must show it, and one in how many of all lines.
    fewest: usize,
    one_in: usize,
    cause: &'static str,
    remedy: &'static str,
}

const NAME_TURNS: &str = "start each turn with `NAME:`";
const UNNAMED_TURN: &str = "the speaker changes here, but the file does not say who speaks";

pub(super) const TURN_MARKS: [Sign; 2] = [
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

pub(super) const NOTATIONS: [Sign; 4] = [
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
pub(super) const DIALOGUE: Sign = Sign {
    is_shown: |line| {
        line.starts_with(['"', '“', '„', '«', '「']) && line.contains(['.', '?', '。'])
    },
    fewest: 3,
    one_in: 2,
    cause: "most lines are quotations, as in a dialogue",
    remedy: NAME_TURNS,
};
pub(super) const LINE_NUMBERS: &str = "the lines are numbered";
pub(super) const REMOVE_NUMBERS: &str = "remove the numbers and start each turn with `NAME:`";

/// Refuses the first sign that enough lines show, which is at least one line in `one_in`.
pub(super) fn refuse_signs(lines: &[Line<'_>], signs: &[Sign], one_in: usize) -> Result<()> {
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

/// The error for a change of speaker that names nobody.
pub(super) fn unnamed_turn() -> Error {
    Error::new(UNNAMED_TURN, NAME_TURNS)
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
    let is_aligned = line.contains(" ]") && !line.contains("[ ");
    let has_overlap = line.contains('[')
        && (is_aligned || line.contains("(.)") || line.contains(['=', '°', '↑', '↓']));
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
    // Text that is copied from a player runs its fields together, as in `3 seconds0:03`.
    let ends_in_time = |word: &str| {
        word.starts_with(char::is_alphabetic)
            && is_time(word.trim_start_matches(char::is_alphabetic))
    };
    is_apart
        || without_times(line).is_empty()
        || words
            .iter()
            .any(|word| is_stamp(word) || ends_in_time(word))
        || cells.into_iter().any(is_stamp)
}

fn has_number_column(line: &str) -> bool {
    split_number(line)
        .is_some_and(|(_, rest)| !rest.is_empty() && starts_with_gap(split_field(line).1))
}
