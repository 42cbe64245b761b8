//! A speaker's turns in the tiers of a TextGrid.

use indexmap::IndexSet;

use super::turn::{SegmentChoice, Turn};
use crate::transcript::same_speaker;
use crate::transcript::tiers::{Tier, TierChoice, candidates, position};
use crate::{Result, Span};

/// A speaker has a tier of their own, or else their name is the text of intervals.
pub(super) fn chosen_tier<'a>(tiers: &'a [Tier], choice: &SegmentChoice) -> Result<&'a Tier> {
    let label = choice.speaker.as_deref();
    // With a speaker, the tier may be meant for the transcript that is being cut.
    let is_meant = |name: &&str| label.is_none() || !candidates(tiers, Some(name)).is_empty();
    let name = choice.tier.as_deref().filter(is_meant);
    let is_label = |text: &str| label.is_some_and(|label| same_speaker(text, label));
    let has_label = |tier: &Tier| tier.phrases.iter().any(|own| is_label(&own.text));
    let mut labelled = candidates(tiers, name);
    labelled.retain(|&index| has_label(&tiers[index]));
    let has_own_tier = label.is_some_and(|label| tiers.iter().any(|tier| tier.is_of(label)));
    let speaker = match labelled[..] {
        [only] if !has_own_tier => return Ok(&tiers[only]),
        [_, _, ..] if !has_own_tier => None,
        _ => label,
    };
    Ok(&tiers[position(tiers, TierChoice { name, speaker })?])
}

/// The intervals of every other speaker who has a tier, if `own` is a speaker's tier.
pub(super) fn times_of_other_speakers(tiers: &[Tier], own: &Tier) -> Vec<Span> {
    let Some(speaker) = speaker_of(own) else {
        return Vec::new();
    };
    let is_of_other = |tier: &&Tier| speaker_of(tier).is_some_and(|other| other != speaker);
    let intervals = tiers
        .iter()
        .filter(is_of_other)
        .flat_map(|tier| &tier.phrases);
    intervals
        .filter_map(|own| {
            Some(Span {
                start: own.start?,
                end: own.end?,
            })
        })
        .collect()
}

/// Whose a tier is: what its name says besides the kind of annotation, as `Ann-words` says `ann`.
fn speaker_of(tier: &Tier) -> Option<String> {
    const KINDS: &str = "annotation comment event gloss ipa mau noise note ort orthography phone \
        phoneme phrase segment sentence silence speech syllable text tone topic transcript \
        transcription translation utterance vad vowel word";
    let name = tier.speaker.as_ref().unwrap_or(&tier.name).to_lowercase();
    let is_kind = |word: &str| {
        KINDS
            .split(' ')
            .any(|kind| kind == word.trim_end_matches('s'))
    };
    let words = name
        .split([' ', '-', '_', '@', '.', '/'])
        .filter(|word| !word.is_empty() && !is_kind(word));
    let speaker = Vec::from_iter(words).join(" ");
    (!speaker.is_empty() && !tier.is_secondary && !is_named_for_turns(tier)).then_some(speaker)
}

pub(super) fn tier_turns(tier: &Tier, label: Option<&str>) -> Vec<Turn> {
    let is_label = |text: &str| label.is_some_and(|label| same_speaker(text, label));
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
    turns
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
