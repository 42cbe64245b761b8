//! What is kept of each frame.

use super::statistics::{decibels, quantile};
use crate::Error;
use crate::activity::{SILENCE_DB, band_level};
use crate::lanes::{dot, less_neighbours, sum_of, vectorised};
use crate::spectrum::{BIN_HZ, BINS, HOP, WINDOW, for_each_spectrum};

pub(super) const BANDS: usize = 23;
/// The edges of the bands, in hertz: even at the bottom, and then wider as hearing's are. One band
/// holds the top edge of every telephone channel.
pub(super) const EDGES: [f32; BANDS + 1] = [
    60.0, 150.0, 250.0, 375.0, 500.0, 625.0, 750.0, 900.0, 1075.0, 1275.0, 1500.0, 1750.0, 2025.0,
    2325.0, 2650.0, 3000.0, 3400.0, 4100.0, 4600.0, 5100.0, 5650.0, 6250.0, 6900.0, 7600.0,
];
/// The ripple is each bin's level, up to 4 kHz, less the mean of those within `REACH` of it.
const RIPPLE_BINS: usize = 128;
const REACH: usize = 4;
/// The ripple's size is taken in this many equal parts of those bins.
pub(super) const PARTS: usize = 4;
/// A frame's ripple is compared with those of this many before it.
pub(super) const MEMORY: usize = 40;
/// Sudden falls are sought between blocks of this many samples.
const BLOCK: usize = 80;

pub(super) struct Frame {
    /// In the telephone band, in decibels.
    pub level: f32,
    pub bands: [f32; BANDS],
    pub ripple_sizes: [f32; PARTS],
    /// The correlation of its ripple with the last frame's, with the one before that, and so on.
    pub likeness: [f32; MEMORY],
    /// The log kurtosis of its samples, and that of their differences.
    pub peakedness: [f32; 2],
    /// The greatest fall in level from one of its blocks to the next, in decibels.
    pub fall: f32,
}

/// The frames of a piece that are not digital silence.
pub(super) fn sounding(samples: &[f32]) -> Result<Vec<Frame>, Error> {
    let mut frames = Vec::new();
    // Each frame's ripple, at length 1, takes the place of the oldest.
    let mut earlier = [[0.0; RIPPLE_BINS]; MEMORY];
    let edges = EDGES.map(|hertz| (hertz / BIN_HZ).round() as usize);
    for_each_spectrum(samples, |power| {
        let (number, level) = (frames.len(), band_level(power));
        let own = &samples[number * HOP..][..WINDOW];
        frames.push(vectorised(
            #[inline(always)]
            || {
                let mut ripple = ripple(power);
                let mut frame = Frame {
                    level,
                    bands: [0.0; BANDS],
                    ripple_sizes: [0.0; PARTS],
                    likeness: [0.0; MEMORY],
                    peakedness: [
                        peakedness(own, own, |sample, _| sample),
                        peakedness(&own[1..], &own[..WINDOW - 1], |sample, before| {
                            sample - before
                        }),
                    ],
                    fall: greatest_fall(own),
                };
                for (band, edges) in frame.bands.iter_mut().zip(edges.windows(2)) {
                    *band = mean(&power[edges[0]..edges[1]], |power| power);
                }
                frame
                    .bands
                    .iter_mut()
                    .for_each(|band| *band = decibels(*band));
                for (size, part) in frame
                    .ripple_sizes
                    .iter_mut()
                    .zip(ripple.chunks(RIPPLE_BINS / PARTS))
                {
                    let centre = mean(part, |value| value);
                    *size = mean(part, |value| (value - centre) * (value - centre)).sqrt();
                }
                let length = dot(&ripple, &ripple).sqrt().max(f32::EPSILON);
                ripple.iter_mut().for_each(|value| *value /= length);
                for (lag, likeness) in (1..).zip(&mut frame.likeness) {
                    *likeness = dot(&ripple, &earlier[(number + MEMORY - lag) % MEMORY]);
                }
                earlier[number % MEMORY] = ripple;
                frame
            },
        ));
    })?;
    frames.retain(|frame| frame.level > SILENCE_DB);
    Ok(frames)
}

/// The positions of the frames whose levels lie between two quantiles.
pub(super) fn between(frames: &[Frame], lowest: f64, highest: f64) -> Vec<usize> {
    let range = level_at(frames, lowest)..=level_at(frames, highest);
    (0..frames.len())
        .filter(|&at| range.contains(&frames[at].level))
        .collect()
}

pub(super) fn level_at(frames: &[Frame], share: f64) -> f32 {
    quantile(frames.iter().map(|frame| frame.level), share)
}

#[inline(always)]
fn mean(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    sum_of(values, values, |value, _| term(value)) / values.len() as f32
}

#[inline(always)]
fn ripple(power: &[f32; BINS]) -> [f32; RIPPLE_BINS] {
    let (mut levels, mut ripple) = ([0.0; RIPPLE_BINS + 2 * REACH], [0.0; RIPPLE_BINS]);
    levels
        .iter_mut()
        .zip(power)
        .for_each(|(level, &power)| *level = decibels(power));
    less_neighbours(&levels, REACH, &mut ripple);
    ripple
}

/// The log kurtosis of the values that are made of two rows.
#[inline(always)]
fn peakedness(first: &[f32], second: &[f32], value: impl Fn(f32, f32) -> f32) -> f32 {
    let square = |one, other| value(one, other) * value(one, other);
    // Shares of the energy can be squared without leaving the range of an f32.
    let scale = sum_of(first, second, square).recip();
    let share = |one, other| scale * square(one, other);
    let fourths = sum_of(first, second, |one, other| {
        share(one, other) * share(one, other)
    });
    (fourths * WINDOW as f32).max(1.0).ln()
}

/// Of the blocks that start within one hop, so that no fall is in two frames.
#[inline(always)]
fn greatest_fall(samples: &[f32]) -> f32 {
    let mut energies = [0.0; HOP / BLOCK + 2];
    for (energy, block) in energies.iter_mut().zip(samples.chunks(BLOCK)) {
        *energy = dot(block, block);
    }
    let floor = (energies[0] * 1e-8).max(f32::MIN_POSITIVE);
    // A deep voice leaves one block between its pulses quiet, but not two.
    let fall = |&[own, next, last]: &[f32; 3]| own / next.max(last).max(floor);
    decibels(energies.array_windows().map(fall).fold(0.0, f32::max))
}
