//! The stretches of a recording in which one speaker talks.

mod rows;
mod tiers;
mod turn;

use indexmap::IndexSet;

use crate::error::{quote, quote_all};
use crate::input::{filled_lines, with_file};
use crate::transcript::{same_speaker, textgrid};
use crate::{Argument, DataFile, Error, Result, Span};
use rows::{listed_turns, rttm_fields, rttm_turns};
use tiers::{chosen_tier, tier_turns, times_of_other_speakers};
pub use turn::{SegmentChoice, Turn};

/// Reads RTTM, a TextGrid or a list of `start end` times, which must have at least one segment.
///
/// The result is in time order. Segments that touch or overlap are merged. Times that the file
/// also gives to another speaker belong to neither, and are left out.
pub fn read_segments(file: impl Into<DataFile>, choice: &SegmentChoice) -> Result<Vec<Span>> {
    with_file(file, |input| from_text(&input.text()?, choice))
}

fn from_text(text: &str, choice: &SegmentChoice) -> Result<Vec<Span>> {
    let mut overlaid = Vec::new();
    let mut turns = if textgrid::is_textgrid(text) {
        let tiers = textgrid::tiers(text)?;
        let tier = chosen_tier(&tiers, choice)?;
        overlaid = times_of_other_speakers(&tiers, tier);
        tier_turns(tier, choice.speaker.as_deref())
    } else if filled_lines(text).any(|(_, line)| rttm_fields(line).is_some()) {
        rttm_turns(text)?
    } else {
        listed_turns(text)?
    };
    let (recording, speaker) = (choice.recording.as_deref(), choice.speaker.as_deref());
    keep_one(&mut turns, "recording", recording, |turn| &turn.recording)
        .map_err(|error| error.cured_by(Argument::Recording))?;
    let speaker = speaker.map(|label| spelling(&turns, label)).transpose()?;
    let others = keep_one(&mut turns, "speaker", speaker.as_deref(), |turn| {
        &turn.speaker
    })
    .map_err(|error| error.cured_by(Argument::SpeakerLabel))?;
    overlaid.extend(
        others
            .iter()
            .filter(|turn| !turn.speaker.is_empty())
            .map(|turn| turn.segment),
    );
    let segments = merged(turns.iter().map(|turn| turn.segment).collect());
    if segments.is_empty() {
        let cause = "the file has no segments";
        let remedy = "give a line with a start and an end, in seconds, for each";
        return Err(Error::new(cause, remedy));
    }
    let alone = without(&segments, &merged(overlaid));
    if alone.is_empty() {
        let cause = "the file gives all of this speaker's times to another speaker too";
        let remedy = "correct the times, or delete the rows or tiers that are not speech";
        return Err(Error::new(cause, remedy));
    }
    Ok(alone)
}

/// The spans in time order, joined where they touch.
fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| span.end > span.start);
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    spans
}

/// The parts of `spans` outside `others`. Both are merged.
fn without(spans: &[Span], others: &[Span]) -> Vec<Span> {
    /// An overlap or a remainder shorter than this comes from adding a start and a duration.
    const ROUNDING_SECONDS: f64 = 1e-9;
    let mut parts = Vec::new();
    for span in spans {
        let first = others.partition_point(|other| other.end <= span.start + ROUNDING_SECONDS);
        let overlaps = |other: &&Span| other.start < span.end - ROUNDING_SECONDS;
        let mut start = span.start;
        for other in others[first..].iter().take_while(overlaps) {
            parts.push(Span {
                start,
                end: other.start,
            });
            start = other.end;
        }
        parts.push(Span { start, ..*span });
    }
    parts.retain(|part| part.end - part.start > ROUNDING_SECONDS);
    parts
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

/// Keeps the turns of one speaker or recording, and gives back the others.
fn keep_one(
    turns: &mut Vec<Turn>,
    what: &str,
    wanted: Option<&str>,
    name: fn(&Turn) -> &String,
) -> Result<Vec<Turn>> {
    let names: IndexSet<_> = turns.iter().map(|turn| name(turn).as_str()).collect();
    let cause = match wanted {
        _ if names.is_empty() => return Ok(Vec::new()),
        None if names.len() == 1 => return Ok(Vec::new()),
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
            return Ok(turns.extract_if(.., |turn| name(turn) != wanted).collect());
        }
        Some(wanted) => format!("the file has no {what} {}", quote(wanted)),
    };
    let remedy = format!("choose one of {}", quote_all(&names));
    Err(Error::new(cause, remedy))
}
