//! Turns in RTTM and in lists of times.

use super::turn::Turn;
use crate::error::{Place, quote};
use crate::input::{Input, filled_lines};
use crate::number::{parse_number, parse_seconds};
use crate::table::{Cells, Table, find_column};
use crate::transcript::fields::is_about_speakers;
use crate::{Error, Result, Span};

const STARTS: &[&str] = &[
    "start",
    "begin",
    "starttime",
    "begintime",
    "starts",
    "onset",
    "tmin",
    "from",
];
const ENDS: &[&str] = &["end", "stop", "endtime", "ends", "tmax", "to"];
const DURATIONS: &[&str] = &["duration", "dur", "durations", "length"];

/// The fields of an RTTM turn, up to its speaker.
pub(super) fn rttm_fields(line: &str) -> Option<[&str; 8]> {
    let fields: [&str; 8] = *Vec::from_iter(line.split_whitespace()).first_chunk()?;
    fields[0].eq_ignore_ascii_case("SPEAKER").then_some(fields)
}

/// `SPEAKER file channel start duration <NA> <NA> speaker …`; the other record types are not turns.
pub(super) fn rttm_turns(text: &str) -> Result<Vec<Turn>> {
    const COMMENTS: [&str; 2] = [";;", "#"];
    const REGIONS: [&str; 4] = ["SPKR-INFO", "SEGMENT", "NOSCORE", "NO_RT_METADATA"];
    const WORDS: [&str; 3] = ["LEXEME", "NON-LEX", "NON-SPEECH"];
    const STRUCTURE: [&str; 6] = ["FILLER", "EDIT", "IP", "SU", "CB", "A/P"];
    let others = [&COMMENTS[..], &REGIONS, &WORDS, &STRUCTURE].concat();
    let mut turns = Vec::new();
    for (number, line) in filled_lines(text) {
        if !others.iter().any(|other| line.starts_with(other)) {
            turns.push(rttm_turn(line).at_line(number)?);
        }
    }
    Ok(turns)
}

fn rttm_turn(line: &str) -> Result<Turn> {
    // A space in a name shifts the fields after it.
    let is_value =
        |field: &str| field.eq_ignore_ascii_case("<NA>") || parse_number(field).is_some();
    let is_in_place = |fields: &[&str; 8]| {
        let [.., spelling, subtype, _] = fields;
        let last: Vec<_> = line.split_whitespace().skip(fields.len()).collect();
        [spelling, subtype]
            .iter()
            .all(|field| parse_number(field).is_none())
            && last.len() <= 2
            && last.into_iter().all(is_value)
    };
    let fields = rttm_fields(line).filter(is_in_place);
    let Some([_, recording, _, start, duration, _, _, speaker]) = fields else {
        let cause = format!("{} is not an RTTM line", quote(line));
        let remedy = "write `SPEAKER recording channel start duration <NA> <NA> speaker <NA> <NA>`, \
                      with no space inside a name";
        return Err(Error::new(cause, remedy));
    };
    let start = parse_seconds(start)?;
    let end = start + parse_seconds(duration)?;
    Ok(Turn {
        recording: recording.to_owned(),
        speaker: speaker.to_owned(),
        segment: Span { start, end },
    })
}

/// `start end [speaker]` rows, or the columns that a header names.
pub(super) fn listed_turns(text: &str) -> Result<Vec<Turn>> {
    let is_header = |names: &[String]| {
        let has = |wanted| find_column(names, wanted).is_some();
        has(STARTS) && (has(ENDS) || has(DURATIONS))
    };
    let mut table = Table::new(Input::new(text.as_bytes())?, is_header)?;
    let start = table.column(STARTS).unwrap_or(0);
    let is_duration = table.column(ENDS).is_none() && table.column(DURATIONS).is_some();
    let end = table.column(ENDS).or(table.column(DURATIONS)).unwrap_or(1);
    let speaker = match &table.header {
        Some(names) => (table.column(&["speaker", "label"]))
            .or_else(|| names.iter().position(|name| is_about_speakers(name))),
        None => Some(2),
    };
    let lines: Vec<_> = text.lines().collect();
    let recording = table.column(&["recording", "file"]);
    let width = table.header.as_ref().map(Vec::len);
    let turn = |row: &Cells| {
        // `1,5,2,5` is two times with decimal commas as much as it is four cells.
        let has_four_times = (2..4).all(|column| parse_seconds(row.get(column)).is_ok());
        if width.map_or(has_four_times, |width| row.len() > width) {
            return Err(row.wrong_width(width.unwrap_or(2)));
        }
        let start = parse_seconds(row.required(start, "start")?)?;
        let end = parse_seconds(row.required(end, "end")?)? + if is_duration { start } else { 0.0 };
        if end < start {
            let cause = format!("the segment starts at {start} s and ends at {end} s");
            return Err(Error::new(
                cause,
                "give an end after the start, not a duration",
            ));
        }
        let name = |column: Option<usize>| column.map_or("", |column| row.get(column)).to_owned();
        let mut speaker = name(speaker);
        // Where spaces part the cells, a name runs to the end of the line or to a confidence.
        let line = lines.get(row.line - 1).copied().unwrap_or_default();
        if width.is_none() && !line.contains('\t') && line.split_whitespace().eq(row.iter()) {
            let is_confidence =
                |cell: &str| cell.contains(['.', ',']) && parse_number(cell).is_some();
            for cell in row.iter().skip(3).take_while(|cell| !is_confidence(cell)) {
                speaker.extend([" ", cell]);
            }
        }
        Ok(Turn {
            recording: name(recording),
            speaker,
            segment: Span { start, end },
        })
    };
    let (mut turns, mut row) = (Vec::new(), Cells::default());
    while table.next_row(&mut row)? {
        turns.push(turn(&row).at_line(row.line)?);
    }
    Ok(turns)
}
