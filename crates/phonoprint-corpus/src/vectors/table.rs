//! Vectors as the rows of a table, such as CSV.

use std::collections::HashSet;

use super::dense::{DenseRows, LABEL_HEADINGS, NAME_HEADINGS};
use super::rows::Vectors;
use super::text::parse_value;
use crate::error::{Place, quote};
use crate::input::Input;
use crate::number::parse_number;
use crate::table::{Cells, Table};
use crate::{Error, Result};

/// What each column of a table holds.
struct Columns {
    name: Option<usize>,
    values: Vec<usize>,
    width: usize,
}

pub(super) fn read(input: Input<'_>) -> Result<Vectors> {
    let mut table = Table::new(input, is_header)?;
    let sample = table.sample();
    let columns = match &table.header {
        Some(headings) => {
            let columns = Columns::under(headings, &sample);
            columns.refuse_outsider(headings, &table.header_row)?;
            columns
        }
        None => Columns::without_header(&sample)?,
    };
    let (mut rows, mut row) = (DenseRows::default(), Cells::default());
    while table.next_row(&mut row)? {
        table.check_width(&row, columns.width)?;
        let name = columns.name.map(|column| row.required(column, "name"));
        let value = |&column: &usize| parse_value(row.required(column, "value")?);
        let values: Result<Vec<f32>> = columns.values.iter().map(value).collect();
        let added = rows.push(name.transpose()?, &values.at_line(row.line)?);
        added.at_line(row.line)?;
    }
    rows.finish()
}

/// Headings are words, or the numbers from 0 that pandas gives columns without names. They come
/// without their punctuation, so a number such as `1.5e-3` is one that starts with a digit.
fn is_header(headings: &[String]) -> bool {
    let is_numbered = |heading: &&String| heading.starts_with(|c: char| c.is_ascii_digit());
    let is_value = |heading: &String| ["nan", "inf"].contains(&heading.as_str());
    let numbered = Vec::from_iter(headings.iter().filter(is_numbered));
    let counts_from = |first: usize| {
        (first..)
            .zip(&numbered)
            .all(|(at, own)| **own == at.to_string())
    };
    let has_name = headings
        .iter()
        .any(|own| own.is_empty() || NAME_HEADINGS.contains(&&**own));
    headings.len() >= 2
        && !headings.iter().any(is_value)
        && (numbered.is_empty()
            || has_name && (counts_from(0) || counts_from(1))
            || counts_from(0) && numbered.len() == headings.len())
}

impl Columns {
    fn under(headings: &[String], sample: &[Cells]) -> Self {
        let find = |name: &str| headings.iter().position(|heading| heading == name);
        let is_known = |column: usize| {
            let heading = headings[column].as_str();
            // pandas writes its index without a heading, and reads that back as `Unnamed: 0`.
            heading.is_empty()
                && (column == 0 || sample.iter().all(|row| row.get(column).is_empty()))
                || heading.starts_with("unnamed")
                || NAME_HEADINGS.contains(&heading)
                || LABEL_HEADINGS.contains(&heading)
        };
        let is_first_a_name = is_known(0) || has_words_first(sample) || has_ids_first(sample);
        let name = NAME_HEADINGS.into_iter().find_map(find);
        let name = name.or(is_first_a_name.then_some(0));
        let is_remark = |column: usize| {
            let mut cells = sample.iter().map(|row| row.get(column));
            cells
                .clone()
                .any(|cell| cell.starts_with(char::is_alphabetic))
                && cells.all(|cell| parse_number(cell).is_none())
        };
        let is_value =
            |&column: &usize| Some(column) != name && !is_known(column) && !is_remark(column);
        Self {
            name,
            values: (0..headings.len()).filter(is_value).collect(),
            width: headings.len(),
        }
    }

    fn without_header(sample: &[Cells]) -> Result<Self> {
        if let [only] = sample
            && has_ids_first(sample)
        {
            let cause = format!("{} may be a name or a value", quote(only.get(0)));
            let remedy = "add a header, with `side` or `utt` above the names";
            return Err(Error::new(cause, remedy).at_line(only.line));
        }
        let width = sample.first().map_or(0, Cells::len);
        let name = (has_words_first(sample) || has_ids_first(sample)).then_some(0);
        let values = Vec::from_iter(usize::from(name.is_some())..width);
        if let Some(column) = numbered_labels(sample, &values) {
            let cause = format!(
                "column {} holds whole numbers beside fractions, so it may be a label",
                column + 1
            );
            let remedy = "delete it, or add a header with `label` above labels and `x1`, `x2`, … above values";
            return Err(Error::new(cause, remedy).at_line(sample[0].line));
        }
        Ok(Self {
            name,
            values,
            width,
        })
    }

    /// Where the dimensions are numbered, as `f0`, `f1`, …, another column of numbers is likely to
    /// describe the side, and as a dimension it could give the speaker away.
    fn refuse_outsider(&self, headings: &[String], written: &Cells) -> Result<()> {
        let of_values = self.values.iter().map(|&column| headings[column].as_str());
        let numbered: HashSet<_> = of_values.filter_map(Numbered::parse).collect();
        let has = |stem, number| numbered.contains(&Numbered { stem, number });
        let is_series = |stem| has(stem, 1) && (has(stem, 0) || has(stem, 2));
        let is_inside = |column: usize| {
            Numbered::parse(&headings[column]).is_some_and(|own| is_series(own.stem))
        };
        let inside = self.values.iter().find(|&&column| is_inside(column));
        let outside = self.values.iter().find(|&&column| !is_inside(column));
        let (Some(&inside), Some(&outside)) = (inside, outside) else {
            return Ok(());
        };
        let cause = format!(
            "the column {} holds numbers, but is not numbered as {} and the other dimensions are",
            quote(written.get(outside)),
            quote(written.get(inside))
        );
        let remedy = "delete it, or name it like them if it is a dimension";
        Err(Error::new(cause, remedy).at_line(written.line))
    }
}

/// A heading that ends in a number, such as `f0` or `emb_012`.
#[derive(PartialEq, Eq, Hash)]
struct Numbered<'a> {
    stem: &'a str,
    number: usize,
}

impl<'a> Numbered<'a> {
    fn parse(heading: &'a str) -> Option<Self> {
        let stem = heading.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = heading[stem.len()..].parse().ok()?;
        Some(Self { stem, number })
    }
}

/// The first or last of the columns, if it holds whole numbers and most of the others do not.
fn numbered_labels(sample: &[Cells], columns: &[usize]) -> Option<usize> {
    /// In fewer rows, a measurement may be whole by chance.
    const LEAST_ROWS: usize = 4;
    let cells = |column: usize| sample.iter().map(move |row| row.get(column));
    let is_whole = |column: usize| cells(column).all(|cell| cell.parse::<i64>().is_ok());
    let whole = columns.iter().filter(|&&column| is_whole(column)).count();
    if sample.len() < LEAST_ROWS || 2 * whole >= columns.len() {
        return None;
    }
    let mut ends = [*columns.first()?, *columns.last()?].into_iter();
    ends.find(|&column| is_whole(column) && cells(column).any(|cell| cell != "0"))
}

fn has_words_first(sample: &[Cells]) -> bool {
    sample.iter().any(|row| parse_number(row.get(0)).is_none())
}

/// Whether the first column holds whole numbers that all differ, as names do and measurements do not.
fn has_ids_first(sample: &[Cells]) -> bool {
    let mut seen = HashSet::new();
    let is_id = |cell: &str| cell.bytes().all(|byte| byte.is_ascii_digit());
    sample
        .iter()
        .all(|row| is_id(row.get(0)) && seen.insert(row.get(0)))
}
