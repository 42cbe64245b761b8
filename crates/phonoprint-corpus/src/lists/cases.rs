//! A list of cases for a store: who is claimed, and in which files.

use indexmap::IndexMap;

use crate::error::{nearest_name, quote};
use crate::input::{Input, with_file};
use crate::table::{Cells, Table, find_column};
use crate::{DataFile, Error, Result, folded};

/// The names of the one column that a list must have.
const FILE: [&str; 2] = ["file", "path"];
const OTHER_COLUMNS: [&str; 9] = [
    "case",
    "speaker",
    "group",
    "stream",
    "channel",
    "segments",
    "speakerlabel",
    "recording",
    "tier",
];

/// Columns that are for people alone.
const REMARKS: [&str; 3] = ["note", "remark", "comment"];

/// One side to enrol or to judge.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedCase {
    /// Its `case` cell, or else its file as the list spells it.
    pub name: String,
    /// The line of its first row.
    pub line: usize,
    /// Who is claimed or enrolled.
    pub speaker: Option<String>,
    /// The group that an enrolled speaker is to be compared with.
    pub group: Option<String>,
    /// One for each of its rows.
    pub files: Vec<CaseFile>,
}

/// One file of a case, and what is chosen from it. Paths are as the list spells them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CaseFile {
    /// Where it is.
    pub path: String,
    /// The one stream that it is for.
    pub stream: Option<String>,
    /// Its channel.
    pub channel: Option<String>,
    /// The path of a file with the times to take.
    pub segments: Option<String>,
    /// The speaker, as a transcript or the segments name them.
    pub speaker_label: Option<String>,
    /// The recording among the segments.
    pub recording: Option<String>,
    /// The tier of a transcript.
    pub tier: Option<String>,
}

/// Reads a table with a header and a row for each file. Rows with the same `case` are one side, and
/// any other row is a side by itself.
pub fn read_cases(file: impl Into<DataFile>) -> Result<Vec<ListedCase>> {
    with_file(file, cases)
}

fn cases(input: Input<'_>) -> Result<Vec<ListedCase>> {
    let mut table = Table::new(input, |names| find_column(names, &FILE).is_some())?;
    let Some(file_column) = table.column(&FILE) else {
        let remedy = "add a header, such as `speaker,file`";
        return Err(Error::new("no column is named `file`", remedy));
    };
    check_header(&table, file_column)?;
    let width = table.header_row.len();
    // A row without a `case` goes by its line, so that one file can be in several cases.
    let mut cases = IndexMap::<Result<String, usize>, ListedCase>::new();
    let mut row = Cells::default();
    while table.next_row(&mut row)? {
        table.check_width(&row, width)?;
        let cell = |name: &str| {
            let text = row.get(table.column(&[name])?);
            (!text.is_empty()).then(|| text.to_owned())
        };
        let path = row.required(file_column, "file")?.to_owned();
        let case = cases
            .entry(
                cell("case")
                    .map(|name| however_typed(&name))
                    .ok_or(row.line),
            )
            .or_insert_with(|| ListedCase {
                name: cell("case").unwrap_or(path.clone()),
                line: row.line,
                speaker: cell("speaker"),
                group: cell("group"),
                files: Vec::new(),
            });
        let (name, first) = (quote(&case.name), case.line);
        if cell("case").is_some_and(|own| own != case.name) {
            let cause = format!(
                "this case differs only in letter case or spacing from {name} on line {first}"
            );
            let remedy = "spell them alike if they are one side, or else choose another name";
            return Err(Error::new(cause, remedy).at_line(row.line));
        }
        for (known, column) in [(&mut case.speaker, "speaker"), (&mut case.group, "group")] {
            if let Some(own) = cell(column)
                && *known.get_or_insert(own.clone()) != own
            {
                let cause =
                    format!("the case {name}, from line {first}, has another {column} already");
                return Err(
                    Error::new(cause, "give each claim a `case` of its own").at_line(row.line)
                );
            }
        }
        case.files.push(CaseFile {
            path,
            stream: cell("stream"),
            channel: cell("channel"),
            segments: cell("segments"),
            speaker_label: cell("speakerlabel"),
            recording: cell("recording"),
            tier: cell("tier"),
        });
    }
    if cases.is_empty() {
        return Err(Error::new(
            "the list has no cases",
            "add a row for each file",
        ));
    }
    Ok(cases.into_values().collect())
}

/// A case's name without its letter case and spacing, so that a slip in typing it does not split a side.
fn however_typed(name: &str) -> String {
    Vec::from_iter(folded(name).split_whitespace()).join(" ")
}

/// A misspelt column would leave the wrong speech chosen, so none is passed over.
fn check_header(table: &Table, file_column: usize) -> Result<()> {
    let names = table.header.as_deref().unwrap_or_default();
    for (column, name) in names
        .iter()
        .enumerate()
        .filter(|&(column, _)| column != file_column)
    {
        let written = quote(table.header_row.get(column));
        let (cause, remedy) = if FILE.contains(&&**name) || names[..column].contains(name) {
            (
                format!("the column {written} repeats another"),
                "delete one".to_owned(),
            )
        } else if OTHER_COLUMNS.contains(&&**name) || REMARKS.contains(&name.trim_end_matches('s'))
        {
            continue;
        } else {
            let nearest = nearest_name(name, OTHER_COLUMNS);
            let rename = nearest.map(|nearest| format!("rename it to `{nearest}`, or "));
            (
                format!("a list of cases has no column {written}"),
                rename.unwrap_or_default() + "delete it",
            )
        };
        return Err(Error::new(cause, remedy).at_line(table.header_row.line));
    }
    Ok(())
}
