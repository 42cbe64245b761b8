//! One row of a table, and the values in its cells.

use std::ops::Range;

use super::separator::{Quoted, Separator};
use super::write::unescape;
use crate::error::{Place, WRONG_FILE, check_limit};
use crate::limits::MAX_CELLS;
use crate::{Error, Result};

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
            match separator.unquote(rest) {
                Quoted::No => self.push(&rest[..end]),
                Quoted::Whole { text, length } => {
                    self.push(&text);
                    end = length;
                }
                Quoted::Partly => {
                    self.has_stray_quote = true;
                    self.push(&rest[..end]);
                }
                Quoted::Unclosed => return Ok(false),
            }
            check_limit(self.len(), MAX_CELLS, "cells in a row", WRONG_FILE).at_line(number)?;
            rest = separator.skip_padding(rest.get(end + 1..).unwrap_or(""));
        }
        while self.ranges.last().is_some_and(Range::is_empty) {
            self.ranges.pop();
        }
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
        let range = self.ranges.get(column);
        range.map_or("", |range| &self.text[range.clone()])
    }

    /// The cell in a column, which must hold the row's `what`.
    pub fn required(&self, column: usize, what: &str) -> Result<&str> {
        let cell = self.get(column);
        if cell.is_empty() {
            let cause = format!("the row has no {what} in column {}", column + 1);
            return Err(Error::new(cause, "complete the row or delete it").at_line(self.line));
        }
        Ok(cell)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.ranges.iter().map(|range| &self.text[range.clone()])
    }

    pub fn wrong_width(&self, expected: usize) -> Error {
        let found = self.len();
        let cause = format!("the row has {found} cells where {expected} are expected");
        let remedy = "give every row the same columns, and quote a cell that holds the separator";
        Error::new(cause, remedy).at_line(self.line)
    }
}

/// A header cell reduced for comparison: `Model ID` and `model_id` both give `modelid`.
pub(crate) fn column_name(cell: &str) -> String {
    let letters = cell.chars().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}
