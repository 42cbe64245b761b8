//! What stands beside speech without being said: line numbers, dates and time stamps.

use super::fit::is_unsigned;

/// What may enclose or follow a time stamp.
const AROUND_STAMPS: &[char] = &[
    '[', ']', '(', ')', '{', '}', '<', '>', '#', '*', ',', ':', '-', '–', '|', '@', '\u{200e}',
];

/// Whether a field is a clock time such as `0:12`, `[00:00:04:12]` or `#00:00:04-3#`.
pub(super) fn is_time(field: &str) -> bool {
    let bare = field.trim_matches(AROUND_STAMPS);
    let is_of_time = |c: char| c.is_ascii_digit() || ":;.,-–".contains(c);
    bare.starts_with(|c: char| c.is_ascii_digit())
        && bare.ends_with(|c: char| c.is_ascii_digit())
        && bare.chars().all(is_of_time)
        && bare.contains([':', ';'])
}

/// Whether a field is a time in a form that nobody says: in brackets, or with hours and seconds.
pub(super) fn is_stamp(field: &str) -> bool {
    let is_enclosed = !field.starts_with(|c: char| c.is_ascii_digit());
    is_time(field) && (is_enclosed || field.trim_end_matches(':').matches([':', ';']).count() > 1)
}

/// Whether a field is a date such as `04/05/2026`.
pub(super) fn is_date(field: &str) -> bool {
    let parts = field.trim_matches(AROUND_STAMPS).split(['/', '.', '-']);
    let is_part = |part: &str| part.len() <= 4 && part.parse::<u16>().is_ok();
    parts.clone().all(is_part) && parts.count() == 3
}

/// The first field of a line, which white space or a square bracket ends, and the rest untrimmed.
pub(super) fn split_field(line: &str) -> (&str, &str) {
    let end = line.find(|c: char| c.is_whitespace() || c == ']');
    let end = end.map_or(line.len(), |at| {
        at + usize::from(line[at..].starts_with(']'))
    });
    line.split_at(end)
}

/// Whether a text starts with a gap that parts columns, or is empty.
pub(super) fn starts_with_gap(text: &str) -> bool {
    text.is_empty() || text.starts_with(['\t', '\n']) || text.starts_with("  ")
}

/// A line without the date and times that it starts with.
pub(super) fn without_times(line: &str) -> &str {
    const LINKS: [&str; 8] = ["", "am", "pm", "a.m.", "p.m.", "→", "·", "•"];
    if !line.starts_with(|c: char| c.is_ascii_digit() || AROUND_STAMPS.contains(&c)) {
        return line;
    }
    let (first, after) = split_field(line);
    let mut rest = if is_date(first) {
        after.trim_start()
    } else {
        line
    };
    if !is_time(split_field(rest).0) {
        return line;
    }
    loop {
        let (field, after) = split_field(rest);
        let bare = field.trim_matches(AROUND_STAMPS);
        let is_link = LINKS.iter().any(|link| link.eq_ignore_ascii_case(bare));
        if field.is_empty() || !is_time(field) && !is_link {
            return rest;
        }
        rest = after.trim_start();
    }
}

/// Speech without the stamps, and the columns of times or numbers, that it starts with.
pub(super) fn without_columns(speech: &str) -> &str {
    let mut rest = speech.trim();
    loop {
        let (field, after) = split_field(rest);
        let is_column = is_time(field) && starts_with_gap(after)
            || is_unsigned(field) && after.starts_with('\t');
        if !is_column && !is_stamp(field) {
            return rest;
        }
        rest = after.trim_start();
    }
}

/// The number that a line starts with, as in `12`, `12.` or `12)`, and the rest.
pub(super) fn split_number(line: &str) -> Option<(u32, &str)> {
    const MOST_DIGITS: usize = 5;
    if !line.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (field, rest) = split_field(line);
    let digits = field.trim_end_matches(['.', ')']);
    let number = digits
        .parse()
        .ok()
        .filter(|_| digits.len() <= MOST_DIGITS)?;
    Some((number, rest.trim_start()))
}

/// The positions of the lines whose numbers count up. Fewer than three in a row are chance.
pub(super) fn numbered_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<usize> {
    const SHORTEST_RUN: usize = 3;
    let number = |(index, line)| Some((index, split_number(line)?.0));
    let numbers: Vec<_> = lines.enumerate().filter_map(number).collect();
    let runs = || numbers.chunk_by(|(_, one), (_, next)| one + 1 == *next);
    if runs().all(|run| run.len() < SHORTEST_RUN) {
        return Vec::new();
    }
    // A page's last run may be short.
    let counted = runs().filter(|run| run.len() > 1 || run[0].1 == 1);
    counted.flatten().map(|(index, _)| *index).collect()
}
