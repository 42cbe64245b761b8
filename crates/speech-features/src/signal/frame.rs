//! What is kept of each frame.

use std::array::from_fn;

use super::statistics::{decibels, mean, quantile, spread};
use crate::Error;
use crate::activity::{SILENCE_DB, band_level};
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
    // Each bin has its last values side by side, the latest first, so that they are summed together.
    let mut earlier = [[0.0; MEMORY]; RIPPLE_BINS];
    let mut start = 0;
    for_each_spectrum(samples, |power| {
        let (ripple, own) = (ripple(power), &samples[start..][..WINDOW]);
        let length = ripple
            .iter()
            .map(|value| value * value)
            .sum::<f32>()
            .sqrt()
            .max(f32::EPSILON);
        let mut likeness = [0.0; MEMORY];
        for (value, earlier) in ripple
            .map(|value| value / length)
            .into_iter()
            .zip(&mut earlier)
        {
            for (sum, old) in likeness.iter_mut().zip(&*earlier) {
                *sum += value * old;
            }
            earlier.copy_within(..MEMORY - 1, 1);
            earlier[0] = value;
        }
        let part = |part: usize| {
            ripple[part * RIPPLE_BINS / PARTS..][..RIPPLE_BINS / PARTS]
                .iter()
                .copied()
        };
        let bin = |edge: usize| (EDGES[edge] / BIN_HZ).round() as usize;
        frames.push(Frame {
            level: band_level(power),
            bands: from_fn(|band| decibels(mean(power[bin(band)..bin(band + 1)].iter().copied()))),
            ripple_sizes: from_fn(|index| spread(part(index))),
            likeness,
            peakedness: [
                peakedness(own.iter().copied()),
                peakedness(own.windows(2).map(|pair| pair[1] - pair[0])),
            ],
            fall: greatest_fall(own),
        });
        start += HOP;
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

fn ripple(power: &[f32; BINS]) -> [f32; RIPPLE_BINS] {
    let levels: [f32; RIPPLE_BINS + 2 * REACH] = from_fn(|bin| decibels(power[bin]));
    from_fn(|bin| levels[bin + REACH] - mean(levels[bin..=bin + 2 * REACH].iter().copied()))
}

fn peakedness(samples: impl Iterator<Item = f32>) -> f32 {
    let (mut second, mut fourth) = (0.0, 0.0);
    for square in samples.map(|sample| f64::from(sample).powi(2)) {
        second += square;
        fourth += square * square;
    }
    (fourth * WINDOW as f64 / (second * second)).max(1.0).ln() as f32
}

/// Of the blocks that start within one hop, so that no fall is in two frames.
fn greatest_fall(samples: &[f32]) -> f32 {
    let energy = |block: usize| {
        samples[block * BLOCK..][..BLOCK]
            .iter()
            .map(|x| x * x)
            .sum::<f32>()
    };
    let floor = (energy(0) * 1e-8).max(f32::MIN_POSITIVE);
    // A deep voice leaves one block between its pulses quiet, but not two.
    let fall = |block: usize| energy(block) / energy(block + 1).max(energy(block + 2)).max(floor);
    decibels((0..HOP / BLOCK).map(fall).fold(0.0, f32::max))
}
