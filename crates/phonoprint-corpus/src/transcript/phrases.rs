//! Stretches of speech as a file gives them, and how they become utterances.

use super::labels::Labeller;
use super::markup::resolve_references;
use super::names::{Style, are_speakers, split_name, unclear_name, unclear_names};
use super::remarks::without_remarks;
use super::token::Utterance;
use crate::error::Place;
use crate::{Error, Result};

/// A cue, row, interval or turn.
#[derive(Debug, Clone, Default)]
pub(crate) struct Phrase {
    pub line: usize,
    pub key: Option<String>,
    pub channel: Option<String>,
    pub speaker: Option<String>,
    pub start: Option<f64>,
    pub end: Option<f64>,
    pub text: String,
}

impl Phrase {
    pub fn has_several_words(&self) -> bool {
        self.text.trim().contains(char::is_whitespace)
    }

    fn has_same_source(&self, other: &Self) -> bool {
        self.key == other.key && self.channel == other.channel && self.speaker == other.speaker
    }
}

/// Whether these are phrases and not single labels. Up to a quarter of labels may hold a space.
pub(super) fn are_phrases(phrases: &[Phrase]) -> bool {
    let several = phrases.iter().filter(|phrase| phrase.has_several_words());
    several.count() * 4 > phrases.len()
}

/// Each phrase of prose is an utterance. Single labels make one for as long as the speaker stays.
pub(super) fn read_prose_or_labels(
    phrases: Vec<Phrase>,
    labeller: &mut Labeller<'_>,
) -> Result<Vec<Utterance>> {
    let phrases = Vec::from_iter(
        phrases
            .into_iter()
            .filter(|own| !own.text.trim().is_empty()),
    );
    if are_phrases(&phrases) {
        return read_prose(with_named_speakers(phrases)?, labeller);
    }
    let runs = phrases.chunk_by(Phrase::has_same_source);
    runs.map(|run| utterance(run, labeller)).collect()
}

/// An utterance for each phrase that holds more than remarks.
pub(super) fn read_prose(
    phrases: Vec<Phrase>,
    labeller: &mut Labeller<'_>,
) -> Result<Vec<Utterance>> {
    let mut utterances = Vec::new();
    for mut phrase in phrases {
        if phrase.text.contains("[SPEAKER_TURN]") {
            return Err(unnamed_turn().at_line(phrase.line));
        }
        phrase.text = without_remarks(&resolve_references(&phrase.text));
        if !phrase.text.trim().is_empty() {
            utterances.push(utterance(&[phrase], labeller)?);
        }
    }
    Ok(utterances)
}

/// One utterance of phrases that have the same source.
pub(super) fn utterance(run: &[Phrase], labeller: &mut Labeller<'_>) -> Result<Utterance> {
    let mut utterance = Utterance::default();
    if let Some(first) = run.first() {
        utterance = Utterance::starting(first.line, first.key.as_deref());
        utterance.channel.clone_from(&first.channel);
        utterance.speaker.clone_from(&first.speaker);
    }
    for phrase in run {
        let pushed = labeller.push(
            &mut utterance.tokens,
            &phrase.text,
            phrase.start,
            phrase.end,
        );
        pushed.at_line(phrase.line)?;
    }
    Ok(utterance)
}

/// Moves names from the start of the text to `speaker`, unless the file names speakers otherwise.
///
/// A `NAME:` holds until the next one. A diariser's tag holds for its own phrase only.
pub(super) fn with_named_speakers(phrases: Vec<Phrase>) -> Result<Vec<Phrase>> {
    let names: Vec<_> = phrases.iter().map(|own| split_name(&own.text)).collect();
    if phrases.iter().any(|phrase| phrase.speaker.is_some()) || !are_speakers(&names) {
        return Ok(phrases);
    }
    if let Some(index) = unclear_names(&names)
        .into_iter()
        .position(|is_unclear| is_unclear)
        && let Some(named) = names[index]
    {
        return Err(unclear_name(named.name).at_line(phrases[index].line));
    }
    let mut current = None;
    let mut named_phrases = phrases.clone();
    for (phrase, named) in named_phrases.iter_mut().zip(names) {
        phrase.speaker = named.map(|named| named.name).or(current).map(str::to_owned);
        if let Some(named) = named {
            phrase.text = named.speech.to_owned();
            current = (named.style != Style::Diariser).then_some(named.name);
        }
    }
    Ok(named_phrases)
}

/// The error for a change of speaker that names nobody.
pub(super) fn unnamed_turn() -> Error {
    let cause = "the speaker changes here, but the file does not say who speaks";
    Error::new(cause, "start each turn with `NAME:`")
}
