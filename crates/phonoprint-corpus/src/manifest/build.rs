//! Groups rows into sides and checks that they agree.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::records::{Identity, Manifest, ManifestSide, ManifestUtterance};
use super::spelling::{Spellings, folded};
use crate::error::{Place, Problems, check_limit, quote};
use crate::limits::{MAX_MANIFEST_CELLS, MAX_MANIFEST_COLUMNS};
use crate::number::parse_seconds;
use crate::{Error, Result, normalise_label};

/// Columns that every manifest has and fills.
const REQUIRED: [&str; 2] = ["side", "speaker"];
/// Columns that a manifest fills in every row or in none.
const ALL_OR_NONE: [&str; 4] = ["utt", "group", "session", "fold"];
/// Columns on which the rows of a side must agree.
const PER_SIDE: [&str; 4] = ["speaker", "group", "session", "fold"];

impl Manifest {
    /// Checks rows made in memory as if they were a file with `columns` on line 1.
    pub fn from_rows(
        columns: &[&str],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Result<Self> {
        let mut builder = Builder::new(columns.iter().copied())?;
        for (line, cells) in (2..).zip(rows) {
            builder.add(line, cells)?;
        }
        builder.finish()
    }
}

/// The first required column that is not among `columns`.
pub(super) fn missing_column(columns: &[String]) -> Option<&'static str> {
    let is_missing = |needed: &&str| !columns.iter().any(|name| name == needed);
    REQUIRED.into_iter().find(is_missing)
}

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
        let remedy = "delete those that are not used";
        check_limit(columns.len(), MAX_MANIFEST_COLUMNS, "columns", remedy)?;
        for (index, name) in columns.iter().enumerate() {
            if !name.is_empty() && columns[..index].contains(name) {
                let cause = format!("two columns are named {}", quote(name));
                return Err(Error::new(cause, "rename or delete one"));
            }
        }
        if let Some(needed) = missing_column(&columns) {
            let cause = format!("no column is named exactly `{needed}`");
            return Err(Error::new(cause, "add or rename one"));
        }
        Ok(Self {
            columns: columns.into(),
            rows: Vec::new(),
            problems: Problems::default(),
        })
    }

    pub fn add(&mut self, line: usize, mut cells: Vec<String>) -> Result<()> {
        let total = (self.rows.len() + 1) * self.columns.len();
        let remedy = "delete unused columns, or split the corpus";
        check_limit(total, MAX_MANIFEST_CELLS, "cells", remedy).at_line(line)?;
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

    pub fn finish(mut self) -> Result<Manifest> {
        let is_used = |name: &&str| self.rows.iter().any(|row| row.get(name).is_some());
        let mut required = REQUIRED.to_vec();
        required.extend(ALL_OR_NONE.into_iter().filter(is_used));
        let mut grouping = Grouping::default();
        for mut row in self.rows {
            let line = row.line;
            if let Err(problem) = complete(&mut row, &required).and_then(|()| grouping.add(row)) {
                self.problems.push(problem.at_line(line));
            }
        }
        self.problems.finish()?;
        let (columns, sides) = (self.columns, grouping.sides);
        if sides.is_empty() {
            let remedy = "add a row for each utterance";
            return Err(Error::new("the manifest has no rows", remedy));
        }
        Ok(Manifest { columns, sides })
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
    let id = row.get("utt").or(row.get("side"));
    row.id = id.unwrap_or_default().to_owned();
    if let Some(utt) = row.columns.iter().position(|name| name == "utt") {
        row.cells[utt].clone_from(&row.id);
    }
    row.channel = row.get("channel").map(str::to_owned);
    row.start = row.get("start").map(parse_seconds).transpose()?;
    row.end = row.get("end").map(parse_seconds).transpose()?;
    let start = row.start.unwrap_or(0.0);
    if let Some(end) = row.end.filter(|end| *end <= start) {
        let id = quote(&row.id);
        let cause = format!("utterance {id} starts at {start} s and ends at {end} s");
        return Err(Error::new(
            cause,
            "give an end after the start, not a duration",
        ));
    }
    Ok(())
}

#[derive(Default)]
struct Grouping {
    sides: Vec<ManifestSide>,
    side_by_id: FxHashMap<String, usize>,
    first_side_by_speaker: FxHashMap<String, usize>,
    line_by_utterance: FxHashMap<String, usize>,
    spellings: FxHashMap<&'static str, Spellings>,
}

impl Grouping {
    /// Two Unicode forms of a name are one speaker. Names in another letter case may be one speaker
    /// or two, and either guess could be wrong.
    fn speaker(&mut self, row: &ManifestUtterance) -> Result<String> {
        let name = row.get("speaker").unwrap_or_default();
        let first = self
            .spellings
            .entry("speaker")
            .or_default()
            .first(name, row.line);
        if normalise_label(&first.name) == normalise_label(name) {
            return Ok(first.name.clone());
        }
        let cause = format!(
            "speaker {} differs only in letter case or form from {} on line {}",
            quote(name),
            quote(&first.name),
            first.line
        );
        Err(Error::new(
            cause,
            "spell them alike if they are one person, or else rename one",
        ))
    }

    fn add(&mut self, row: ManifestUtterance) -> Result<()> {
        if let Some(first) = self.line_by_utterance.insert(row.id.clone(), row.line) {
            let remedy = "delete one row, or give each row its own name in a `utt` column";
            return Err(Error::repeated("utterance", &row.id, first, remedy));
        }
        let speaker = self.speaker(&row)?;
        let id = row.get("side").unwrap_or_default().to_owned();
        if let Some(&index) = self.side_by_id.get(&id) {
            let first = &self.sides[index].utterances[0];
            let differs = |name: &&str| first.get(name).map(folded) != row.get(name).map(folded);
            if let Some(name) = PER_SIDE.into_iter().find(differs) {
                let remedy =
                    format!("a side has one {name}, so correct the cell or split the side");
                return Err(Error::new(disagreement("side", name, first, &row), remedy));
            }
            self.sides[index].utterances.push(row);
            return Ok(());
        }
        let mut cell = |name| {
            let spellings = self.spellings.entry(name).or_default();
            Some(spellings.first(row.get(name)?, row.line).name.clone())
        };
        let (group, session, fold) = (cell("group"), cell("session"), cell("fold"));
        let index = self.sides.len();
        let first = self.first_side_by_speaker.entry(speaker.clone());
        let first = *first.or_insert(index);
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
            let remedy =
                "put all of a speaker's sides in one fold, or they would be their own background";
            return Err(Error::new(cause, remedy));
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
    let line = first.line;
    format!("{owner} {name} has two {column}s: {here} here and {there} on line {line}")
}
