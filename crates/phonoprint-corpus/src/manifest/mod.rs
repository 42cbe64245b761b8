//! The manifest: which utterances make up which sides, and who speaks them.

mod build;
mod edit;
mod index;
mod kaldi;
mod pattern;
mod records;
mod spelling;

use std::io::{self, Write};

use crate::error::{Place, quote_all};
use crate::input::{Input, with_file};
use crate::table::{Cells, Table, write_row};
use crate::{DataFile, Error, Result};
use build::{Builder, missing_column};

pub use edit::ManifestTable;
pub use index::{AUDIO_ENDINGS, SideIndex};
pub use kaldi::read_kaldi_directory;
pub use pattern::PathPattern;
pub use records::{Identity, Manifest, ManifestSide, ManifestUtterance};
pub use spelling::folded;

/// Reads a table with a header and a row per utterance, reporting many problems at once.
///
/// A folder is read as a Kaldi data directory; see [`read_kaldi_directory`].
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
    for row in manifest.utterances() {
        write_row(&mut out, row.cells.iter().map(String::as_str))?;
    }
    Ok(())
}

fn from_table(input: Input<'_>) -> Result<Manifest> {
    let mut table = Table::new(input, |names| missing_column(names).is_none())?;
    if table.header.is_none() {
        return Err(no_header(&table));
    }
    let width = table.header_row.len();
    let mut builder = Builder::new(table.header_row.iter()).at_line(table.header_row.line)?;
    let mut row = Cells::default();
    while table.next_row(&mut row)? {
        match table.check_width(&row, width) {
            Ok(()) => builder.add(row.line, row.iter().map(str::to_owned).collect())?,
            Err(problem) => builder.problems.push(problem),
        }
    }
    builder.finish()
}

fn no_header(table: &Table<'_>) -> Error {
    let remedy = "start it with a header that has the columns `side` and `speaker`";
    let Some(row) = table.sample().into_iter().next() else {
        return Error::new("the manifest is empty", remedy);
    };
    let found = quote_all(row.iter());
    let cause = format!("the manifest lacks a required column: its first row has {found}");
    Error::new(cause, remedy).at_line(row.line)
}
