//! Speech detection from energy in the telephone band.

use std::ops::Range;
use std::sync::LazyLock;

use crate::Error;
use crate::lanes::dot;
use crate::spectrum::{BIN_HZ, BINS, emphasis, for_each_spectrum};

/// 300 to 3400 Hz: clear of hum and hiss, and the same on any channel.
const BAND: Range<usize> = (300.0 / BIN_HZ) as usize + 1..(3400.0 / BIN_HZ) as usize + 1;
/// Levels below this are digital silence: quieter than 16-bit rounding noise.
pub(crate) const SILENCE_DB: f32 = 20.0;
/// Frames either side over which levels are averaged.
const SMOOTHING: usize = 2;
/// Frames kept either side of speech.
const MARGIN: usize = 3;
/// Steady noise stays within this much of its floor.
const MIN_RISE_DB: f32 = 4.0;
/// The noise floor is the level of the quietest twentieth of the frames.
const FLOOR_QUANTILE: f64 = 0.05;
/// The speech peaks leave out the loudest hundredth, which may be clicks.
const PEAK_QUANTILE: f64 = 0.99;
/// Where the threshold lies between the noise floor (0) and the speech peaks (1).
const THRESHOLD_SHARE: f32 = 0.25;

/// Undoes pre-emphasis, which would favour hiss over vowels.
static WEIGHTS: LazyLock<Vec<f32>> =
    LazyLock::new(|| BAND.map(|bin| 1.0 / emphasis(bin)).collect());

/// Says of each frame whether it is speech.
///
/// The threshold follows the piece's own noise floor and peaks, so gain and steady noise matter little,
/// and a piece of steady noise or silence has no speech. Other loud sounds count as speech.
///
/// # Errors
/// If the piece is too long or a sample is not a usable number.
pub fn detect_speech(samples: &[f32]) -> Result<Vec<bool>, Error> {
    Ok(speech_from_levels(&band_levels(samples)?))
}

/// Each frame's [`band_level`].
pub(crate) fn band_levels(samples: &[f32]) -> Result<Vec<f32>, Error> {
    let mut levels = Vec::new();
    for_each_spectrum(samples, |power| levels.push(band_level(power)))?;
    Ok(levels)
}

/// A spectrum's energy in the telephone band, in dB.
pub(crate) fn band_level(power: &[f32; BINS]) -> f32 {
    10.0 * band_energy(power).max(1.0).log10()
}

pub(crate) fn band_energy(power: &[f32; BINS]) -> f32 {
    dot(&power[BAND], &WEIGHTS)
}

pub(crate) fn speech_from_levels(levels: &[f32]) -> Vec<bool> {
    let around =
        |t: usize, reach: usize| t.saturating_sub(reach)..(t + reach + 1).min(levels.len());
    let smoothed: Vec<f32> = (0..levels.len())
        .map(|t| &levels[around(t, SMOOTHING)])
        .map(|near| near.iter().sum::<f32>() / near.len() as f32)
        .collect();
    // Padding with zeros says nothing of the noise under the speech.
    let mut audible: Vec<f32> = (0..levels.len())
        .filter(|&t| {
            levels[around(t, 2 * SMOOTHING)]
                .iter()
                .all(|&level| level > SILENCE_DB)
        })
        .map(|t| smoothed[t])
        .collect();
    let floor = quantile(&mut audible, FLOOR_QUANTILE);
    let (Some(floor), Some(peak)) = (floor, quantile(&mut audible, PEAK_QUANTILE)) else {
        return vec![false; levels.len()];
    };
    let threshold = floor + MIN_RISE_DB.max(THRESHOLD_SHARE * (peak - floor));
    let near_speech = |t| {
        smoothed[around(t, MARGIN)]
            .iter()
            .any(|&level| level > threshold)
    };
    (0..levels.len())
        .map(|t| levels[t] > SILENCE_DB && near_speech(t))
        .collect()
}

/// The value with about `share` of the others below it. Reorders `values`.
pub(crate) fn quantile(values: &mut [f32], share: f64) -> Option<f32> {
    let rank = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}
