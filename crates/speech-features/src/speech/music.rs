//! Telling music from speech by how long its partials stay in place.
//!
//! A note keeps its pitch, and a voice does not. From 1 to 3.4 kHz, a change of a few percent moves each
//! harmonic onto another. So the ripple of the spectrum there is compared with that of 100 ms before.

use std::collections::VecDeque;
use std::ops::Range;

use super::window::{around, greatest, mean};
use crate::spectrum::{BIN_HZ, BINS};

const BAND: Range<usize> = (1000.0 / BIN_HZ) as usize..(3400.0 / BIN_HZ) as usize;
const WIDTH: usize = BAND.end - BAND.start;
/// The ripple is the log spectrum less its mean over this many bins on either side.
const RIPPLE_REACH: usize = 4;
/// Spectra are summed over this many frames, which evens out noise.
const SUMMED_FRAMES: usize = 3;
/// The frames from one ripple to the one that it is compared with.
const LAG: usize = 10;
/// Correlations are averaged over 1.5 s on either side, in the frames within 20 dB of the loudest there.
const REACH: usize = 150;
const LOUD_RANGE: f32 = 20.0;
/// Music is a stretch whose mean correlation stays over the first of these, and somewhere passes the
/// second. Speech is at about 0.1 and seldom passes 0.35.
const MAY_BE_MUSIC: f32 = 0.25;
const SURELY_MUSIC: f32 = 0.42;

/// Each frame's correlation with an earlier one.
#[derive(Debug, Clone, Default)]
pub(super) struct Steadiness {
    correlations: Vec<f32>,
    last_spectra: VecDeque<[f32; WIDTH]>,
    last_ripples: VecDeque<[f32; WIDTH]>,
}

impl Steadiness {
    pub fn add(&mut self, power: &[f32; BINS]) {
        self.last_spectra
            .push_front(std::array::from_fn(|bin| power[BAND.start + bin]));
        self.last_spectra.truncate(SUMMED_FRAMES);
        let ripple = self.ripple();
        let product = |earlier: &[f32; WIDTH]| earlier.iter().zip(ripple).map(|(a, b)| a * b).sum();
        self.correlations
            .push(self.last_ripples.get(LAG - 1).map_or(0.0, product));
        self.last_ripples.push_front(ripple);
        self.last_ripples.truncate(LAG);
    }

    /// Says of each frame whether it is in music. The `levels` are the frames' own, in dB.
    pub fn find_music(&self, levels: &[f32]) -> Vec<bool> {
        let is_loud = |at| levels[at] > greatest(around(levels, at, REACH)) - LOUD_RANGE;
        let weights = Vec::from_iter((0..levels.len()).map(|at| f32::from(is_loud(at))));
        let weighted = Vec::from_iter(weights.iter().zip(&self.correlations).map(|(w, c)| w * c));
        let near = |values, at| around(values, at, REACH).iter().sum::<f32>();
        let means = (0..levels.len()).map(|at| near(&weighted, at) / near(&weights, at).max(1.0));
        let means = Vec::from_iter(means);
        let mut is_music = Vec::new();
        for stretch in means.chunk_by(|a, b| (*a > MAY_BE_MUSIC) == (*b > MAY_BE_MUSIC)) {
            is_music.resize(
                is_music.len() + stretch.len(),
                greatest(stretch) > SURELY_MUSIC,
            );
        }
        is_music
    }

    /// The ripple of the last spectra. It has length 1, unless they are silent.
    fn ripple(&self) -> [f32; WIDTH] {
        let logs: [f32; WIDTH] = std::array::from_fn(|bin| {
            let sum: f32 = self.last_spectra.iter().map(|power| power[bin]).sum();
            sum.max(f32::MIN_POSITIVE).ln()
        });
        let ripple: [f32; WIDTH] =
            std::array::from_fn(|bin| logs[bin] - mean(around(&logs, bin, RIPPLE_REACH)));
        let length = ripple.iter().map(|value| value * value).sum::<f32>().sqrt();
        // Any sound's ripple is far longer than 1, and what rounding leaves of silence is far shorter.
        ripple.map(|value| value / length.max(1.0))
    }
}
