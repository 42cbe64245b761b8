//! One row of a table, and the values in its cells.

use std::ops::Range;

use super::write::unescape;
use crate::error::quote;
use crate::limits::MAX_CELLS;
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
}

impl Separator {
    pub const ALL: [Self; 5] = [
        Self::Byte(b'\t'),
        Self::Byte(b';'),
        Self::Byte(b','),
        Self::Byte(b'|'),
        Self::Spaces,
    ];

    pub fn occurs_in(self, line: &str) -> bool {
        match self {
            Self::Byte(byte) => line.as_bytes().contains(&byte),
            Self::Spaces => true,
        }
    }

    fn find(self, text: &str) -> usize {
        let found = match self {
            Self::Byte(byte) => memchr::memchr(byte, text.as_bytes()),
            Self::Spaces => memchr::memchr2(b' ', b'\t', text.as_bytes()),
        };
        found.unwrap_or(text.len())
    }

    fn skip_padding(self, text: &str) -> &str {
        let is_padding = |byte: &u8| *byte == b' ' || *byte == b'\t' && self == Self::Spaces;
        &text[text.bytes().take_while(is_padding).count()..]
    }
}

/// The cells of a row: unquoted, trimmed, and without the empty ones at its end.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cells {
    pub line: usize,
    /// Whether a cell starts with a quotation mark that turned out to be part of its text.
    pub has_stray_quote: bool,
    text: String,
    ranges: Vec<Range<usize>>,
}

impl Cells {
    /// Splits a line, reusing the buffers. False if the line ends inside a quoted cell.
    pub fn split(&mut self, number: usize, line: &str, separator: Separator) -> Result<bool> {
        self.line = number;
        self.has_stray_quote = false;
        self.text.clear();
        self.ranges.clear();
        let mut rest = separator.skip_padding(line);
        while !rest.is_empty() {
            let mut end = separator.find(rest);
            if let Some(inside) = rest.strip_prefix('"') {
                let Some(close) = closing_quote(inside) else {
                    return Ok(false);
                };
                let after = &inside[close + 1..];
                let gap = separator.find(after);
                if after[..gap].trim().is_empty() {
                    self.push(&inside[..close].replace("\"\"", "\""));
                    end = close + 2 + gap;
                } else {
                    self.has_stray_quote = true;
                    self.push(&rest[..end]);
                }
            } else {
                self.push(&rest[..end]);
            }
            if self.ranges.len() > MAX_CELLS {
                return Err(Error::over_limit(
                    "cells in a row",
                    MAX_CELLS,
                    "check that this is the right file",
                )
                .at_line(number));
            }
            rest = separator.skip_padding(rest.get(end + 1..).unwrap_or(""));
        }
        while self
            .ranges
            .pop_if(|range| range.start == range.end)
            .is_some()
        {}
        Ok(true)
    }

    fn push(&mut self, cell: &str) {
        let is_bare = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
        let start = self.text.len();
        if is_bare(cell.as_bytes().first()) && is_bare(cell.as_bytes().last()) {
            self.text.push_str(cell);
        } else {
            // Files joined with `cat` keep their byte-order marks.
            self.text
                .push_str(unescape(cell.trim_start_matches('\u{feff}').trim()));
        }
        self.ranges.push(start..self.text.len());
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    /// The cell in a column; empty beyond the row's end.
    pub fn get(&self, column: usize) -> &str {
        self.ranges
            .get(column)
            .map_or("", |range| &self.text[range.clone()])
    }

    /// The cell in a column, which must hold the row's `what`.
    pub fn required(&self, column: usize, what: &str) -> Result<&str> {
        match self.get(column) {
            "" => Err(Error::new(
                format!("the row has no {what} in column {}", column + 1),
                "complete the row or delete it",
            )
            .at_line(self.line)),
            cell => Ok(cell),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.ranges.iter().map(|range| &self.text[range.clone()])
    }

    pub fn wrong_width(&self, expected: usize) -> Error {
        Error::new(
            format!(
                "the row has {} cells where {expected} are expected",
                self.len()
            ),
            "give every row the same columns, and quote a cell that holds the separator",
        )
        .at_line(self.line)
    }
}

/// Where quoted text ends, given that `""` inside it stands for one quotation mark.
pub(crate) fn closing_quote(inside: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + inside[from..].find('"')?;
        if !inside[at + 1..].starts_with('"') {
            return Some(at);
        }
        from = at + 2;
    }
}

/// A header cell reduced for comparison: `Model ID` and `model_id` both give `modelid`.
pub(crate) fn column_name(cell: &str) -> String {
    cell.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// A number with a decimal point or comma. NaN and infinity are numbers here.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| {
        let respelt = text
            .contains([',', '−'])
            .then(|| text.replace(',', ".").replace('−', "-"));
        respelt?.parse().ok()
    })
}

/// A time in seconds, also as `m:ss.s` or `h:mm:ss.s`.
pub(crate) fn parse_seconds(text: &str) -> Result<f64> {
    // Leaves room for HTK's units of 100 ns, while sums of times stay finite.
    const LATEST: f64 = 1e18;
    let seconds = text.splitn(3, ':').try_fold(0.0, |total, part| {
        parse_number(part)
            .filter(|value| *value >= 0.0)
            .map(|value| total * 60.0 + value)
    });
    seconds.filter(|seconds| *seconds < LATEST).ok_or_else(|| {
        Error::new(
            format!("{} is not a time", quote(text)),
            "write seconds from the start, such as 12.5",
        )
    })
}
