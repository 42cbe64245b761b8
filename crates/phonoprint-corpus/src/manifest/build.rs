//! Groups rows into sides and checks that they agree.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Identity, Manifest, ManifestSide, ManifestUtterance};
use crate::error::{Problems, quote};
use crate::limits::{MAX_MANIFEST_CELLS, MAX_MANIFEST_COLUMNS};
use crate::table::parse_seconds;
use crate::{Error, Result};

/// Columns that a manifest fills in every row or in none.
const ALL_OR_NONE: [&str; 4] = ["utt", "group", "session", "fold"];
/// Columns on which the rows of a side must agree.
const PER_SIDE: [&str; 4] = ["speaker", "group", "session", "fold"];

pub(super) struct Builder {
    columns: Arc<[String]>,
    rows: Vec<ManifestUtterance>,
    pub problems: Problems,
}

impl Builder {
    pub fn new<'a>(header: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut columns: Vec<_> = header.map(str::to_lowercase).collect();
        if !columns.iter().any(|name| name == "utt") {
            columns.push("utt".to_owned());
        }
        if columns.len() > MAX_MANIFEST_COLUMNS {
            return Err(Error::over_limit(
                "columns",
                MAX_MANIFEST_COLUMNS,
                "delete those that are not used",
            ));
        }
        for (index, name) in columns.iter().enumerate() {
            if !name.is_empty() && columns[..index].contains(name) {
                return Err(Error::new(
                    format!("two columns are named {}", quote(name)),
                    "rename or delete one",
                ));
            }
        }
        if let Some(needed) = ["side", "speaker"]
            .into_iter()
            .find(|needed| !columns.iter().any(|name| name == needed))
        {
            return Err(Error::new(
                format!("no column is named exactly `{needed}`"),
                "add or rename one",
            ));
        }
        Ok(Self {
            columns: columns.into(),
            rows: Vec::new(),
            problems: Problems::default(),
        })
    }

    pub fn add(&mut self, line: usize, mut cells: Vec<String>) -> Result<()> {
        if (self.rows.len() + 1) * self.columns.len() > MAX_MANIFEST_CELLS {
            return Err(Error::over_limit(
                "cells",
                MAX_MANIFEST_CELLS,
                "delete unused columns, or split the corpus",
            )
            .at_line(line));
        }
        cells.resize(self.columns.len(), String::new());
        let columns = Arc::clone(&self.columns);
        self.rows.push(ManifestUtterance {
            id: String::new(),
            line,
            channel: None,
            start: None,
            end: None,
            columns,
            cells,
        });
        Ok(())
    }

    pub fn finish(self) -> Result<Manifest> {
        let Self {
            columns,
            rows,
            mut problems,
        } = self;
        let mut required = vec!["side", "speaker"];
        required.extend(
            ALL_OR_NONE
                .iter()
                .filter(|name| rows.iter().any(|row| row.get(name).is_some())),
        );
        let mut grouping = Grouping::default();
        for mut row in rows {
            let line = row.line;
            if let Err(problem) = complete(&mut row, &required).and_then(|()| grouping.add(row)) {
                problems.push(problem.at_line(line));
            }
        }
        problems.finish()?;
        if grouping.sides.is_empty() {
            return Err(Error::new(
                "the manifest has no rows",
                "add a row for each utterance",
            ));
        }
        Ok(Manifest {
            columns,
            sides: grouping.sides,
        })
    }
}

/// Fills a row's typed fields from its cells.
fn complete(row: &mut ManifestUtterance, required: &[&str]) -> Result<()> {
    if let Some(name) = required.iter().find(|name| row.get(name).is_none()) {
        let remedy = if ALL_OR_NONE.contains(name) {
            "fill it in, or delete the whole column"
        } else {
            "fill it in, or delete the row"
        };
        return Err(Error::new(format!("the `{name}` cell is empty"), remedy));
    }
    row.id = row
        .get("utt")
        .or(row.get("side"))
        .unwrap_or_default()
        .to_owned();
    if let Some(utt) = row.columns.iter().position(|name| name == "utt") {
        row.cells[utt].clone_from(&row.id);
    }
    row.channel = row.get("channel").map(str::to_owned);
    row.start = row.get("start").map(parse_seconds).transpose()?;
    row.end = row.get("end").map(parse_seconds).transpose()?;
    match (row.start.unwrap_or(0.0), row.end) {
        (start, Some(end)) if end <= start => Err(Error::new(
            format!(
                "utterance {} starts at {start} s and ends at {end} s",
                quote(&row.id)
            ),
            "give an end after the start, not a duration",
        )),
        _ => Ok(()),
    }
}

#[derive(Default)]
struct Grouping {
    sides: Vec<ManifestSide>,
    side_by_id: FxHashMap<String, usize>,
    first_side_by_speaker: FxHashMap<String, usize>,
    line_by_utterance: FxHashMap<String, usize>,
}

impl Grouping {
    fn add(&mut self, row: ManifestUtterance) -> Result<()> {
        if let Some(first) = self.line_by_utterance.insert(row.id.clone(), row.line) {
            return Err(Error::new(
                format!("utterance {} is also on line {first}", quote(&row.id)),
                "delete one row, or give each row its own name in a `utt` column",
            ));
        }
        let cell = |name| row.get(name).map(str::to_owned);
        let id = cell("side").unwrap_or_default();
        if let Some(&index) = self.side_by_id.get(&id) {
            let first = &self.sides[index].utterances[0];
            if let Some(name) = PER_SIDE
                .into_iter()
                .find(|name| first.get(name) != row.get(name))
            {
                let remedy =
                    format!("a side has one {name}, so correct the cell or split the side");
                return Err(Error::new(disagreement("side", name, first, &row), remedy));
            }
            self.sides[index].utterances.push(row);
            return Ok(());
        }
        let speaker = cell("speaker").unwrap_or_default();
        let (group, session, fold) = (cell("group"), cell("session"), cell("fold"));
        let index = self.sides.len();
        let first = *self
            .first_side_by_speaker
            .entry(speaker.clone())
            .or_insert(index);
        self.side_by_id.insert(id.clone(), index);
        self.sides.push(ManifestSide {
            identity: Identity {
                id,
                speaker,
                group,
                session,
            },
            fold,
            line: row.line,
            utterances: vec![row],
        });
        let (first, side) = (&self.sides[first], &self.sides[index]);
        if first.fold != side.fold {
            let cause = disagreement("speaker", "fold", &first.utterances[0], &side.utterances[0]);
            return Err(Error::new(
                cause,
                "put all of a speaker's sides in one fold, or they would be their own background",
            ));
        }
        Ok(())
    }
}

fn disagreement(
    owner: &str,
    column: &str,
    first: &ManifestUtterance,
    row: &ManifestUtterance,
) -> String {
    let show = |row: &ManifestUtterance, name| quote(row.get(name).unwrap_or_default());
    let (name, here, there) = (show(row, owner), show(row, column), show(first, column));
    format!(
        "{owner} {name} has two {column}s: {here} here and {there} on line {}",
        first.line
    )
}
