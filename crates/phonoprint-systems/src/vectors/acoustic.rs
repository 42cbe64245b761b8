//! The settings of the background mixtures behind acoustic vectors.

use std::sync::Arc;

use phonoprint_acoustic::{Cepstral, CepstralSettings, MllrSettings, ProsodySettings};
use phonoprint_extract::{Side, View};
use phonoprint_settings::{Key, Kind, Result, Section};

use crate::Context;
use crate::models::RELEVANCE;

const COMPONENTS: Key = Key::new(
    "components",
    Kind::Integer(1, 4096),
    "Gaussians in each background mixture of an acoustic stream. For defaults see [acoustic systems](acoustic.md).",
);
const ITERATIONS: Key = Key::new(
    "iterations",
    Kind::Integer(1, 1000),
    "EM iterations of those mixtures.",
);

const SAMPLE: Key = Key::new(
    "sample",
    Kind::Integer(100, 100_000_000),
    "The most background frames, or runs of syllables, that one of them is trained on.",
);
const MEASURES: Key = Key::new(
    "measures",
    Kind::List(&Kind::Text),
    "The [prosodic measures](acoustic.md#syllables) to model. Default: all.",
);
const LONGEST_RUN: Key = Key::new(
    "longest_run",
    Kind::Integer(1, 5),
    "The most syllables in a prosodic run. Default 3.",
);

pub(super) const KEYS: &[Key] = &[COMPONENTS, ITERATIONS, SAMPLE, MEASURES, LONGEST_RUN];

/// Reads the keys that every kind of mixture has, over their defaults: the components, iterations and
/// sample, then the relevance.
fn read(section: &mut Section, sizes: [&mut usize; 3], relevance: &mut f32) -> Result<()> {
    for (key, size) in [COMPONENTS, ITERATIONS, SAMPLE].iter().zip(sizes) {
        *size = section.or(key, *size as i64)?;
    }
    *relevance = section.or(&RELEVANCE, *relevance)?;
    Ok(())
}

pub(crate) fn cepstral_settings(section: &mut Section) -> Result<CepstralSettings> {
    let mut own = CepstralSettings::default();
    read(
        section,
        [
            &mut own.components,
            &mut own.iterations,
            &mut own.max_frames,
        ],
        &mut own.relevance,
    )?;
    Ok(own)
}

pub(super) fn mllr_settings(section: &mut Section) -> Result<MllrSettings> {
    let mut own = MllrSettings::default();
    read(
        section,
        [
            &mut own.components,
            &mut own.iterations,
            &mut own.max_frames,
        ],
        &mut own.prior,
    )?;
    Ok(own)
}

pub(super) fn prosody_settings(section: &mut Section) -> Result<ProsodySettings> {
    let mut own = ProsodySettings::default();
    read(
        section,
        [&mut own.components, &mut own.iterations, &mut own.max_runs],
        &mut own.relevance,
    )?;
    own.longest_run = section.or(&LONGEST_RUN, own.longest_run as i64)?;
    own.measures = section.optional(&MEASURES)?.unwrap_or(own.measures);
    Ok(own)
}

pub(crate) fn fit_cepstral(
    settings: &CepstralSettings,
    view: &View,
    background: &[Side],
    context: &Context,
) -> crate::Result<Arc<Cepstral>> {
    let fit = || {
        Cepstral::fit(
            settings,
            background.iter().map(|side| Ok(side.frames(view)?)),
        )
    };
    context.once(format!("{settings:?} {view:?}"), background, fit)
}
