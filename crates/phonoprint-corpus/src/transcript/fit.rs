//! How well a text fits a format, and the tests that several formats share.

use crate::number::{parse_number, parse_seconds};

/// How many lines are looked at to choose a reader. The reader then checks every line.
pub(super) const SAMPLE_LINES: usize = 40;

/// Whether a text is in some format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    No,
    /// It could as well be prose, so the user must say.
    Perhaps,
    Yes,
}

impl Fit {
    pub fn when(is_sure: bool) -> Self {
        if is_sure { Self::Yes } else { Self::No }
    }

    /// Half of the first lines are enough, so that a damaged line is reported by the right reader.
    pub fn of_lines<'a>(
        lines: impl Iterator<Item = (usize, &'a str)>,
        test: impl Fn(&str) -> bool,
    ) -> Self {
        const TOO_MANY_FOR_CHANCE: usize = 3;
        let (mut seen, mut passed) = (0, 0);
        for (_, line) in lines.take(SAMPLE_LINES) {
            seen += 1;
            passed += usize::from(test(line));
        }
        match passed {
            1.. if passed * 2 >= seen => Self::Yes,
            TOO_MANY_FOR_CHANCE.. => Self::Perhaps,
            _ => Self::No,
        }
    }
}

/// The text from each of its first few lines on. A stray line above a format's opening must not
/// make the file pass for plain text.
pub(super) fn openings<'a>(text: &'a str) -> impl Iterator<Item = &'a str> {
    const OPENING_LINES: usize = 4;
    let after_line = |rest: &&'a str| Some(rest.split_once('\n')?.1.trim_start());
    std::iter::successors(Some(text.trim_start()), after_line).take(OPENING_LINES)
}

/// A number without a sign. The `1,` of a list in prose is not one.
pub(super) fn is_unsigned(field: &str) -> bool {
    field.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && field.ends_with(|c: char| c.is_ascii_digit())
        && parse_number(field).is_some()
}

/// A number such as `0.5` or `0,5`.
pub(super) fn is_fraction(field: &str) -> bool {
    field.contains(['.', ',']) && is_unsigned(field)
}

/// The seconds of `m:ss` or `h:mm:ss`, with or without a fraction.
pub(super) fn clock_time(field: &str) -> Option<f64> {
    let is_clock = field.contains(':') && field.split(':').all(is_unsigned);
    is_clock.then(|| parse_seconds(field).ok())?
}

/// Whether a field could name a channel, as `A`, `1` and `ch0` could and a word could not.
pub(super) fn is_channel(field: &str) -> bool {
    field.len() == 1 || field.contains(|c: char| c.is_ascii_digit())
}

/// The first field of a line, and the rest without the white space before it.
pub(super) fn first_field(line: &str) -> (&str, &str) {
    let (field, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (field, rest.trim_start())
}
