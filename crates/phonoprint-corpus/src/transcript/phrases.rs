//! How phrases become utterances.

use super::labels::Labeller;
use super::margin::without_columns;
use super::markup::resolve_references;
use super::names::{Mark, bracketed_name};
use super::prose;
use super::remarks::without_remarks;
use super::signs::{starts_with_dash, unnamed_turn};
use super::speakers::{Openings, Verdict, unclear_name};
use super::stretch::{Line, Phrase};
use super::token::Utterance;
use crate::Result;
use crate::error::Place;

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
        return read_prose(with_named_speakers(phrases, labeller)?, labeller);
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
/// What is left must be prose.
///
/// A `NAME:` holds until the next one, unless the file repeats names on every cue. A diariser's
/// tag holds for its own phrase only.
pub(super) fn with_named_speakers(
    phrases: Vec<Phrase>,
    labeller: &Labeller<'_>,
) -> Result<Vec<Phrase>> {
    if phrases.iter().any(|phrase| phrase.speaker.is_some()) {
        return Ok(phrases);
    }
    let cues = Vec::from_iter(phrases.iter().map(|phrase| Line {
        number: phrase.line,
        text: &phrase.text,
        follows_gap: true,
    }));
    let openings = Openings::of(&cues);
    if !openings.are_labels() {
        if are_phrases(&phrases) {
            let lines = Line::of_phrases(&phrases);
            prose::refuse_turn_marks(&lines)?;
            if !labeller.is_format_stated {
                prose::fit(&lines, "the file's format")?;
            }
        }
        return Ok(phrases);
    }
    let names_hold = !openings.name_every_cue();
    let (mut current, mut last_named) = (None, None);
    let mut named = phrases.clone();
    for (phrase, verdict) in named.iter_mut().zip(openings.verdicts(true)) {
        match verdict {
            Verdict::Doubt(name) => return Err(unclear_name(name).at_line(phrase.line)),
            Verdict::Speech if starts_with_dash(phrase.text.trim_start()) => {
                return Err(unnamed_turn().at_line(phrase.line));
            }
            Verdict::Speech => {
                let in_cue = last_named.filter(|(cue, _)| {
                    phrase.start.is_some() && *cue == (phrase.line, phrase.start)
                });
                let speaker = current.or(in_cue.map(|(_, name)| name));
                if let Some(name) = bracketed_name(&phrase.text).filter(|_| current.is_none()) {
                    return Err(unclear_name(name).at_line(phrase.line));
                }
                phrase.speaker = speaker.map(str::to_owned);
            }
            Verdict::Name(opening) => {
                last_named = Some(((phrase.line, phrase.start), opening.name));
                phrase.speaker = Some(opening.name.to_owned());
                // After a tag, a space shows that one of Whisper's pieces starts a word.
                phrase.text = match opening.mark {
                    Mark::Tag => opening.speech.to_owned(),
                    _ => without_columns(opening.speech).to_owned(),
                };
                current = (names_hold && opening.mark != Mark::Tag).then_some(opening.name);
            }
        }
        openings
            .refuse_inner_name(&phrase.text)
            .at_line(phrase.line)?;
    }
    prose::fit_named(&Line::of_phrases(&named))?;
    Ok(named)
}
