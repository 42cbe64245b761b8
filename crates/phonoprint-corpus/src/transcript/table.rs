//! A table whose header names its columns: Whisper's TSV, and the CSV of whisper.cpp and of the
//! Montreal Forced Aligner.

use indexmap::{IndexMap, IndexSet};

use super::fields::is_about_speakers;
use super::fit::Fit;
use super::labels::Labeller;
use super::phrases::read_prose_or_labels;
use super::pieces::{are_pieces, read_segments};
use super::stretch::Phrase;
use super::tiers::{Tier, choose};
use super::token::Utterance;
use crate::error::{Place, quote};
use crate::input::filled_lines;
use crate::number::parse_seconds;
use crate::table::{column_name, find_column};
use crate::{Error, Result};

/// How far down a header is looked for.
const TITLE_LINES: usize = 10;
const SEPARATORS: [char; 5] = ['\t', ',', ';', '|', ' '];
const MILLISECONDS_PER_SECOND: f64 = 1e3;

// Header names as `column_name` reduces them, the most specific first.
const TEXTS: &str = "text transcript transcription speech content dialogue words word phone \
                     phoneme token label annotation sentence utterance";
const STARTS: &str =
    "start begin starttime begintime starts startms onset tmin from time timestamp";
const ENDS: &str = "end endtime ends endms stop offset tmax to";
const DURATIONS: &str = "duration dur";
const SPEAKERS: &str = "speaker speakerlabel speakername speakerid participant person who name";
const TIERS: &str = "tier type";
const KEYS: &str = "file filename recording";
const ROLES: [&str; 8] = [
    TEXTS, STARTS, ENDS, DURATIONS, SPEAKERS, TIERS, KEYS, "channel",
];

struct Header {
    line: usize,
    separator: char,
    names: Vec<String>,
}

struct Row {
    line: usize,
    cells: Vec<String>,
}

pub(super) fn recognise(text: &str) -> Fit {
    Fit::when(Header::find(text).is_some())
}

pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let Some(header) = Header::find(text) else {
        let remedy = "add one that names the column `text`, and `start` or `speaker`";
        return Err(Error::new("the table has no header", remedy));
    };
    let rows = header.rows(text)?;
    header.refuse_unread_speakers(&rows)?;
    let units = header.units_per_second(&rows);
    let mut phrases = Vec::new();
    for row in &rows {
        phrases.push(header.phrase(row, units).at_line(row.line)?);
    }
    if let Some(column) = header.column(TIERS).filter(|_| !rows.is_empty()) {
        let mut by_tier: IndexMap<_, Vec<Phrase>> = IndexMap::new();
        for (row, phrase) in rows.iter().zip(phrases) {
            by_tier.entry(row.cell(column)).or_default().push(phrase);
        }
        let tier = |(name, phrases)| Tier::new(name, phrases);
        phrases = choose(
            by_tier.into_iter().map(tier).collect(),
            labeller.take_tier(),
        )?;
    }
    if are_pieces(&phrases) && units == MILLISECONDS_PER_SECOND {
        return read_segments(phrases, labeller);
    }
    read_prose_or_labels(phrases, labeller)
}

impl Header {
    fn find(text: &str) -> Option<Self> {
        filled_lines(text)
            .take(TITLE_LINES)
            .find_map(|(line, text)| {
                SEPARATORS.into_iter().find_map(|separator| {
                    let names = text.split(separator).map(column_name).collect();
                    Some(Self {
                        line,
                        separator,
                        names,
                    })
                    .filter(Self::is_convincing)
                })
            })
    }

    /// A sentence may hold the names of columns too, but among other words.
    fn is_convincing(&self) -> bool {
        let has = |role| self.column(role).is_some();
        if !has(TEXTS) || !has(STARTS) && !has(SPEAKERS) {
            return false;
        }
        let known = ROLES.into_iter().filter(|role| has(role)).count();
        let has_span = has(STARTS) && (has(ENDS) || has(DURATIONS));
        match self.separator {
            ' ' => has_span && known == self.names.len(),
            ',' => has_span || known * 2 > self.names.len(),
            _ => true,
        }
    }

    fn column(&self, names: &str) -> Option<usize> {
        find_column(&self.names, &Vec::from_iter(names.split(' ')))
    }

    /// Refuses a column that is not read and may say who speaks, by its name or because a few
    /// labels recur in it.
    fn refuse_unread_speakers(&self, rows: &[Row]) -> Result<()> {
        const MOST_SPEAKERS: usize = 8;
        if self.column(SPEAKERS).is_some() {
            return Ok(());
        }
        let read = ROLES.map(|role| self.column(role));
        let tells_apart = |&column: &usize| {
            let labels: IndexSet<_> = rows
                .iter()
                .map(|row| row.cell(column))
                .filter(|own| !own.is_empty())
                .collect();
            let recur = labels.len() <= MOST_SPEAKERS.min(rows.len() / 2)
                && labels
                    .iter()
                    .all(|label| label.contains(char::is_alphabetic));
            !read.contains(&Some(column))
                && labels.len() > 1
                && (recur || is_about_speakers(&self.names[column]))
        };
        let Some(column) = (0..self.names.len()).find(tells_apart) else {
            return Ok(());
        };
        let cause = format!(
            "the column {} may say who speaks",
            quote(&self.names[column])
        );
        Err(Error::new(cause, "call it `speaker`, or delete it").at_line(self.line))
    }

    /// The rows below the header that are neither blank nor the header again.
    fn rows(&self, text: &str) -> Result<Vec<Row>> {
        let body = text
            .splitn(self.line + 1, '\n')
            .nth(self.line)
            .unwrap_or_default();
        let mut rows = match self.separator {
            '\t' | ' ' => (self.line + 1..)
                .zip(body.lines())
                .map(|own| self.bare_row(own))
                .collect(),
            _ => self.quoted_rows(body)?,
        };
        rows.retain(|row: &Row| {
            let names = row.cells.iter().map(|cell| column_name(cell));
            row.cells.iter().any(|cell| !cell.trim().is_empty())
                && !names.eq(self.names.iter().map(String::as_str))
        });
        for row in &rows {
            let width = self.names.len();
            let has_more = row
                .cells
                .iter()
                .skip(width)
                .any(|cell| !cell.trim().is_empty());
            let has_text = self
                .column(TEXTS)
                .is_some_and(|column| column < row.cells.len());
            // An editor may trim the tab before an empty last cell.
            let is_trimmed = self.separator == '\t' && row.cells.len() + 1 == width && width > 2;
            if has_more || !has_text && !is_trimmed {
                let found = row.cells.len();
                let cause = format!("the row has {found} cells where {width} are expected");
                let remedy = "give every row the same columns, and quote a cell with a separator";
                return Err(Error::new(cause, remedy).at_line(row.line));
            }
        }
        Ok(rows)
    }

    /// Whisper does not escape quotation marks, so here they never join lines or cells.
    fn bare_row(&self, (line, text): (usize, &str)) -> Row {
        let unquoted = |cell: &str| {
            let inside = cell
                .strip_prefix('"')
                .and_then(|rest| rest.strip_suffix('"'));
            inside.map_or(cell.to_owned(), |inside| inside.replace("\"\"", "\""))
        };
        let most = if self.separator == ' ' {
            self.names.len()
        } else {
            usize::MAX
        };
        let cells = text.splitn(most, self.separator).map(unquoted).collect();
        Row { line, cells }
    }

    fn quoted_rows(&self, body: &str) -> Result<Vec<Row>> {
        let mut builder = csv::ReaderBuilder::new();
        builder
            .has_headers(false)
            .flexible(true)
            .delimiter(self.separator as u8);
        let mut rows = Vec::new();
        for record in builder.from_reader(body.as_bytes()).records() {
            let record = record.map_err(|error| Error::new(error.to_string(), "save it again"))?;
            let line = self.line + record.position().map_or(1, |own| own.line() as usize);
            // A quotation mark that is left open swallows the rows below it.
            let is_row = |text: &str| text.split(self.separator).count() >= self.names.len();
            if record.iter().any(|cell| cell.lines().skip(1).any(is_row)) {
                let cause = "a quotation mark opens a cell that runs into the next row";
                return Err(Error::new(cause, "close it or remove it").at_line(line));
            }
            let cells = record.iter().map(str::to_owned).collect();
            rows.push(Row { line, cells });
        }
        Ok(rows)
    }

    /// Whisper and whisper.cpp write whole milliseconds under `start` and `end`.
    fn units_per_second(&self, rows: &[Row]) -> f64 {
        let is_whole = |name| {
            let column = self.column(name);
            column.is_some_and(|at| rows.iter().all(|row| row.cell(at).parse::<u64>().is_ok()))
        };
        let is_whisper = self.column("text").is_some() && is_whole("start") && is_whole("end");
        if is_whisper || self.column("startms").is_some() {
            MILLISECONDS_PER_SECOND
        } else {
            1.0
        }
    }

    fn phrase(&self, row: &Row, units_per_second: f64) -> Result<Phrase> {
        let cell = |names| {
            self.column(names)
                .map(|at| row.cell(at))
                .filter(|own| !own.is_empty())
        };
        let seconds = |time| parse_seconds(time).map(|time| time / units_per_second);
        let time = |names| cell(names).map(seconds).transpose();
        let start = time(STARTS)?;
        let end = match time(ENDS)? {
            None => start
                .zip(time(DURATIONS)?)
                .map(|(start, length)| start + length),
            end => end,
        };
        let text = self.column(TEXTS).and_then(|column| row.cells.get(column));
        Ok(Phrase {
            line: row.line,
            key: cell(KEYS).map(str::to_owned),
            channel: cell("channel").map(str::to_owned),
            speaker: cell(SPEAKERS).map(|name| name.trim_end_matches(':').to_owned()),
            start,
            end,
            text: text.cloned().unwrap_or_default(),
        })
    }
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }
}
