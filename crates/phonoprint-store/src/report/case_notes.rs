//! What the reader of a case report is warned of, and told about its evidence.

use phonoprint_extract::View;
use phonoprint_report::CaseValidation;

use crate::cases::compared::Compared;
use crate::cases::grounds::notes_on_ratio;
use crate::evidence::explain::notes_on_evidence;
use crate::model::layer::Model;
use crate::population::layer::Population;
use crate::store::{NOT_OF_REFERENCES, Store};

/// A group with fewer speakers than this leans mostly on the others' calibration.
const FEW_IN_A_GROUP: usize = 10;

/// All that qualifies the ratio. Unlike a verdict's notes, none is about a decision.
pub(crate) fn caveats_of_case(
    store: &Store,
    compared: &Compared,
    validation: Option<&CaseValidation>,
) -> Vec<String> {
    let (population, group) = (
        &store.population,
        compared.rating.comparison.group.as_deref(),
    );
    let mut caveats = notes_on_ratio(store, &compared.rating.ratio, group);
    caveats.extend(store.references.iter().map(|_| NOT_OF_REFERENCES.into()));
    let speakers = group.and_then(|group| population.background.group_speakers.get(group));
    if let Some(speakers) = speakers.filter(|&&speakers| speakers < FEW_IN_A_GROUP) {
        caveats.push(format!(
            "The group has only {speakers} speakers, so the calibration and the validation are mostly those \
             of other groups."
        ));
    }
    match validation {
        Some(validation) => caveats.extend(validation.warnings()),
        None => caveats.push(
            "This ratio has no validation. Train the system again, on more speakers if it had few."
                .into(),
        ),
    }
    caveats
}

/// How to read the evidence.
pub(crate) fn notes_on_case(
    model: &Model,
    population: &Population,
    compared: &Compared,
) -> Vec<String> {
    let mut notes = Vec::new();
    let has_words = model.streams.values().any(|stream| stream.tokens.has_words);
    if has_words
        && compared
            .known
            .iter()
            .any(|side| side.condition() != compared.questioned.condition())
    {
        notes.push(
            "The samples are nearest to different conditions, which by itself makes their values differ. \
             The population is shown in the questioned sample’s.",
        );
    }
    if has_words {
        notes.push(
            "The words are those of the transcripts, which the program cannot check. A content word may \
             belong to the topic, and any word to the occasion, and not to the speaker.",
        );
    }
    if model.needs().views().any(View::is_prose) {
        notes.push(
            "Words are counted in one spelling and split at hyphens, so “uh-huh” is “uh” and “huh”, and the \
             system’s count of words differs from the file’s.",
        );
    }
    if model
        .streams
        .values()
        .any(|stream| !stream.tokens.has_words)
    {
        notes.push(
            "Phones and their times are those of a recogniser or of the files, and the program cannot \
             check them. The IPA is the usual value of a label, and no transcription of what was said.",
        );
    }
    let notes = notes.into_iter().map(String::from);
    [note_on_score(model, population, compared)]
        .into_iter()
        .chain(notes)
        .chain(notes_on_evidence(model))
        .collect()
}

fn note_on_score(model: &Model, population: &Population, compared: &Compared) -> String {
    let comparison = &compared.rating.comparison;
    let parts = &comparison.trials;
    if model.file.reports_ratio_as_score {
        return "This system’s score is the natural logarithm of the ratio. What belongs to no one kind of evidence is what the calibration, \
                the conditions, any references and the limits add."
            .into();
    }
    let mut text = "The score is what the system makes of the two samples as wholes.".to_owned();
    if parts.len() > 1 {
        let mean = parts.iter().map(|part| part.scores[0]).sum::<f64>() / parts.len() as f64;
        text += &format!(
            " They are longer than the calibration knows, so the ratio comes from {} comparisons of shorter \
             pieces, whose mean score is {mean:.3}.",
            parts.len()
        );
    }
    if compared.rating.with_references.is_some() {
        return text + " The ratio weighs it against what the references score with each sample.";
    }
    text += &match population.calibrator.neutral_score(comparison) {
        Some(neutral) => format!(
            " In these conditions and lengths, a score of {neutral:.3} supports neither proposition."
        ),
        None => {
            " In these conditions and lengths, the calibration takes no score for evidence.".into()
        }
    };
    text
}
