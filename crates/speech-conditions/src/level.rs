//! Levels: mixing, clipping and gain control.

use crate::RATE;
use crate::draws::Draws;

/// The largest magnitude that a sample of altered audio may have, where full scale is 1.
pub(crate) const PEAK: f32 = 0.7;

/// The steps of a 16-bit sample between silence and full scale.
pub(crate) const FULL_SCALE: f32 = 32_768.0;

/// A gate judges 20 ms at a time, and closes after this many quiet frames, as AMR's does.
const GATE_FRAME: usize = 320;
const GATE_HANGOVER: usize = 7;

/// The factor by which a gain in decibels multiplies samples.
pub(crate) fn factor(decibels: f32) -> f32 {
    10.0_f32.powf(decibels / 20.0)
}

pub(crate) fn root_mean_square(samples: &[f32]) -> f32 {
    let energy: f64 = samples.iter().map(|&x| f64::from(x * x)).sum();
    (energy / samples.len().max(1) as f64).sqrt() as f32
}

/// Scales the samples so that the greatest is `peak`. Silence stays silent.
pub(crate) fn with_peak(mut samples: Vec<f32>, peak: f32) -> Vec<f32> {
    let greatest = samples
        .iter()
        .fold(f32::EPSILON, |most, x| most.max(x.abs()));
    for sample in &mut samples {
        *sample *= peak / greatest;
    }
    samples
}

/// Adds `other` at a level `decibels` below that of `speech`.
pub(crate) fn mix(mut speech: Vec<f32>, other: &[f32], decibels: f32) -> Vec<f32> {
    let ratio = root_mean_square(&speech) / root_mean_square(other).max(f32::EPSILON);
    let gain = ratio * factor(-decibels);
    for (sample, added) in speech.iter_mut().zip(other) {
        *sample += gain * added;
    }
    speech
}

/// Rounds to 16 bits, as saving a file does.
pub(crate) fn rounded(mut samples: Vec<f32>) -> Vec<f32> {
    for sample in &mut samples {
        *sample = (*sample * FULL_SCALE).round() / FULL_SCALE;
    }
    samples
}

/// An overdriven input, which cuts the peaks off or rounds them.
pub(crate) fn clipped(mut samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    let limit = root_mean_square(&samples).max(f32::EPSILON) * factor(draws.setting(-8.0..8.0));
    let is_hard = draws.chance(0.5);
    for sample in &mut samples {
        let driven = *sample / limit;
        *sample = if is_hard {
            driven.clamp(-1.0, 1.0)
        } else {
            driven.tanh()
        };
    }
    samples
}

/// A network or an app that sends nothing between words, where the other end plays faint noise or silence.
pub(crate) fn gated(mut samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    let opening = root_mean_square(&samples) * factor(draws.setting(-22.0..-8.0));
    let closed = factor(draws.setting(-90.0..-10.0));
    let mut quiet_frames = 0;
    for frame in samples.chunks_mut(GATE_FRAME) {
        quiet_frames = if root_mean_square(frame) < opening {
            quiet_frames + 1
        } else {
            0
        };
        if quiet_frames > GATE_HANGOVER {
            frame.iter_mut().for_each(|sample| *sample *= closed);
        }
    }
    samples
}

/// An automatic gain control, which raises quiet sounds and with them the noise between words.
pub(crate) fn levelled(mut samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    let strength = draws.setting(0.3..0.8);
    let share_per_sample = |seconds: f32| 1.0 / (seconds * RATE);
    let attack = share_per_sample(draws.setting(0.001..0.01));
    let release = share_per_sample(0.03 * draws.setting(0.0..2.5).exp());
    let usual = root_mean_square(&samples).max(f32::EPSILON);
    let (quietest, mut level) = (factor(draws.setting(-40.0..-15.0)), 1.0_f32);
    for sample in &mut samples {
        let size = (sample.abs() / usual).max(quietest);
        level += (size - level) * if size > level { attack } else { release };
        *sample *= level.powf(-strength);
    }
    samples
}
