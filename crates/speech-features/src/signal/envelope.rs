//! Measures of how the level rises and falls.

use super::frame::{Frame, level_at};
use super::statistics::{mean, quantile};

/// The frames over which changes of level are taken: within a phone, a syllable and a word.
const LAGS: [usize; 3] = [2, 8, 32];
/// Changes are followed down to this many decibels below loud speech.
const DEPTH: f32 = 25.0;
/// A gain control brings the levels at these quantiles together.
const QUANTILES: [f64; 5] = [0.3, 0.5, 0.7, 0.9, 0.99];
/// Only a gate or a lost packet ends speech more abruptly than speech does at these quantiles.
const ABRUPT: [f64; 2] = [0.97, 0.995];

pub(super) fn measure(frames: &[Frame]) -> Vec<f32> {
    let floor = level_at(frames, 0.92) - DEPTH;
    let mut values = Vec::new();
    for lag in LAGS {
        let pairs = frames.iter().zip(&frames[lag..]);
        let changes =
            pairs.map(|(earlier, later)| later.level.max(floor) - earlier.level.max(floor));
        let changes = changes.filter(|&change| change != 0.0);
        values.push(mean(changes.clone().map(f32::abs)).ln_1p());
        values.push(mean(changes.map(|change| f32::from(change > 0.0))));
    }
    let levels = QUANTILES.map(|share| level_at(frames, share));
    values.extend(levels.windows(2).map(|pair| (pair[1] - pair[0]).ln_1p()));
    let in_speech = frames.iter().filter(|frame| frame.level > floor);
    values.extend(ABRUPT.map(|share| quantile(in_speech.clone().map(|frame| frame.fall), share)));
    values
}
