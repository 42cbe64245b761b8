//! Where n-grams were spoken.

use ngram_counts::{lattice_occurrences, token_occurrences};
use phonoprint_corpus::Occurrence;

use super::counting::{Fault, best_tokens, shifted, utterances};
use super::loop_counts;
use crate::reading::segment::{Body, Segment};
use crate::{Error, Result, TokenSpec};

/// The phone loop has almost any n-gram somewhere. A place less likely than this is not given.
const LEAST_HEARD: f64 = 0.05;

/// Where each n-gram occurs. In CTC posteriors, only those on the best path are placed.
pub(crate) fn find(
    spec: &TokenSpec,
    segments: &[Segment],
    ngrams: &[Vec<String>],
) -> Result<Vec<Vec<Occurrence>>> {
    let mut found: Vec<Vec<Occurrence>> = vec![Vec::new(); ngrams.len()];
    for utterance in utterances(segments) {
        let origin = &utterance[0].origin;
        let places = in_utterance(spec, utterance, ngrams);
        for place in places.map_err(|fault| Error::bad_file(&origin.path, fault))? {
            if let Some(last) = found[place.ngram].last_mut()
                && place.span.is_none()
                && last.start.is_none()
                && last.utterance == origin.utterance
            {
                last.posterior += place.posterior;
                continue;
            }
            found[place.ngram].push(Occurrence {
                utterance: origin.utterance.clone(),
                start: place.span.map(|span| span.start),
                end: place.span.map(|span| span.end),
                posterior: place.posterior,
            });
        }
    }
    Ok(found)
}

fn in_utterance(
    spec: &TokenSpec,
    utterance: &[Segment],
    ngrams: &[Vec<String>],
) -> Result<Vec<ngram_counts::Occurrence>, Fault> {
    let mut places = match &utterance[0].body {
        Body::Lattice(lattice) if !spec.is_one_best => {
            lattice_occurrences(lattice, &spec.weights, &spec.rules, ngrams)?
        }
        Body::Likelihoods { heard, .. } if !spec.is_one_best => {
            let (lattice, weights) = (
                loop_counts::lattice(&heard.get()?.likelihoods)?,
                loop_counts::weights_for_places(),
            );
            let mut places = lattice_occurrences(&lattice, &weights, &spec.rules, ngrams)?;
            places.retain(|place| place.posterior >= LEAST_HEARD);
            places
        }
        _ => {
            let tokens = best_tokens(spec, utterance)?;
            return Ok(token_occurrences(tokens, &spec.rules, ngrams)?);
        }
    };
    for place in &mut places {
        place.span = place.span.map(|span| shifted(span, utterance[0].offset));
    }
    Ok(places)
}
