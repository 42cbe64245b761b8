//! Training a mixture on a sample of the background.

use diag_gmm::{DiagGmm, Reservoir, TrainSettings};

use crate::Error;

/// A mixture gets at most one component for this many observations.
const OBSERVATIONS_PER_COMPONENT: usize = 20;

/// Trains with as many of the components asked for as the sample supports; `None` if not even one.
pub(crate) fn train(
    sample: &Reservoir,
    settings: &TrainSettings,
) -> Result<Option<DiagGmm>, Error> {
    let frames = sample.frames()?;
    let components = settings
        .components
        .min(frames.len() / OBSERVATIONS_PER_COMPONENT);
    if components == 0 {
        return Ok(None);
    }
    Ok(Some(DiagGmm::train(
        frames,
        &TrainSettings {
            components,
            ..settings.clone()
        },
    )?))
}

/// Checks training settings, and that the sample size called `name` leaves room for every component.
pub(crate) fn validate(
    settings: &TrainSettings,
    name: &'static str,
    size: usize,
) -> Result<(), Error> {
    settings.validate()?;
    let enough = size >= settings.components * OBSERVATIONS_PER_COMPONENT;
    Ok(diag_gmm::Error::require(
        enough,
        name,
        size as f64,
        "at least 20 for each component",
    )?)
}
