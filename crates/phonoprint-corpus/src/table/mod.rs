//! Streams the rows of a table, whichever separator it was saved with.

mod cells;
mod separator;
mod write;

use std::collections::VecDeque;

use crate::input::{Input, Lines};
use crate::limits::MAX_LINE_BYTES;
use crate::number::parse_number;
use crate::{Error, Result};

pub(crate) use cells::{Cells, column_name};
pub(crate) use separator::Separator;
pub use write::escape_cell;
pub(crate) use write::{check_id, write_row};

/// How many rows are read ahead to work out the separator and the columns.
const SAMPLE_ROWS: usize = 1000;
const SAMPLE_BYTES: usize = 1 << 20;
/// How far down a header is looked for.
const TITLE_ROWS: usize = 30;

/// Whether a row of these column names is the header.
type HeaderTest = fn(&[String]) -> bool;

/// A line that was read ahead.
struct Line {
    number: usize,
    text: String,
}

pub(crate) struct Table<'a> {
    lines: Lines<'a>,
    ahead: VecDeque<Line>,
    separator: Separator,
    /// The header's cells as [`column_name`] gives them.
    pub header: Option<Vec<String>>,
    /// The header as written.
    pub header_row: Cells,
}

impl<'a> Table<'a> {
    /// Finds the separator and the header, if any. Rows above a header are a title.
    pub fn new(input: Input<'a>, is_header: HeaderTest) -> Result<Self> {
        Self::open(input, is_header, false)
    }

    /// As [`Self::new`]. With `comma_lists`, `a b,c` is two cells of which the second is a list.
    pub fn open(input: Input<'a>, is_header: HeaderTest, comma_lists: bool) -> Result<Self> {
        let mut lines = input.lines();
        let (mut ahead, mut bytes) = (VecDeque::new(), 0);
        while ahead.len() < SAMPLE_ROWS && bytes < SAMPLE_BYTES {
            let Some((number, line)) = lines.next_line()? else {
                break;
            };
            if !line.trim().is_empty() {
                bytes += line.len();
                let text = line.to_owned();
                ahead.push_back(Line { number, text });
            }
        }
        let mut table = Self {
            lines,
            ahead,
            separator: Separator::Spaces,
            header: None,
            header_row: Cells::default(),
        };
        if !table.find_header(is_header)? {
            let comments = table.ahead.iter().take_while(|line| is_comment(&line.text));
            table.ahead.drain(..comments.count());
            let sample: Vec<_> = table.ahead.iter().map(|line| line.text.as_str()).collect();
            table.separator = Separator::of_lines(&sample, comma_lists);
        }
        Ok(table)
    }

    fn find_header(&mut self, is_header: HeaderTest) -> Result<bool> {
        let mut row = Cells::default();
        let mut found: Option<(usize, Separator, Cells)> = None;
        for (index, Line { number, text }) in self.ahead.iter().take(TITLE_ROWS).enumerate() {
            let text = text
                .strip_prefix('#')
                .map_or(text.as_str(), |rest| rest.trim_start_matches(' '));
            // The header is split by the first separator that both occurs in it and makes sense of
            // it.
            let separator = Separator::ALL.into_iter().find(|&separator| {
                separator.occurs_in(text)
                    && row.split(*number, text, separator) == Ok(true)
                    && is_header(&row.iter().map(column_name).collect::<Vec<_>>())
            });
            let Some(separator) = separator else { continue };
            // A title such as "Speaker and side list" can pass for a header, so the real one may
            // follow.
            let is_sure = separator != Separator::Spaces;
            let is_same = |(_, _, first): &(_, _, Cells)| first.iter().eq(row.iter());
            let replaces_title = !found.as_ref().is_some_and(is_same) && !has_digit(text);
            if is_sure || found.is_none() || replaces_title {
                found = Some((index, separator, row.clone()));
            }
            if is_sure {
                break;
            }
        }
        let Some((index, separator, row)) = found else {
            return Ok(false);
        };
        self.separator = match separator {
            // Under a single heading, a name may hold spaces.
            Separator::Spaces if row.len() == 1 => Separator::Tab,
            other => other,
        };
        self.refuse_data_above(index)?;
        self.ahead.drain(..=index);
        self.set_header(row);
        Ok(true)
    }

    /// Sorting a table moves its header down, and the rows above it are then no title.
    fn refuse_data_above(&self, header: usize) -> Result<()> {
        let Some(data) = self.numeric_cells(header + 1) else {
            return Ok(());
        };
        for index in 0..header {
            if self.numeric_cells(index).as_ref() == Some(&data) {
                let (line, below) = (self.ahead[index].number, self.ahead[header].number);
                let cause = format!(
                    "this looks like a row of data, but the header is below it, on line {below}"
                );
                return Err(Error::new(cause, "move the header to the top").at_line(line));
            }
        }
        Ok(())
    }

    /// Which cells of a row that was read ahead are numbers; `None` if it cannot be data.
    fn numeric_cells(&self, index: usize) -> Option<Vec<bool>> {
        let Line { number, text } = self.ahead.get(index)?;
        let mut row = Cells::default();
        row.split(*number, text, self.separator).ok()?;
        let could_be_data = row.len() > 1 && self.has_empty_cells() || has_digit(text);
        let numeric = row.iter().map(|cell| parse_number(cell).is_some());
        (could_be_data && !is_comment(text)).then(|| numeric.collect())
    }

    fn set_header(&mut self, row: Cells) {
        self.header = Some(row.iter().map(column_name).collect());
        self.header_row = row;
    }

    /// Takes the next row as the header.
    pub fn promote_header(&mut self) -> Result<()> {
        let mut row = Cells::default();
        self.next_row(&mut row)?;
        self.set_header(row);
        Ok(())
    }

    /// The first rows, which [`Self::next_row`] will still give.
    pub fn sample(&self) -> Vec<Cells> {
        let split = |Line { number, text }: &Line| {
            let mut row = Cells::default();
            (row.split(*number, text, self.separator) == Ok(true) && row.len() > 0).then_some(row)
        };
        self.ahead.iter().filter_map(split).collect()
    }

    /// The column of the first of `names` that the header has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        find_column(self.header.as_deref()?, names)
    }

    /// Refuses a row that does not suit a table of `width` columns. Empty cells at its end may be
    /// left out.
    pub fn check_width(&self, row: &Cells, width: usize) -> Result<()> {
        if row.len() == width || row.len() < width && self.has_empty_cells() {
            return Ok(());
        }
        Err(row.wrong_width(width))
    }

    /// Whether a cell can be empty. With spaces as the separator, a short row has lost a cell.
    fn has_empty_cells(&self) -> bool {
        self.separator != Separator::Spaces
    }

    /// Fills `row` with the next row that is neither blank nor the header again; false at the end.
    pub fn next_row(&mut self, row: &mut Cells) -> Result<bool> {
        loop {
            let held = self.ahead.pop_front();
            let next = match &held {
                Some(line) => Some((line.number, line.text.as_str())),
                None => self.lines.next_line()?,
            };
            let Some((number, line)) = next else {
                return Ok(false);
            };
            if !row.split(number, line, self.separator)? {
                let start = line.to_owned();
                self.finish_quoted_row(row, start)?;
            }
            if row.len() > 0 && !row.iter().eq(self.header_row.iter()) {
                return Ok(true);
            }
        }
    }

    /// Joins lines until the quoted cell that `text` leaves open is closed.
    fn finish_quoted_row(&mut self, row: &mut Cells, mut text: String) -> Result<()> {
        const MAX_LINES: usize = 100;
        for _ in 0..MAX_LINES {
            text.push(' ');
            if let Some(line) = self.ahead.pop_front() {
                text.push_str(&line.text);
            } else if let Some((_, line)) = self.lines.next_line()? {
                text.push_str(line);
            } else {
                break;
            }
            if text.len() > MAX_LINE_BYTES {
                break;
            }
            if row.split(row.line, &text, self.separator)? {
                if row.has_stray_quote {
                    break;
                }
                return Ok(());
            }
        }
        let cause = "a quotation mark opens a cell that is never closed";
        Err(Error::new(cause, "close it or remove it").at_line(row.line))
    }
}

pub(crate) fn find_column(header: &[String], names: &[&str]) -> Option<usize> {
    names
        .iter()
        .find_map(|name| header.iter().position(|column| column == name))
}

pub(crate) fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// A remark, or the `sep=;` line that tells Excel the separator.
fn is_comment(line: &str) -> bool {
    line.starts_with("# ")
        || line.starts_with(";;") && line.contains(' ')
        || line.starts_with("sep=")
}
