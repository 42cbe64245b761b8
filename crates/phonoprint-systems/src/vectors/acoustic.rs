//! The settings of the background mixtures behind acoustic vectors.

use std::sync::Arc;

use phonoprint_acoustic::{Cepstral, CepstralSettings, MllrSettings, ProsodySettings};
use phonoprint_settings::{Key, Kind, Result, Section};
use phonoprint_streams::{Side, View};

use crate::Context;
use crate::models::RELEVANCE;

pub(super) const COMPONENTS: Key = Key::new(
    "components",
    Kind::Integer(1, 4096),
    "Gaussians in each background mixture of an acoustic stream. For defaults see [acoustic systems](acoustic.md).",
);
pub(super) const ITERATIONS: Key =
    Key::new("iterations", Kind::Integer(1, 1000), "EM iterations of those mixtures.");

/// Reads the three keys that every kind of mixture has, over their defaults.
fn read(
    section: &mut Section,
    components: &mut usize,
    iterations: &mut usize,
    relevance: &mut f32,
) -> Result<()> {
    *components = section.or(&COMPONENTS, *components as i64)?;
    *iterations = section.or(&ITERATIONS, *iterations as i64)?;
    *relevance = section.or(&RELEVANCE, *relevance)?;
    Ok(())
}

pub(crate) fn cepstral_settings(section: &mut Section) -> Result<CepstralSettings> {
    let mut settings = CepstralSettings::default();
    read(section, &mut settings.components, &mut settings.iterations, &mut settings.relevance)
        .map(|()| settings)
}

pub(super) fn mllr_settings(section: &mut Section) -> Result<MllrSettings> {
    let mut settings = MllrSettings::default();
    read(section, &mut settings.components, &mut settings.iterations, &mut settings.prior).map(|()| settings)
}

pub(super) fn prosody_settings(section: &mut Section) -> Result<ProsodySettings> {
    let mut settings = ProsodySettings::default();
    read(section, &mut settings.components, &mut settings.iterations, &mut settings.relevance)
        .map(|()| settings)
}

pub(crate) fn fit_cepstral(
    settings: &CepstralSettings,
    view: &View,
    background: &[Side],
    context: &Context,
) -> crate::Result<Arc<Cepstral>> {
    let fit = || Cepstral::fit(settings, background.iter().map(|side| Ok(side.frames(view)?)));
    context.once(format!("{settings:?} {view:?}"), background, fit)
}
