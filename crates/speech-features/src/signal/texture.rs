//! Measures of the spectrum's fine structure, and of the waveform.

use std::array::from_fn;
use std::ops::Range;

use super::frame::{Frame, MEMORY, PARTS, between};
use super::statistics::mean;

/// Speech soon moves its harmonics. A room holds them longer, a note longer still, and a hum for good.
const HOLDS: [Range<usize>; 3] = [2..5, 7..12, 28..MEMORY];
/// An echo makes frames more alike at its delay than at this many frames to either side.
const ECHO_REACH: usize = 2;

pub(super) fn measure(frames: &[Frame]) -> Vec<f32> {
    let mut values = Vec::new();
    for chosen in [between(frames, 0.5, 1.0), between(frames, 0.0, 0.35)] {
        let average =
            |value: &dyn Fn(&Frame) -> f32| mean(chosen.iter().map(|&at| value(&frames[at])));
        values.extend((0..PARTS).map(|part| average(&|frame| frame.ripple_sizes[part])));
        values.extend(
            HOLDS.map(|lags| average(&|frame| mean(frame.likeness[lags.clone()].iter().copied()))),
        );
    }
    let louder = between(frames, 0.5, 1.0);
    values.extend([0, 1].map(|which| mean(louder.iter().map(|&at| frames[at].peakedness[which]))));
    let likeness: [f32; MEMORY] =
        from_fn(|lag| mean(frames.iter().map(|frame| frame.likeness[lag])));
    let echo = |lag: usize| {
        likeness[lag] - (likeness[lag - ECHO_REACH] + likeness[lag + ECHO_REACH]) / 2.0
    };
    for lags in [ECHO_REACH..8, 8..MEMORY - ECHO_REACH] {
        values.push(lags.map(echo).fold(f32::MIN, f32::max));
    }
    values
}
