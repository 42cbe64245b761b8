//! Lists of sides: the background, and each model's enrolment.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::columns::{MODELS, SIDES, SideColumns};
use crate::error::{Problems, quote};
use crate::input::{Input, with_file};
use crate::table::{Cells, Table, find_column};
use crate::{DataFile, Error, Result};

/// A side as a list names it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedSide {
    /// The name, which [`SideIndex`](crate::SideIndex) finds in a manifest.
    pub id: String,
    /// Its line in the list.
    pub line: usize,
}

/// A model and the sides it is trained on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Enrolment {
    /// The model's name.
    pub model: String,
    /// At least one side, all different, in file order.
    pub sides: Vec<ListedSide>,
}

/// Reads a background list: a side on each line, or a table with a `side` column.
///
/// Of two columns without a header, as in `utt2spk`, the first is read.
pub fn read_side_list(file: impl Into<DataFile>) -> Result<Vec<ListedSide>> {
    with_file(file, side_list)
}

/// Reads rows of a model and one or more sides. Rows of the same model add up.
///
/// This covers Kaldi's `spk2utt`, NIST's `model sex a.sph:A,b.sph:B` and tables with a header.
pub fn read_enrolments(file: impl Into<DataFile>) -> Result<Vec<Enrolment>> {
    with_file(file, enrolments)
}

fn side_list(input: Input<'_>) -> Result<Vec<ListedSide>> {
    // Sides may well be called `test` or `probe`, and a header taken in error would lose them.
    const HEADINGS: [&str; 7] = [
        "side",
        "sides",
        "sideid",
        "segment",
        "segmentid",
        "utt",
        "uttid",
    ];
    let mut table = Table::new(input, |names| find_column(names, &HEADINGS).is_some())?;
    let columns = SideColumns::from_header(&table).unwrap_or(SideColumns {
        name: 0,
        channel: None,
    });
    let sample = table.sample();
    let has_second_column = sample.len() > 1 && sample.iter().all(|row| row.len() == 2);
    let unnamed_width = 1 + usize::from(has_second_column);
    let width = table.header.as_ref().map_or(unnamed_width, Vec::len);
    let (mut sides, mut row) = (Vec::new(), Cells::default());
    while table.next_row(&mut row)? {
        if row.len() > width {
            let cause = format!("the row has {} cells", row.len());
            let remedy = "put one side on each line, and quote a name with spaces";
            return Err(Error::new(cause, remedy).at_line(row.line));
        }
        sides.push(ListedSide {
            id: columns.read(&row)?.into_owned(),
            line: row.line,
        });
    }
    if sides.is_empty() {
        let cause = "the list has no sides";
        return Err(Error::new(cause, "put one side on each line"));
    }
    let mut problems = Problems::default();
    find_repeats(&sides, &mut problems);
    problems.finish().map(|()| sides)
}

fn enrolments(input: Input<'_>) -> Result<Vec<Enrolment>> {
    let is_header = |names: &[String]| {
        find_column(names, MODELS).is_some() && find_column(names, SIDES).is_some()
    };
    let mut table = Table::open(input, is_header, true)?;
    let model_column = table.column(MODELS).unwrap_or(0);
    let named = SideColumns::from_header(&table)
        .filter(|side| table.column(&["sides", "segments"]) != Some(side.name));
    let first_side = table.column(SIDES).unwrap_or_else(|| {
        let has_sex = |row: &Cells| row.len() > 2 && matches!(row.get(1), "m" | "f" | "M" | "F");
        1 + usize::from(table.sample().iter().all(has_sex))
    });
    let width = table.header_row.len();
    // Only a last column can run on into further cells.
    let side_cells = if first_side + 1 < width {
        1
    } else {
        usize::MAX
    };
    let mut models = IndexMap::<String, Vec<ListedSide>>::new();
    let mut row = Cells::default();
    while table.next_row(&mut row)? {
        let model = row.required(model_column, "model")?;
        let sides = models.entry(model.to_owned()).or_default();
        let before = sides.len();
        let listed = |id: &str| ListedSide {
            id: id.to_owned(),
            line: row.line,
        };
        match named {
            Some(_) if row.len() > width => return Err(row.wrong_width(width)),
            Some(columns) => sides.push(listed(&columns.read(&row)?)),
            None => {
                let cells = row.iter().skip(first_side).take(side_cells);
                let ids = cells.flat_map(|cell| cell.split([',', ' ']));
                sides.extend(ids.filter(|id| !id.is_empty()).map(listed));
            }
        }
        if sides.len() == before {
            let cause = format!("the model {} has no side", quote(model));
            let remedy = "write the model and then its sides";
            return Err(Error::new(cause, remedy).at_line(row.line));
        }
    }
    if models.is_empty() {
        let cause = "the list has no models";
        return Err(Error::new(
            cause,
            "write a model and then its sides on each line",
        ));
    }
    let mut problems = Problems::default();
    let mut enrolments = Vec::new();
    for (model, sides) in models {
        find_repeats(&sides, &mut problems);
        enrolments.push(Enrolment { model, sides });
    }
    problems.finish().map(|()| enrolments)
}

fn find_repeats(sides: &[ListedSide], problems: &mut Problems) {
    let mut lines = FxHashMap::default();
    for side in sides {
        if let Some(first) = lines.insert(&side.id, side.line) {
            let cause = format!("the side {} is already on line {first}", quote(&side.id));
            problems.push(Error::new(cause, "list it once").at_line(side.line));
        }
    }
}
