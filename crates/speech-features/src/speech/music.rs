//! Telling music from speech by how long its partials stay in place.
//!
//! A note keeps its pitch, and a voice does not. From 1 to 3.4 kHz, a change of a few percent moves each
//! harmonic onto another. So the ripple of the spectrum there is compared with that of 100 ms before.

use std::ops::Range;

use super::window::{around, least_around, mean, sums_around};
use crate::lanes::{dot, less_neighbours, ln, vectorised};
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
#[derive(Debug, Clone)]
pub(super) struct Steadiness {
    correlations: Vec<f32>,
    /// Each frame's take the place of the oldest.
    last_spectra: [[f32; WIDTH]; SUMMED_FRAMES],
    last_ripples: [[f32; WIDTH]; LAG],
}

impl Default for Steadiness {
    fn default() -> Self {
        Self {
            correlations: Vec::new(),
            last_spectra: [[0.0; WIDTH]; SUMMED_FRAMES],
            last_ripples: [[0.0; WIDTH]; LAG],
        }
    }
}

impl Steadiness {
    pub fn add(&mut self, power: &[f32; BINS]) {
        let frame = self.correlations.len();
        self.last_spectra[frame % SUMMED_FRAMES].copy_from_slice(&power[BAND]);
        let correlation = vectorised(
            #[inline(always)]
            || {
                let ripple = self.ripple();
                dot(
                    &std::mem::replace(&mut self.last_ripples[frame % LAG], ripple),
                    &ripple,
                )
            },
        );
        self.correlations.push(correlation);
    }

    /// Says of each frame whether it is in music. The `levels` are the frames' own, in dB.
    pub fn find_music(&self, levels: &[f32]) -> Vec<bool> {
        let depths = Vec::from_iter(levels.iter().map(|level| -level));
        let near = depths.iter().zip(least_around(&depths, REACH));
        let weights =
            Vec::from_iter(near.map(|(&depth, least)| f32::from(depth < least + LOUD_RANGE)));
        let weighted = Vec::from_iter(weights.iter().zip(&self.correlations).map(|(w, c)| w * c));
        let sums = sums_around(&weighted, REACH)
            .into_iter()
            .zip(sums_around(&weights, REACH));
        let means = Vec::from_iter(sums.map(|(sum, weight)| sum / weight.max(1.0)));
        let mut is_music = Vec::new();
        for stretch in means.chunk_by(|a, b| (*a > MAY_BE_MUSIC) == (*b > MAY_BE_MUSIC)) {
            is_music.resize(
                is_music.len() + stretch.len(),
                stretch.iter().any(|&mean| mean > SURELY_MUSIC),
            );
        }
        is_music
    }

    /// The ripple of the last spectra. It has length 1, unless they are silent.
    #[inline(always)]
    fn ripple(&self) -> [f32; WIDTH] {
        let (mut logs, mut ripple) = ([f32::MIN_POSITIVE; WIDTH], [0.0; WIDTH]);
        for spectrum in &self.last_spectra {
            logs.iter_mut()
                .zip(spectrum)
                .for_each(|(sum, power)| *sum += power);
        }
        logs.iter_mut().for_each(|own| *own = ln(*own));
        less_neighbours(
            &logs,
            RIPPLE_REACH,
            &mut ripple[RIPPLE_REACH..WIDTH - RIPPLE_REACH],
        );
        for edge in 0..RIPPLE_REACH {
            for bin in [edge, WIDTH - 1 - edge] {
                ripple[bin] = logs[bin] - mean(around(&logs, bin, RIPPLE_REACH));
            }
        }
        // Any sound's ripple is far longer than 1, and what rounding leaves of silence is far shorter.
        let scale = dot(&ripple, &ripple).sqrt().max(1.0).recip();
        ripple.iter_mut().for_each(|value| *value *= scale);
        ripple
    }
}
