//! The stretches of a recording in which one speaker talks.

use indexmap::IndexSet;

use crate::error::{quote, quote_all};
use crate::input::{Input, filled_lines, with_file};
use crate::table::{Cells, Shape, Table, find_column, parse_seconds};
use crate::transcript::textgrid;
use crate::{Argument, DataFile, Error, Result, Span};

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

/// Which segments of a file are wanted. A choice is needed only where the file offers several.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SegmentChoice {
    /// The speaker in an RTTM file or in a list's `speaker` column, or the tier of a TextGrid.
    pub speaker: Option<String>,
    /// The recording in an RTTM file or in a list's `recording` column.
    pub recording: Option<String>,
    /// The tier of a TextGrid, whose labelled intervals are the segments.
    pub tier: Option<String>,
}

/// Reads RTTM, a TextGrid or a list of `start end` times, which must have at least one segment.
///
/// The result is in time order. Segments that touch or overlap are merged.
pub fn read_segments(file: impl Into<DataFile>, choice: &SegmentChoice) -> Result<Vec<Span>> {
    with_file(file, |input| from_text(&input.text()?, choice))
}

struct Turn {
    recording: String,
    speaker: String,
    segment: Span,
}

fn from_text(text: &str, choice: &SegmentChoice) -> Result<Vec<Span>> {
    let mut segments: Vec<_> = if textgrid::recognise(text) {
        let intervals = textgrid::labelled_intervals(
            text,
            choice.tier.as_deref().or(choice.speaker.as_deref()),
        )?;
        intervals
            .iter()
            .map(|interval| Span {
                start: interval.start,
                end: interval.end,
            })
            .collect()
    } else {
        let is_rttm = filled_lines(text)
            .any(|(_, line)| rttm_turn_fields(line).is_some_and(|fields| fields.len() >= 8));
        let mut turns = if is_rttm {
            rttm_turns(text)?
        } else {
            listed_turns(text)?
        };
        let (recording, speaker) = (choice.recording.as_deref(), choice.speaker.as_deref());
        keep_one(&mut turns, "recording", recording, |turn| &turn.recording)
            .map_err(|error| error.cured_by(Argument::Recording))?;
        keep_one(&mut turns, "speaker", speaker, |turn| &turn.speaker)
            .map_err(|error| error.cured_by(Argument::SpeakerLabel))?;
        turns.into_iter().map(|turn| turn.segment).collect()
    };
    segments.retain(|segment| segment.end > segment.start);
    segments.sort_by(|a, b| a.start.total_cmp(&b.start));
    segments.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    if segments.is_empty() {
        return Err(Error::new(
            "the file has no segments",
            "give a line with a start and an end, in seconds, for each",
        ));
    }
    Ok(segments)
}

fn keep_one(
    turns: &mut Vec<Turn>,
    what: &str,
    wanted: Option<&str>,
    name: fn(&Turn) -> &String,
) -> Result<()> {
    let names: IndexSet<_> = turns.iter().map(|turn| name(turn).as_str()).collect();
    let remedy = || format!("choose one of {}", quote_all(&names));
    match wanted {
        _ if names.iter().all(|name| name.is_empty()) => {}
        None if names.len() > 1 => {
            return Err(Error::new(
                format!("the file has {} {what}s", names.len()),
                remedy(),
            ));
        }
        None => {}
        Some(wanted) if names.contains(wanted) => turns.retain(|turn| name(turn) == wanted),
        Some(wanted) => {
            return Err(Error::new(
                format!("the file has no {what} {}", quote(wanted)),
                remedy(),
            ));
        }
    }
    Ok(())
}

fn rttm_turn_fields(line: &str) -> Option<Vec<&str>> {
    let fields: Vec<_> = line.split_whitespace().collect();
    fields[0].eq_ignore_ascii_case("SPEAKER").then_some(fields)
}

/// `SPEAKER file channel start duration <NA> <NA> speaker …`; the other record types are not turns.
fn rttm_turns(text: &str) -> Result<Vec<Turn>> {
    const OTHER_TYPES: [&str; 14] = [
        ";;",
        "#",
        "SPKR-INFO",
        "SEGMENT",
        "NOSCORE",
        "NO_RT_METADATA",
        "LEXEME",
        "NON-LEX",
        "NON-SPEECH",
        "FILLER",
        "EDIT",
        "IP",
        "SU",
        "CB",
    ];
    let turn = |line: &str| match rttm_turn_fields(line).as_deref() {
        Some(&[_, recording, _, start, duration, _, _, speaker, ..]) => {
            let start = parse_seconds(start)?;
            let segment = Span {
                start,
                end: start + parse_seconds(duration)?,
            };
            Ok(Turn {
                recording: recording.to_owned(),
                speaker: speaker.to_owned(),
                segment,
            })
        }
        _ => Err(Error::new(
            format!("{} is not an RTTM line", quote(line)),
            "write `SPEAKER recording channel start duration <NA> <NA> speaker <NA> <NA>`",
        )),
    };
    filled_lines(text)
        .filter(|(_, line)| {
            !line.starts_with("A/P") && !OTHER_TYPES.iter().any(|other| line.starts_with(other))
        })
        .map(|(number, line)| turn(line).map_err(|error| error.at_line(number)))
        .collect()
}

/// `start end [speaker]` rows, or the columns that a header names.
fn listed_turns(text: &str) -> Result<Vec<Turn>> {
    let is_header = |names: &[String]| {
        find_column(names, STARTS)
            .and(find_column(names, ENDS).or(find_column(names, DURATIONS)))
            .is_some()
    };
    let mut table = Table::new(Input::new(text.as_bytes())?, &Shape::new(is_header))?;
    let start = table.column(STARTS).unwrap_or(0);
    let duration = table
        .column(DURATIONS)
        .filter(|_| table.column(ENDS).is_none());
    let end = table.column(ENDS).or(duration).unwrap_or(1);
    let speaker = if table.header.is_some() {
        table.column(&["speaker", "label"])
    } else {
        Some(2)
    };
    let recording = table.column(&["recording", "file"]);
    let width = table.header.as_ref().map(Vec::len);
    let turn = |row: &Cells| {
        // `1,5,2,5` is two times with decimal commas as much as it is four cells.
        let spills = |width| row.len() > width;
        if width.map_or(
            row.len() > 3 && parse_seconds(row.get(3)).is_ok() && parse_seconds(row.get(2)).is_ok(),
            spills,
        ) {
            return Err(row.wrong_width(width.unwrap_or(2)));
        }
        let start = parse_seconds(row.required(start, "start")?)?;
        let end = parse_seconds(row.required(end, "end")?)? + duration.map_or(0.0, |_| start);
        if end < start {
            return Err(Error::new(
                format!("the segment starts at {start} s and ends at {end} s"),
                "give an end after the start, not a duration",
            ));
        }
        let name = |column: Option<usize>| column.map_or("", |column| row.get(column)).to_owned();
        Ok(Turn {
            recording: name(recording),
            speaker: name(speaker),
            segment: Span { start, end },
        })
    };
    let (mut turns, mut row) = (Vec::new(), Cells::default());
    while table.next_row(&mut row)? {
        turns.push(turn(&row).map_err(|error| error.at_line(row.line))?);
    }
    Ok(turns)
}
