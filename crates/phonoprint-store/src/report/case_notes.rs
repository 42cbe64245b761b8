//! What the reader of a case report is warned of, and told about its evidence.

use phonoprint_extract::View;
use phonoprint_report::CaseValidation;

use crate::cases::compared::Compared;
use crate::cases::grounds::notes_on_ratio;
use crate::evidence::explain::notes_on_evidence;
use crate::model::layer::Model;
use crate::population::layer::Population;
use crate::references::party::doubts;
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
    if let (Some(references), Some(case)) = (&store.references, &compared.rating.with_references) {
        caveats.extend(doubts(references, case));
    }
    caveats.extend(store.references.iter().map(|_| NOT_OF_REFERENCES.into()));
    let speakers = group.and_then(|group| population.background.group_speakers.get(group));
    if let Some(speakers) = speakers.filter(|&&speakers| speakers < FEW_IN_A_GROUP) {
        caveats.push(format!(
            "The background has only {speakers} speakers in the known speaker’s group, so the ratio and the error \
             rates rest mostly on speakers of other groups."
        ));
    }
    match validation {
        Some(validation) => caveats.extend(validation.warnings()),
        None => caveats.push(
            "This system has no record of tests, so its error rates are unknown. It should be trained again, on more \
             speakers if it had few."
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
            .any(|side| side.condition != compared.questioned.condition)
    {
        notes.push(
            "The samples seem to have been recorded or typed in different ways, which by itself makes their values \
             differ. The population’s values are shown for the way that is most like the questioned sample.",
        );
    }
    if has_words {
        notes.push(
            "The words are taken from the transcripts, which the program cannot check. A word may have been used \
             because of the topic or the occasion, and not because it is a habit of the speaker.",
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
            "The phones and their times come from an automatic recogniser or from the files that were supplied, and \
             the program cannot check them. Each phone is shown by the recogniser’s label. A phonetic symbol between \
             slashes gives the usual sound of that label, and is not a transcription of what was said.",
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
        return "This system’s score is the natural logarithm of the ratio. The remainder in the table is what the \
            calibration, the recording conditions, any references and the limits add to it."
            .into();
    }
    let mut text =
        "The score measures how alike the two whole samples are. It is not the ratio.".to_owned();
    if parts.len() > 1 {
        let mean = parts.iter().map(|part| part.scores[0]).sum::<f64>() / parts.len() as f64;
        text += &format!(
            " There is more speech than the system was calibrated for, so it was divided, and the ratio comes from {} \
             comparisons of the pieces, whose mean score is {mean:.3}.",
            parts.len()
        );
    }
    if compared.rating.with_references.is_some() {
        return text
            + " The ratio depends on how far the score stands above or below the scores that the references get with \
            each sample.";
    }
    text += &match population.calibrator.neutral_score(comparison) {
        Some(neutral) => format!(
            " For samples of this kind and length, a score of {neutral:.3} would favour neither the same speaker nor \
             different speakers."
        ),
        None => {
            " For samples of this kind and length, the tests gave no grounds to treat any score as evidence.".into()
        }
    };
    text
}
