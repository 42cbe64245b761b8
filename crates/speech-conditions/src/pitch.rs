//! Moving pitch and formants together, at the same speaking rate.

use std::f32::consts::PI;
use std::ops::Range;

use crate::RATE;
use crate::draws::Draws;
use crate::sums::{dot, squared_distance};

const SEMITONES: Range<f32> = 1.5..4.5;
/// The length of the stretches that are repeated or left out, in seconds.
const STRETCH_SECONDS: Range<f32> = 0.03..0.08;
/// Stretches fade into each other over this many samples.
const OVERLAP: usize = 192;
/// A stretch may start up to this many samples late, which covers a period of a deep voice.
const SEARCH: usize = 224;
/// Interpolation weighs this many samples, at one of this many places between two of them.
const TAPS: usize = 24;
const PHASES: usize = 256;

pub(crate) fn shifted(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    let semitones = draws.setting(SEMITONES) * draws.one_of(&[-1.0, 1.0]);
    let speed = (semitones / 12.0).exp2();
    let stretch = (draws.setting(STRETCH_SECONDS) * RATE) as usize;
    let mut heard = at_speed(&lengthened(&samples, speed, stretch), speed);
    heard.resize(samples.len(), 0.0);
    heard
}

/// The same sound for `factor` times as long, by overlapping stretches where their waveforms are
/// most alike (WSOLA; Verhelst and Roelands, 1993).
fn lengthened(samples: &[f32], factor: f32, stretch: usize) -> Vec<f32> {
    let padded = [samples, &vec![0.0; stretch + OVERLAP + SEARCH]].concat();
    let mut longer = Vec::new();
    let mut continuation = &padded[..OVERLAP];
    while let due = (longer.len() as f64 / f64::from(factor)) as usize
        && due < samples.len()
    {
        let earliest = due.saturating_sub(SEARCH / 2);
        let differences = (earliest..earliest + SEARCH)
            .map(|start| (start, squared_distance(continuation, &padded[start..])));
        let best = differences.min_by(|a, b| a.1.total_cmp(&b.1));
        let next = &padded[best.map_or(due, |(start, _)| start)..];
        for (at, (old, new)) in continuation.iter().zip(next).enumerate() {
            longer.push(old + (new - old) * at as f32 / OVERLAP as f32);
        }
        longer.extend(&next[OVERLAP..stretch]);
        continuation = &next[stretch..][..OVERLAP];
    }
    longer
}

/// The samples played `speed` times as fast, by interpolating with a windowed sinc.
pub(crate) fn at_speed(samples: &[f32], speed: f32) -> Vec<f32> {
    let cutoff = 0.95 / speed.max(1.0);
    let weight = |distance: f32| {
        let angle = (PI * distance * cutoff).abs().max(f32::EPSILON);
        cutoff * angle.sin() / angle * (PI * distance / TAPS as f32).cos().powi(2)
    };
    let weights_at = |phase: usize| -> [f32; TAPS] {
        let centre = (TAPS / 2 - 1) as f32 + phase as f32 / PHASES as f32;
        std::array::from_fn(|tap| weight(tap as f32 - centre))
    };
    let weights: Vec<[f32; TAPS]> = (0..PHASES).map(weights_at).collect();
    let padded = [&[0.0; TAPS / 2 - 1], samples, &[0.0; TAPS]].concat();
    let length = (samples.len() as f64 / f64::from(speed)) as usize;
    let interpolate = |index: usize| {
        let place = (index as f64 * f64::from(speed) * PHASES as f64) as usize;
        dot(&weights[place % PHASES], &padded[place / PHASES..])
    };
    (0..length).map(interpolate).collect()
}
