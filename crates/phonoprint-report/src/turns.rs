//! Speakers' turns, in the forms that can be corrected and read back as segments.

use std::collections::BTreeMap;

use phonoprint_corpus::{Span, Turn};

use crate::text::printable;
use crate::textgrid::{Tier, textgrid};

/// The turns as RTTM, to the millisecond.
pub fn turns_as_rttm(turns: &[Turn]) -> String {
    let field = |name: &str| printable(name).replace(char::is_whitespace, "_");
    let line = |turn: &Turn| {
        let [start, end] =
            [turn.segment.start, turn.segment.end].map(|time| (time * 1000.0).round() / 1000.0);
        let (recording, speaker) = (field(&turn.recording), field(&turn.speaker));
        format!(
            "SPEAKER {recording} 1 {start:.3} {:.3} <NA> <NA> {speaker} <NA> <NA>\n",
            end - start
        )
    };
    turns.iter().map(line).collect()
}

/// The turns as a TextGrid, with a tier for each speaker.
pub fn turns_as_textgrid(turns: &[Turn]) -> String {
    let mut by_speaker: BTreeMap<&str, Vec<Span>> = BTreeMap::new();
    for turn in turns {
        by_speaker
            .entry(&turn.speaker)
            .or_default()
            .push(turn.segment);
    }
    let tiers = by_speaker
        .into_iter()
        .map(|(name, places)| Tier::of_places(name, name, places));
    textgrid(tiers.collect())
}
