//! Names and numbers as they are shown.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Stands in for a figure that does not exist.
pub(crate) const ABSENT: &str = "-";

/// Spells out as `\n` or `\u{1b}` each character that could move a terminal's cursor, reverse the
/// text after it or make XML invalid.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
        {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// [`printable`] text of at most `columns`. The middle goes, as similar names differ at an end.
pub(crate) fn shortened(text: &str, columns: usize) -> String {
    fn fitting(chars: impl Iterator<Item = char>, room: usize) -> Vec<char> {
        let mut used = 0;
        let fits = |c: &char| {
            used += c.width().unwrap_or(0);
            used <= room
        };
        chars.take_while(fits).collect()
    }
    let text = printable(text);
    if text.width() <= columns {
        return text;
    }
    let head = fitting(text.chars(), (columns - 1) / 2);
    let tail = fitting(text.chars().rev(), columns / 2);
    head.iter().chain(&['…']).chain(tail.iter().rev()).collect()
}

/// [`printable`] text in up to `most` lines of `columns`, broken after its commas.
pub(crate) fn wrapped(text: &str, columns: usize, most: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    for part in text.split_inclusive(", ") {
        let last = &lines[lines.len() - 1];
        if !last.is_empty()
            && last.width() + part.trim_end().width() > columns
            && lines.len() < most
        {
            lines.push(String::new());
        }
        let last = lines.len() - 1;
        lines[last] += part;
    }
    lines
        .iter()
        .map(|line| shortened(line.trim_end(), columns))
        .collect()
}

/// One [`printable`] line of terminal output.
pub(crate) fn paragraph(text: &str) -> String {
    printable(text) + "\n"
}

/// A fraction in percent, without the sign.
pub(crate) fn percent(rate: f64) -> String {
    format!("{:.2}", 100.0 * rate)
}

/// Fixed-point, or scientific where that would be too long.
pub(crate) fn fixed(value: f64, decimals: usize) -> String {
    if value.abs() < 1e5 {
        format!("{value:.decimals$}")
    } else {
        format!("{value:.2e}")
    }
}

/// About three significant digits.
pub(crate) fn significant(value: f64) -> String {
    let size = value.abs();
    if size == 0.0 {
        "0".to_owned()
    } else if (1e-4..1e7).contains(&size) {
        format!("{value:.*}", (2.0 - size.log10().floor()) as usize)
    } else {
        format!("{value:.2e}")
    }
}

/// A part of a sum with its sign, and with decimals enough for three digits of the `largest` part.
pub(crate) fn signed(value: f64, largest: f64) -> String {
    let decimals = if largest > 0.0 {
        2.0 - largest.log10().floor()
    } else {
        0.0
    };
    format!("{:+.*}", decimals.clamp(4.0, 12.0) as usize, value + 0.0)
}

/// "1 side", "4 sides".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first of each value, in order.
pub(crate) fn distinct<T: Clone + Ord>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::BTreeSet::new();
    let is_new = |value: &T| seen.insert(value.clone());
    values.into_iter().filter(is_new).collect()
}
