//! Counts and lattices from the phone loop's likelihoods.

use std::sync::Arc;

use htk_lattice::{Lattice, Weights};
use ngram_counts::Counts;
use phone_loop::{Counter, Likelihoods, PathWeights, PhoneLoop};

use crate::reading::segment::{Body, Segment};
use crate::{Error, Result, TokenSpec};

/// As for a lattice that states no weight of its language model.
const DEFAULT_SCALE: f64 = 0.1;
/// A lattice keeps the phones on paths within this many nats of the best.
const BEAM: f64 = 15.0;
/// Places are sought at this scale, at which a likely phone is one that a listener would hear.
const PLACES_SCALE: f64 = 0.5;

/// Fails if there would be too many n-grams.
pub(crate) fn counter(
    phone_loop: &Arc<PhoneLoop>,
    spec: &TokenSpec,
    order: usize,
) -> Result<Counter> {
    Counter::new(phone_loop.clone(), order, &spec.rules).map_err(|error| match error {
        phone_loop::Error::TooManyNgrams { .. } => {
            Error::setup(format!("{error}, with `tokenizer = \"pocketsphinx\"`"))
        }
        error => Error::setup(error),
    })
}

/// The expected n-grams of orders 1 to `order`, if the segments are the phone loop's.
pub(crate) fn count(
    spec: &TokenSpec,
    order: usize,
    segments: &[Segment],
) -> Result<Option<Counts>> {
    let Some(Body::Likelihoods { heard, .. }) = segments.first().map(|first| &first.body) else {
        return Ok(None);
    };
    let mut counter = counter(heard.get()?.likelihoods.phone_loop(), spec, order)?;
    let weights = PathWeights {
        scale: spec.weights.acoustic_scale.unwrap_or(DEFAULT_SCALE),
        phone_bonus: spec.phone_bonus,
    };
    for segment in segments {
        if let Body::Likelihoods { heard, .. } = &segment.body {
            (counter.add(&heard.get()?.likelihoods, weights))
                .map_err(|error| Error::bad_file(&segment.origin.path, error))?;
        }
    }
    counter.finish().map(Some).map_err(Error::setup)
}

pub(crate) fn lattice(likelihoods: &Likelihoods) -> Result<Lattice, phone_loop::Error> {
    likelihoods.lattice(BEAM)
}

/// The weights under which [`lattice`] shows where phones were spoken.
pub(crate) fn weights_for_places() -> Weights {
    Weights {
        acoustic_scale: Some(PLACES_SCALE),
        ..Weights::default()
    }
}
