//! Training a mixture on a sample of the background.

use crate::error::{Result, require};
use crate::gmm::{DiagGmm, Reservoir, TrainSettings};

/// A mixture gets at most one component for this many observations.
const OBSERVATIONS_PER_COMPONENT: usize = 20;

/// Trains with as many of the components asked for as the sample supports; `None` if not even one.
pub(crate) fn train(sample: &Reservoir, mut settings: TrainSettings) -> Result<Option<DiagGmm>> {
    let frames = sample.frames()?;
    let supported = frames.len() / OBSERVATIONS_PER_COMPONENT;
    if supported == 0 {
        return Ok(None);
    }
    settings.components = settings.components.min(supported);
    DiagGmm::train(frames, &settings).map(Some)
}

/// Checks training settings, and that the sample size called `name` leaves room for every component.
pub(crate) fn validate(settings: &TrainSettings, name: &'static str, size: usize) -> Result<()> {
    settings.validate()?;
    let enough = size >= settings.components * OBSERVATIONS_PER_COMPONENT;
    require(enough, name, size as f64, "at least 20 for each component")
}
