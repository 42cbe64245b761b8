//! The manifest: which utterances make up which sides, and who speaks them.

mod build;
mod index;
mod kaldi;
mod pattern;

use std::io::{self, Write};
use std::sync::Arc;

use crate::error::{quote, quote_all};
use crate::input::{Input, with_file};
use crate::table::{Cells, Shape, Table, write_row};
use crate::{DataFile, Error, Result};
use build::Builder;

pub use index::SideIndex;
pub use kaldi::parse_kaldi_directory;
pub use pattern::PathPattern;

/// A checked manifest.
#[derive(Debug, Clone, PartialEq)]
pub struct Manifest {
    /// Column names in lower case. `utt`, `side` and `speaker` are always among them.
    pub columns: Arc<[String]>,
    /// The sides, in the order of their first rows.
    pub sides: Vec<ManifestSide>,
}

/// Which side it is, and whose.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Identity {
    /// The side's name.
    pub id: String,
    /// Who speaks.
    pub speaker: String,
    /// The population that the speaker is compared within.
    pub group: Option<String>,
    /// The occasion of recording.
    pub session: Option<String>,
}

impl Identity {
    /// Whether the two are one side or share a session.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.id == other.id || (self.session.is_some() && self.session == other.session)
    }
}

/// One speaker's part of one recording, as a manifest lists it.
#[derive(Debug, Clone, PartialEq)]
pub struct ManifestSide {
    /// Its name is unique in the manifest. All sides have a group or none has; likewise a session.
    pub identity: Identity,
    /// The jackknife fold, the same for all of a speaker's sides. All sides have one, or none has.
    pub fold: Option<String>,
    /// The line of the side's first row; in a Kaldi data directory, the line in `utt2spk`.
    pub line: usize,
    /// At least one utterance, in manifest order.
    pub utterances: Vec<ManifestUtterance>,
}

/// One row of a manifest.
#[derive(Debug, Clone, PartialEq)]
pub struct ManifestUtterance {
    /// The utterance's name, unique in the manifest.
    pub id: String,
    /// The row's line.
    pub line: usize,
    /// The recording's channel as written, such as `A` or `2`.
    pub channel: Option<String>,
    /// Where the utterance starts in its recording, in seconds.
    pub start: Option<f64>,
    /// Where it ends, in seconds.
    pub end: Option<f64>,
    columns: Arc<[String]>,
    cells: Vec<String>,
}

impl ManifestUtterance {
    /// The cell in the column with this lower-case name, unless it is absent or empty.
    pub fn get(&self, column: &str) -> Option<&str> {
        let index = self.columns.iter().position(|name| name == column)?;
        Some(self.cells[index].as_str()).filter(|cell| !cell.is_empty())
    }

    /// The row's cells, in the order of [`Manifest::columns`].
    pub fn cells(&self) -> &[String] {
        &self.cells
    }
}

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

    /// Every utterance, side by side.
    pub fn utterances(&self) -> impl Iterator<Item = &ManifestUtterance> {
        self.sides.iter().flat_map(|side| &side.utterances)
    }
}

/// Reads a table with a header and a row per utterance, reporting many problems at once.
///
/// A folder is read as a Kaldi data directory; see [`parse_kaldi_directory`].
pub fn read_manifest(file: impl Into<DataFile>) -> Result<Manifest> {
    let file = file.into();
    if file.bytes_in_memory().is_none() && file.path().is_dir() {
        kaldi::read_directory(file.path())
    } else {
        with_file(file, from_table)
    }
}

/// Writes a manifest as a tab-separated table.
pub fn write_manifest(mut out: impl Write, manifest: &Manifest) -> io::Result<()> {
    write_row(&mut out, manifest.columns.iter().map(String::as_str))?;
    manifest
        .utterances()
        .try_for_each(|row| write_row(&mut out, row.cells.iter().map(String::as_str)))
}

fn from_table(input: Input<'_>) -> Result<Manifest> {
    let is_header = |names: &[String]| {
        ["side", "speaker"]
            .iter()
            .all(|needed| names.iter().any(|name| name == needed))
    };
    let mut table = Table::new(input, &Shape::new(is_header))?;
    if table.header.is_none() {
        return Err(no_header(&table));
    }
    let width = table.header_row.len();
    let mut builder = Builder::new(table.header_row.iter())
        .map_err(|error| error.at_line(table.header_row.line))?;
    let mut row = Cells::default();
    while table.next_row(&mut row)? {
        if row.len() > width || row.len() < width && !table.has_empty_cells() {
            builder.problems.push(row.wrong_width(width));
        } else {
            builder.add(row.line, row.iter().map(str::to_owned).collect())?;
        }
    }
    builder.finish()
}

fn no_header(table: &Table<'_>) -> Error {
    let remedy = format!(
        "start it with a header that has the columns {} and {}",
        quote("side"),
        quote("speaker")
    );
    match table.sample().first() {
        None => Error::new("the manifest is empty", remedy),
        Some(row) => {
            let cause = format!(
                "the manifest lacks a required column: its first row has {}",
                quote_all(row.iter())
            );
            Error::new(cause, remedy).at_line(row.line)
        }
    }
}
