//! Telling speech from silence and steady noise by its level.
//!
//! The floor is taken near each frame, and the peak only from frames that rise above their floor. So
//! neither depends on how much of a recording is pauses.

use super::window::{around, least_around, least_of_runs, mean};
use crate::activity::quantile;

/// Levels are averaged over this many frames on either side.
const SMOOTHING: usize = 2;
/// A floor is the lowest level within 2.5 s, in which a speaker nearly always pauses or closes a stop.
const FLOOR_REACH: usize = 250;
/// Steady noise stays within this many dB of its floor.
const LEAST_RISE: f32 = 5.0;
/// The peak is the level that this share of the rising frames are under.
const PEAK_QUANTILE: f64 = 0.95;
/// Speech is at least this share of the way from its floor to the peak.
const SHARE_OF_RISE: f32 = 0.25;
/// Speech is within this many dB of the peak.
const SPEECH_RANGE: f32 = 35.0;
/// This many frames are kept on either side of speech, unless they are [`SILENT_RANGE`] dB under the peak.
const MARGIN: usize = 3;
const SILENT_RANGE: f32 = 60.0;
/// The level of a frame whose samples are all equal is under this. No rounding noise is.
const DIGITAL_SILENCE: f32 = -300.0;

/// Says of each frame whether it is speech. The `levels` are in dB.
pub(super) fn find_speech(levels: &[f32], is_music: &[bool]) -> Vec<bool> {
    let frames = 0..levels.len();
    let smoothed = Vec::from_iter(frames.clone().map(|at| mean(around(levels, at, SMOOTHING))));
    let floors = floors(levels, &smoothed);
    let rises = |at: usize| !is_music[at] && smoothed[at] > floors[at] + LEAST_RISE;
    let mut rising = Vec::from_iter(
        frames
            .clone()
            .filter(|&at| rises(at))
            .map(|at| smoothed[at]),
    );
    let peak = quantile(&mut rising, PEAK_QUANTILE).unwrap_or(f32::INFINITY);
    let is_loud = Vec::from_iter(frames.clone().map(|at| {
        let threshold = floors[at] + SHARE_OF_RISE * (peak - floors[at]);
        rises(at) && smoothed[at] > threshold.max(peak - SPEECH_RANGE)
    }));
    let is_speech =
        |at| around(&is_loud, at, MARGIN).contains(&true) && levels[at] > peak - SILENT_RANGE;
    frames.map(is_speech).collect()
}

/// The level of the noise under each frame.
///
/// Where the noise changes, the lowest level on the noisier side is taken. Digital silence and the ends
/// of the audio say nothing of the noise.
fn floors(levels: &[f32], smoothed: &[f32]) -> Vec<f32> {
    let mut audible = smoothed.to_vec();
    // A frame that is partly in the silence is too quiet as well.
    for (level, least) in audible.iter_mut().zip(least_around(levels, 2 * SMOOTHING)) {
        if least < DIGITAL_SILENCE {
            *level = f32::INFINITY;
        }
    }
    let of_runs = least_of_runs(smoothed, FLOOR_REACH + 1);
    let floor = |(at, around): (usize, f32)| {
        let before = at.checked_sub(FLOOR_REACH).map(|first| of_runs[first]);
        [before, of_runs.get(at).copied()]
            .into_iter()
            .flatten()
            .fold(around, f32::max)
    };
    least_around(&audible, FLOOR_REACH)
        .into_iter()
        .enumerate()
        .map(floor)
        .collect()
}
