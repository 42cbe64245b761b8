//! Signals whose pitch and timing are known.

use std::f64::consts::TAU;

use rand::{Rng, SeedableRng, rngs::StdRng};
use speech_features::{Phone, SAMPLE_RATE};

/// Faint or loud white noise.
pub fn noise(seconds: f64, amplitude: f32) -> Vec<f32> {
    let mut rng = StdRng::seed_from_u64(1);
    (0..index(seconds))
        .map(|_| amplitude * rng.random_range(-1.0..1.0))
        .collect()
}

/// Adds ten harmonics from `start` to `end` seconds, with the pitch `hz` gives at each time.
pub fn add_voice(samples: &mut [f32], start: f64, end: f64, hz: impl Fn(f64) -> f64) {
    let mut phase = 0.0;
    for (i, sample) in samples
        .iter_mut()
        .enumerate()
        .take(index(end))
        .skip(index(start))
    {
        phase += TAU * hz(i as f64 / SAMPLE_RATE as f64) / SAMPLE_RATE as f64;
        *sample += (1..=10)
            .map(f64::from)
            .map(|n| 0.2 * (n * phase).sin() / n)
            .sum::<f64>() as f32;
    }
}

pub fn phones(rows: &[(&'static str, f64, f64)]) -> Vec<Phone<'static>> {
    rows.iter()
        .map(|&(label, start, end)| Phone { label, start, end })
        .collect()
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

fn index(seconds: f64) -> usize {
    (seconds * SAMPLE_RATE as f64) as usize
}
