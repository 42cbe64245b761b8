//! Giving speech the band and the noise of another recording.

use std::f32::consts::PI;

use crate::RATE;
use crate::draws::{Draws, Seeds};
use crate::filter::{filtered, spectrum};
use crate::level::{PEAK, factor, mix, with_peak};

/// The length of one frame of the spectrum, in samples (16 ms).
const FRAME: usize = 256;
const BINS: usize = FRAME / 2 + 1;
/// The noise is measured in the quietest frames: one in this many.
const QUIET_ONE_IN: usize = 8;
/// Speech is taken to have at least this share of the power at any frequency.
const LEAST_SPEECH_SHARE: f32 = 0.05;
/// Gains are averaged over this many bins to either side, which leaves out the voice's own peaks.
const SMOOTHING: usize = 3;
/// No frequency is raised by more than this many decibels over the middle one, since a recording
/// that lacks it has only noise there.
const GREATEST_BOOST: f32 = 15.0;
/// The level of the noise differs from side to side by up to this many decibels.
const LEVEL_SPREAD: f32 = 2.0;

/// The average spectra of one recording's speech and of its noise.
///
/// It imitates a filter and a steady noise. It knows nothing of codecs, rooms or changed voices.
#[derive(Debug, Clone)]
pub struct Imitation {
    speech: [f32; BINS],
    noise: [f32; BINS],
}

impl Imitation {
    /// Measures a recording. There is none if it has under a second of sound.
    pub fn of(samples: &[f32]) -> Option<Self> {
        let mut frames = power_spectra(samples);
        frames.retain(|frame| total(frame) > 0.0);
        if frames.len() * FRAME < RATE as usize {
            return None;
        }
        frames.sort_by_cached_key(|frame| total(frame).to_bits());
        let (noise, all) = (mean(&frames[..frames.len() / QUIET_ONE_IN]), mean(&frames));
        let speech = |bin: usize| (all[bin] - noise[bin]).max(LEAST_SPEECH_SHARE * all[bin]);
        Some(Self {
            speech: std::array::from_fn(speech),
            noise,
        })
    }

    /// One piece of speech with the recording's average spectrum and noise.
    pub fn apply(&self, samples: &[f32], seeds: Seeds) -> Vec<f32> {
        let draws = &mut Draws::new(seeds);
        let shaped = match Self::of(samples) {
            Some(own) => {
                let gains = self.gains_for(&own);
                filtered(samples, |hertz| between_bins(&gains, hertz))
            }
            None => samples.to_vec(),
        };
        let noise = draws.white_noise(samples.len());
        let noise = filtered(&noise, |hertz| between_bins(&self.noise, hertz).sqrt());
        let below_speech = 10.0 * (total(&self.speech) / total(&self.noise)).log10();
        let change = draws.setting(-LEVEL_SPREAD..LEVEL_SPREAD);
        with_peak(mix(shaped, &noise, below_speech + change), PEAK)
    }

    fn gains_for(&self, own: &Self) -> [f32; BINS] {
        let log = |power: f32| power.max(f32::MIN_POSITIVE).ln();
        let gains: [f32; BINS] = std::array::from_fn(|bin| {
            let reach = SMOOTHING.min(bin / SMOOTHING);
            let near = bin - reach..BINS.min(bin + reach + 1);
            let differences = near
                .clone()
                .map(|bin| log(self.speech[bin]) - log(own.speech[bin]));
            (differences.sum::<f32>() / near.len() as f32 / 2.0).exp()
        });
        // The lower half of the band passes through any channel that speech can be heard in.
        let mut lower = gains[..BINS / 2].to_vec();
        lower.sort_by(f32::total_cmp);
        gains.map(|gain| (gain / lower[lower.len() / 2]).min(factor(GREATEST_BOOST)))
    }
}

fn power_spectra(samples: &[f32]) -> Vec<[f32; BINS]> {
    let window: [f32; FRAME] =
        std::array::from_fn(|at| (PI * at as f32 / FRAME as f32).sin().powi(2));
    let power = |frame: &[f32; FRAME]| {
        let shaped: [f32; FRAME] = std::array::from_fn(|at| frame[at] * window[at]);
        let bins = spectrum(&shaped, FRAME);
        std::array::from_fn(|bin| bins[bin].norm_sqr())
    };
    samples.as_chunks().0.iter().map(power).collect()
}

fn total(powers: &[f32; BINS]) -> f32 {
    powers.iter().sum()
}

fn mean(frames: &[[f32; BINS]]) -> [f32; BINS] {
    std::array::from_fn(|bin| {
        frames.iter().map(|frame| frame[bin]).sum::<f32>() / frames.len() as f32
    })
}

fn between_bins(values: &[f32; BINS], hertz: f32) -> f32 {
    let place = hertz / RATE * FRAME as f32;
    let below = (place as usize).min(BINS - 2);
    values[below] + (values[below + 1] - values[below]) * (place - below as f32)
}
