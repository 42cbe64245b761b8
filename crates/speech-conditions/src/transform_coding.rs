//! What a codec such as MP3 or Opus does at a low bit rate. This models the effects, not one codec.

use std::f32::consts::PI;

use realfft::num_complex::Complex32;

use crate::RATE;
use crate::draws::Draws;
use crate::filter::{spectrum, waveform};
use crate::level::factor;

/// Frames of this many samples overlap by half.
const FRAME: usize = 512;
/// The bins that share a step size.
const BAND_BINS: usize = 16;

/// Cuts off the top of the band, and rounds each frame's spectrum so coarsely that weak parts vanish.
pub(crate) fn compressed(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    let kept_bins = (draws.setting(4000.0..8000.0) / RATE * FRAME as f32) as usize;
    let coarseness = factor(draws.setting(-6.0..4.0));
    let masking = draws.setting(0.1..0.4);
    changed(&samples, |bins| {
        bins[kept_bins..].fill(Complex32::ZERO);
        let whole = size(bins);
        for band in bins.chunks_mut(BAND_BINS) {
            // The noise follows the band, but a loud frame also masks its quiet bands.
            let step =
                coarseness * size(band).powf(1.0 - masking) * whole.powf(masking) + f32::EPSILON;
            for bin in band {
                *bin = Complex32::new((bin.re / step).round(), (bin.im / step).round()) * step;
            }
        }
    })
}

/// The root mean square of the magnitudes.
fn size(bins: &[Complex32]) -> f32 {
    (bins.iter().map(Complex32::norm_sqr).sum::<f32>() / bins.len() as f32).sqrt()
}

/// Hands `change` the spectrum of each frame in turn, and joins the results. Without a change the
/// samples come back as they were.
fn changed(samples: &[f32], mut change: impl FnMut(&mut [Complex32])) -> Vec<f32> {
    let window: [f32; FRAME] =
        std::array::from_fn(|at| (PI * (at as f32 + 0.5) / FRAME as f32).sin());
    let padded = [&[0.0; FRAME / 2], samples, &[0.0; FRAME]].concat();
    let mut joined = vec![0.0; padded.len()];
    for (index, frame) in padded.windows(FRAME).step_by(FRAME / 2).enumerate() {
        let shaped: Vec<f32> = frame
            .iter()
            .zip(window)
            .map(|(sample, weight)| sample * weight)
            .collect();
        let mut bins = spectrum(&shaped, FRAME);
        change(&mut bins);
        let places = joined[index * FRAME / 2..].iter_mut().zip(window);
        for ((sum, weight), sample) in places.zip(waveform(bins, FRAME)) {
            *sum += weight * sample;
        }
    }
    joined[FRAME / 2..][..samples.len()].to_vec()
}
