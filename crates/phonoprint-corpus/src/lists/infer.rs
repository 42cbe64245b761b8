//! Which column of a list holds what, going by the content of its first rows.

use super::columns::{IdColumns, Layout, Wanted, chosen_column, only_score, parse_label};
use crate::error::Place;
use crate::number::parse_number;
use crate::table::{Cells, Table, column_name, has_digit};
use crate::{Error, Result};

/// The layout that the header states or, failing that, the content shows.
pub(super) fn layout(table: &mut Table<'_>, wanted: Wanted<'_>) -> Result<Layout> {
    let mut rows = table.sample();
    if table.header.is_none() && starts_with_unknown_header(&rows, wanted) {
        table.promote_header()?;
        rows.remove(0);
    }
    if rows.is_empty() {
        return Err(no_trials());
    }
    if let Some(layout) = Layout::from_header(table, wanted)? {
        return Ok(layout);
    }
    let line = rows[0].line;
    Sample::new(table, rows).layout(wanted).at_line(line)
}

/// Whether the first row has plain words where the next has a score or a label.
///
/// A trial must never be lost this way, so nothing in the row may resemble an id or a missing
/// value.
fn starts_with_unknown_header(rows: &[Cells], wanted: Wanted<'_>) -> bool {
    let [first, second, ..] = rows else {
        return false;
    };
    let is_value = |cell: &str| parse_number(cell).is_some() || parse_label(cell).is_some();
    let is_name = |(column, cell): (usize, &str)| {
        !is_value(cell)
            && !["na", "none", "null"].contains(&column_name(cell).as_str())
            && !has_digit(cell.strip_suffix(['1', '2']).unwrap_or(cell))
            && rows[1..].iter().all(|row| row.get(column) != cell)
    };
    let has_values = if wanted.score {
        second.iter().any(is_value)
    } else {
        second.len() > 2 && second.iter().any(|cell| parse_label(cell).is_some())
    };
    has_values && first.len() == second.len() && first.iter().enumerate().all(is_name)
}

struct Sample<'a, 'b> {
    table: &'a Table<'b>,
    rows: Vec<Cells>,
    width: usize,
    /// The columns that have content and no role yet.
    free: Vec<usize>,
}

impl<'a, 'b> Sample<'a, 'b> {
    fn new(table: &'a Table<'b>, mut rows: Vec<Cells>) -> Self {
        let mut widths: Vec<_> = rows.iter().map(Cells::len).collect();
        widths.sort_unstable();
        let usual = widths[widths.len() / 2];
        rows.retain(|row| row.len() == usual);
        let free = (0..usual)
            .filter(|&column| rows.iter().any(|row| !row.get(column).is_empty()))
            .collect();
        Self {
            table,
            rows,
            width: table.header.as_ref().map_or(usual, Vec::len),
            free,
        }
    }

    fn layout(mut self, wanted: Wanted<'_>) -> Result<Layout> {
        if wanted.score
            && let Some(layout) = self.nist_submission()
        {
            return Ok(layout);
        }
        let mut score = match wanted.score_column {
            Some(choice) => Some(chosen_column(self.table, self.width, choice)?),
            None => None,
        };
        let filled = self.free.len();
        self.take(score);
        // In `1 17 0.5` the 1 is a model, so 0 and 1 are labels only beside no id or two.
        let values = 1 + usize::from(wanted.score);
        let ids = filled.saturating_sub(values);
        let label = self.label_column(ids >= 2 || ids == 0 && wanted.score, values)?;
        self.take(label);
        if wanted.score && score.is_none() {
            score = Some(self.score_column()?);
        }
        self.take(score);
        Ok(Layout {
            width: self.width,
            ids: self.id_columns(wanted)?,
            score,
            label,
        })
    }

    /// NIST's 2004 to 2010 results, which end in `sex model segment channel decision score`.
    fn nist_submission(&self) -> Option<Layout> {
        let sex = self.width.checked_sub(6).filter(|_| self.width >= 8)?;
        (self.only(sex, &["m", "f"]) && self.only(sex + 4, &["t", "f"])).then_some(Layout {
            width: self.width,
            ids: Some(IdColumns::new(sex + 1, sex + 2, Some(sex + 3))),
            score: Some(sex + 5),
            label: None,
        })
    }

    /// A column of label words or, with `numbers_too`, of 0 and 1 that is first or among the last.
    fn label_column(&self, numbers_too: bool, last_columns: usize) -> Result<Option<usize>> {
        let is_label = |cell: &str| parse_label(cell).is_some();
        let mut found = self.mostly(|cell| is_label(cell) && parse_number(cell).is_none());
        if found.is_empty() && numbers_too {
            // A 0 or 1 among the ids is an id.
            let last = &self.free[self.free.len().saturating_sub(last_columns)..];
            found = self.mostly(is_label);
            found.retain(|column| self.free.first() == Some(column) || last.contains(column));
        }
        let all_labels = |&column: &usize| self.cells(column).all(is_label);
        let has = |column, class| {
            self.cells(column)
                .any(|cell| parse_label(cell) == Some(class))
        };
        let both_classes = |&column: &usize| has(column, true) && has(column, false);
        for test in [&all_labels as &dyn Fn(&usize) -> bool, &both_classes] {
            if found.len() > 1 && found.iter().any(test) {
                found.retain(test);
            }
        }
        if found.len() > 1 {
            return Err(unclear("which column is the label"));
        }
        Ok(found.first().copied())
    }

    fn score_column(&self) -> Result<usize> {
        let numeric = self.mostly(|cell| parse_number(cell).is_some());
        let is_fraction = |cell: &str| {
            parse_number(cell).is_some() && !cell.bytes().all(|byte| byte.is_ascii_digit())
        };
        let mut fractional = numeric.clone();
        fractional.retain(|&column| self.cells(column).any(is_fraction));
        let column = only_score(self.table, &fractional)?.or(numeric.last().copied());
        let remedy = "write `model side score` on each line";
        column.ok_or_else(|| Error::new("no column holds scores", remedy))
    }

    fn id_columns(&mut self, wanted: Wanted<'_>) -> Result<Option<IdColumns>> {
        if let Some(named) = IdColumns::from_header(self.table) {
            return Ok(Some(named));
        }
        let is_fraction = |cell: &str| cell.contains(['.', ',']) && parse_number(cell).is_some();
        if self.free.len() > 2 || wanted.score_column.is_some() {
            let other_scores = self.mostly(is_fraction);
            self.free
                .retain(|column| other_scores.binary_search(column).is_err());
        }
        // NIST's 2010 key ends in a `Y` or `N` for each condition.
        while self.free.len() > 2 && self.only(self.free[self.free.len() - 1], &["y", "n"]) {
            self.free.pop();
        }
        if self.free.len() > 2 && self.only(self.free[1], &["m", "f", "male", "female"]) {
            self.free.remove(1);
        }
        match self.free[..] {
            [] | [_] => Ok(None),
            [model, name] => Ok(Some(IdColumns::new(model, name, None))),
            [model, name, channel] if self.only(channel, &["a", "b"]) => {
                Ok(Some(IdColumns::new(model, name, Some(channel))))
            }
            _ => Err(unclear("which columns are the model and the side")),
        }
    }

    fn take(&mut self, column: Option<usize>) {
        self.free.retain(|free| Some(*free) != column);
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.get(column))
    }

    fn only(&self, column: usize, words: &[&str]) -> bool {
        self.cells(column)
            .all(|cell| words.iter().any(|word| word.eq_ignore_ascii_case(cell)))
    }

    /// The free columns in which at least half the cells pass. The rest are then errors with a
    /// line.
    fn mostly(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        let passes = |&column: &usize| {
            self.cells(column).filter(|cell| test(cell)).count() * 2 >= self.rows.len()
        };
        self.free.iter().copied().filter(passes).collect()
    }
}

pub(super) fn no_trials() -> Error {
    Error::new("the file has no trials", "check the program that wrote it")
}

fn unclear(what: &str) -> Error {
    Error::new(
        format!("cannot tell {what}"),
        "add a header that names the columns `model`, `side`, `score` and `label`, as far as the file has them",
    )
}
