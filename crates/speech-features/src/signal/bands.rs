//! Measures of the levels in bands.

use std::array::from_fn;
use std::f32::consts::PI;

use super::frame::{BANDS, Frame, between, level_at};
use super::statistics::{averaged, mean, quantile, spread};

/// The quantiles of a band's level that stand for its speech and for its noise.
const LOUD: f64 = 0.92;
const QUIET: f64 = 0.05;
/// A band this many decibels below the loudest holds nothing, and how far below says nothing.
const EMPTY: f32 = 50.0;
const CEPSTRA: usize = 16;
/// Changes are taken over this many frames, whose windows hardly overlap.
const LAG: usize = 2;

pub(super) fn raise_empty(frames: &mut [Frame]) {
    let floor = levels(frames, LOUD).into_iter().fold(f32::MIN, f32::max) - EMPTY;
    for level in frames.iter_mut().flat_map(|frame| &mut frame.bands) {
        *level = level.max(floor);
    }
}

/// The level of speech in pairs of bands, against that in the telephone band.
pub(super) fn spectrum(frames: &[Frame]) -> Vec<f32> {
    let overall = level_at(frames, LOUD);
    averaged(&levels(frames, LOUD).map(|level| level - overall), 2)
}

/// How far the level falls from speech to noise, in threes of bands.
pub(super) fn falls(frames: &[Frame]) -> Vec<f32> {
    let (loud, quiet) = (levels(frames, LOUD), levels(frames, QUIET));
    averaged(&from_fn::<_, BANDS, _>(|band| loud[band] - quiet[band]), 3)
}

/// In the louder half of the frames: the log spreads of the cepstra, those of their changes, and
/// how much bands flicker against their neighbours, which a codec's holes make them do.
pub(super) fn variation(frames: &[Frame]) -> Vec<f32> {
    let louder = between(frames, 0.5, 1.0);
    let changes = |values: &[f32]| -> Vec<f32> {
        louder
            .iter()
            .map(|&at| values[at] - values[at.saturating_sub(LAG)])
            .collect()
    };
    let (mut spreads, mut speeds) = (Vec::new(), Vec::new());
    for order in 1..=CEPSTRA {
        let cosines: [f32; BANDS] =
            from_fn(|band| (PI * order as f32 * (band as f32 + 0.5) / BANDS as f32).cos());
        let project = |frame: &Frame| {
            frame
                .bands
                .iter()
                .zip(cosines)
                .map(|(level, cosine)| level * cosine)
                .sum()
        };
        let cepstrum: Vec<f32> = frames.iter().map(project).collect();
        spreads.push(spread(louder.iter().map(|&at| cepstrum[at])).ln_1p());
        speeds.push(spread(changes(&cepstrum).into_iter()).ln_1p());
    }
    let flicker = |band: usize| {
        let steps = Vec::from_iter(
            frames
                .iter()
                .map(|frame| frame.bands[band] - frame.bands[band - 1]),
        );
        mean(changes(&steps).into_iter().map(f32::abs)).ln_1p()
    };
    let flickers: Vec<f32> = (1..BANDS).map(flicker).collect();
    [
        averaged(&spreads, 2),
        averaged(&speeds, 4),
        averaged(&flickers, 4),
    ]
    .concat()
}

fn levels(frames: &[Frame], share: f64) -> [f32; BANDS] {
    from_fn(|band| quantile(frames.iter().map(|frame| frame.bands[band]), share))
}
