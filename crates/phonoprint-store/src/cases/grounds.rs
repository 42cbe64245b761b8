//! Whether a store has grounds for a ratio, and what qualifies one.

use std::iter::zip;

use phonoprint_corpus::Argument;
use phonoprint_error::{Error, ErrorKind};
use phonoprint_extract::{SourceSpec, StreamSpec};
use phonoprint_report::in_numbers;
use phonoprint_systems::Rated;

use crate::Store;
use crate::disk::format::Screen;
use crate::population::content::Tokens;
use crate::population::layer::Population;

/// Why the store gives no ratio for any case, if it gives none.
pub(crate) fn lacking(store: &Store) -> Option<Error> {
    let reason = |text: &str| Error::new(ErrorKind::Refused, text);
    if let Some(text) = &store.population.withholds_ratios {
        Some(reason(text))
    } else if store.references.is_some() {
        None
    } else if store.is_ready_made() {
        let text = "the ready-made model's speakers were not chosen to be like this case; give references, who are \
            other speakers like those of the case";
        Some(reason(text).cured_by(Argument::References))
    } else if !can_check(store) && !store.has_same_conditions {
        let text = "this store reads no audio, so it cannot check how the samples were recorded; give references who \
            are like the case, or state that the samples were recorded and processed in the same conditions as the \
            background";
        Some(reason(text).cured_by(Argument::SameConditions))
    } else {
        None
    }
}

/// Why there is no ratio, if two samples' words or phones are too unlike the background's. `oddness` holds the sum of
/// the two samples' distances from it, for each of the population's contents.
pub(crate) fn unlike_background(population: &Population, oddness: &[f64]) -> Option<Error> {
    let (content, _) =
        zip(&population.contents, oddness).find(|&(content, &own)| !content.allows(own))?;
    let subject = match content.tokens {
        Tokens::Words => {
            "words and phrases are unlike the background's, as those of another genre are"
        }
        Tokens::Phones => {
            "sequences of phones are unlike the background's, as those of another language or accent are"
        }
    };
    let reason = format!(
        "the samples' {subject}, and that shared difference would be mistaken for a sign of one speaker; give \
         references who are like the case"
    );
    Some(Error::new(ErrorKind::Refused, reason).cured_by(Argument::References))
}

/// The caveats that apply to every ratio of the store.
pub(crate) fn caveats(store: &Store) -> Vec<String> {
    let mut notes = store.population.caveats();
    if store.references.is_none() && !can_check(store) && store.has_same_conditions {
        let note = "The user states that the samples were made as the background’s were: in the same language and \
            style, over the same channel and with the same processing. The program cannot check this, and the ratio \
            holds only if it is true.";
        notes.push(note.into());
    }
    let is_unchecked = |own: &Screen| {
        let mut contents = store.population.contents.iter();
        own.common_words.is_some()
            && !contents.any(|content| content.view.stream == own.view.stream)
    };
    if store.references.is_none() && store.population.screens.iter().any(is_unchecked) {
        let note = "This system cannot test whether the samples are the same kind of speech as the background, \
            because the background is too small or an earlier release trained the system. If they may be of another \
            kind, give references or train it again.";
        notes.push(note.into());
    }
    notes
}

/// What qualifies one ratio, whatever is decided on it.
pub(crate) fn notes_on_ratio(store: &Store, ratio: &Rated, group: Option<&str>) -> Vec<String> {
    let mut notes = caveats(store);
    if ratio.llr != ratio.unbounded {
        notes.push(match &store.references {
            Some(references) => format!(
                "The ratio is limited to {}, since {} references cannot test a stronger one. That is no sign that the \
                 evidence is stronger.",
                in_numbers(ratio.llr),
                references.len()
            ),
            None => store.population.background.note_on_limit(ratio.llr, group),
        });
    }
    notes
}

/// What it would take for the `upper` bound of `group` to reach the `needed` log ratio.
pub(crate) fn size_for(store: &Store, needed: f64, upper: f64, group: Option<&str>) -> String {
    let of_background = store.population.calibrator.bounds().upper;
    match &store.references {
        // The bound is the number of pairs of references.
        Some(references) if needed <= of_background => format!(
            "That takes a ratio of {}, and so {} references, where this store has {}.",
            in_numbers(needed),
            (0.5 + (0.25 + 2.0 * needed.exp()).sqrt()).ceil(),
            references.len()
        ),
        Some(_) => store
            .population
            .background
            .size_for(needed, of_background, None),
        None => store.population.background.size_for(needed, upper, group),
    }
}

/// Whether the store can test a sample against its background: by its signal, or by its words if that is all it reads.
fn can_check(store: &Store) -> bool {
    let is_typed = |stream: &StreamSpec| {
        let mut screens = store.population.screens.iter();
        matches!(stream.source, SourceSpec::Transcripts(_))
            && screens.any(|own| own.view.stream == stream.name && own.common_words.is_some())
    };
    let streams = || store.model.streams.values();
    streams().any(StreamSpec::has_audio) || streams().all(is_typed)
}
