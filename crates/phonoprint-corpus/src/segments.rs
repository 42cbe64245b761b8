//! The stretches of a recording in which one speaker talks.

use indexmap::IndexSet;

use crate::error::{Place, quote, quote_all};
use crate::input::{Input, filled_lines, with_file};
use crate::number::{parse_number, parse_seconds};
use crate::table::{Cells, Table, find_column};
use crate::transcript::tiers::{Tier, TierChoice, candidates, position};
use crate::transcript::{same_speaker, textgrid};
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
    /// The speaker in an RTTM file or in a list's `speaker` column. In a TextGrid it is the
    /// speaker of a tier, or else the text of intervals.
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
    let mut turns = if textgrid::is_textgrid(text) {
        textgrid_turns(&textgrid::tiers(text)?, choice)?
    } else if filled_lines(text).any(|(_, line)| rttm_fields(line).is_some()) {
        rttm_turns(text)?
    } else {
        listed_turns(text)?
    };
    let (recording, speaker) = (choice.recording.as_deref(), choice.speaker.as_deref());
    keep_one(&mut turns, "recording", recording, |turn| &turn.recording)
        .map_err(|error| error.cured_by(Argument::Recording))?;
    let speaker = speaker.map(|label| spelling(&turns, label)).transpose()?;
    keep_one(&mut turns, "speaker", speaker.as_deref(), |turn| {
        &turn.speaker
    })
    .map_err(|error| error.cured_by(Argument::SpeakerLabel))?;
    let mut segments: Vec<_> = turns.into_iter().map(|turn| turn.segment).collect();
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
        let cause = "the file has no segments";
        let remedy = "give a line with a start and an end, in seconds, for each";
        return Err(Error::new(cause, remedy));
    }
    Ok(segments)
}

/// How the file spells the speaker `label`.
fn spelling(turns: &[Turn], label: &str) -> Result<String> {
    let mut names: IndexSet<_> = turns.iter().map(|turn| turn.speaker.as_str()).collect();
    names.retain(|name| same_speaker(name, label));
    if names.len() > 1 {
        let cause = format!(
            "one speaker is spelled in several ways, {}",
            quote_all(&names)
        );
        return Err(Error::new(cause, "use one spelling"));
    }
    Ok(names.pop().unwrap_or(label).into())
}

fn keep_one(
    turns: &mut Vec<Turn>,
    what: &str,
    wanted: Option<&str>,
    name: fn(&Turn) -> &String,
) -> Result<()> {
    let names: IndexSet<_> = turns.iter().map(|turn| name(turn).as_str()).collect();
    let cause = match wanted {
        _ if names.is_empty() => return Ok(()),
        None if names.len() == 1 => return Ok(()),
        Some(wanted) if names.iter().all(|name| name.is_empty()) => {
            let cause = format!(
                "the file names no {what}, so {} cannot be chosen",
                quote(wanted)
            );
            return Err(Error::new(
                cause,
                "leave the choice out if all its times are wanted",
            ));
        }
        None => format!("the file has {} {what}s", names.len()),
        Some(wanted) if names.contains(wanted) => {
            turns.retain(|turn| name(turn) == wanted);
            return Ok(());
        }
        Some(wanted) => format!("the file has no {what} {}", quote(wanted)),
    };
    let remedy = format!("choose one of {}", quote_all(&names));
    Err(Error::new(cause, remedy))
}

/// A speaker has a tier of their own, or else their name is the text of intervals.
fn textgrid_turns(tiers: &[Tier], choice: &SegmentChoice) -> Result<Vec<Turn>> {
    let label = choice.speaker.as_deref();
    // With a speaker, the tier may be meant for the transcript that is being cut.
    let is_meant = |name: &&str| label.is_none() || !candidates(tiers, Some(name)).is_empty();
    let name = choice.tier.as_deref().filter(is_meant);
    let is_label = |text: &str| label.is_some_and(|label| same_speaker(text, label));
    let has_label = |tier: &Tier| tier.phrases.iter().any(|own| is_label(&own.text));
    let mut labelled = candidates(tiers, name);
    labelled.retain(|&index| has_label(&tiers[index]));
    let has_own_tier = label.is_some_and(|label| tiers.iter().any(|tier| tier.is_of(label)));
    let tier = match labelled[..] {
        [only] if !has_own_tier => &tiers[only],
        [_, _, ..] if !has_own_tier => {
            &tiers[position(
                tiers,
                TierChoice {
                    name,
                    speaker: None,
                },
            )?]
        }
        _ => {
            &tiers[position(
                tiers,
                TierChoice {
                    name,
                    speaker: label,
                },
            )?]
        }
    };
    let owner = label.filter(|label| tier.is_of(label));
    let has_names = match owner {
        Some(_) => is_named_for_turns(tier),
        None => label.is_some() || is_named_for_turns(tier) || has_few_texts(tier),
    };
    let mut turns = Vec::new();
    for interval in &tier.phrases {
        let speaker = match label {
            Some(label) if has_names && is_label(&interval.text) => label,
            _ if has_names => interval.text.trim(),
            _ => owner.unwrap_or_default(),
        };
        let (start, end) = (interval.start.unwrap_or(0.0), interval.end.unwrap_or(0.0));
        turns.push(Turn {
            recording: String::new(),
            speaker: speaker.to_owned(),
            segment: Span { start, end },
        });
    }
    Ok(turns)
}

fn is_named_for_turns(tier: &Tier) -> bool {
    const NAMES: [&str; 6] = [
        "speaker",
        "speakers",
        "turn",
        "turns",
        "diarization",
        "diarisation",
    ];
    NAMES.contains(&tier.name.to_lowercase().as_str())
}

/// Whether a few texts recur all through a tier, as names do and words do not.
fn has_few_texts(tier: &Tier) -> bool {
    const MOST_SPEAKERS: usize = 8;
    let texts: IndexSet<_> = tier.phrases.iter().map(|own| own.text.trim()).collect();
    texts.len() <= MOST_SPEAKERS && texts.len() * 2 <= tier.phrases.len()
}

/// The fields of an RTTM turn, up to its speaker.
fn rttm_fields(line: &str) -> Option<[&str; 8]> {
    let fields: [&str; 8] = *Vec::from_iter(line.split_whitespace()).first_chunk()?;
    fields[0].eq_ignore_ascii_case("SPEAKER").then_some(fields)
}

/// `SPEAKER file channel start duration <NA> <NA> speaker …`; the other record types are not turns.
fn rttm_turns(text: &str) -> Result<Vec<Turn>> {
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
fn listed_turns(text: &str) -> Result<Vec<Turn>> {
    let is_header = |names: &[String]| {
        let has = |wanted| find_column(names, wanted).is_some();
        has(STARTS) && (has(ENDS) || has(DURATIONS))
    };
    let mut table = Table::new(Input::new(text.as_bytes())?, is_header)?;
    let start = table.column(STARTS).unwrap_or(0);
    let is_duration = table.column(ENDS).is_none() && table.column(DURATIONS).is_some();
    let end = table.column(ENDS).or(table.column(DURATIONS)).unwrap_or(1);
    let speaker = match table.header {
        Some(_) => table.column(&["speaker", "label"]),
        None => Some(2),
    };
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
        Ok(Turn {
            recording: name(recording),
            speaker: name(speaker),
            segment: Span { start, end },
        })
    };
    let (mut turns, mut row) = (Vec::new(), Cells::default());
    while table.next_row(&mut row)? {
        turns.push(turn(&row).at_line(row.line)?);
    }
    Ok(turns)
}
