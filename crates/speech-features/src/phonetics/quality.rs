//! Cepstral peak prominence, after Hillenbrand, Cleveland and Erickson (1994).
//!
//! It is the height in decibels of the power cepstrum's peak at the period of the voice, over the least-squares line
//! through that cepstrum from 1 ms on. The more regular the harmonics, the higher it is.

use std::f32::consts::PI;
use std::sync::Arc;

use realfft::{RealFftPlanner, RealToComplex};

use crate::SAMPLE_RATE;

/// 64 ms, which holds several periods of the lowest voice.
const SIZE: usize = 1024;
const LINE_FROM: usize = SAMPLE_RATE / 1000;
/// The peak is sought within this factor of the period that the pitch gives.
const REACH: f32 = 1.1;
/// A spectrum has a floor this far under its top, as a share of the power. So an empty band adds no noise.
const FLOOR: f32 = 1e-8;

pub(super) struct QualityMeter(Arc<dyn RealToComplex<f32>>);

impl QualityMeter {
    pub fn new() -> Self {
        Self(RealFftPlanner::new().plan_fft_forward(SIZE))
    }

    /// At a `time` in seconds, where the voice has this `pitch`. There is none where the window does not fit.
    pub fn at(&self, samples: &[f32], time: f64, pitch: f32) -> Option<f64> {
        let start = ((time * SAMPLE_RATE as f64) as usize).checked_sub(SIZE / 2)?;
        let hann =
            |(at, sample): (usize, &f32)| sample * (PI * at as f32 / SIZE as f32).sin().powi(2);
        let spectrum = self.levels(
            samples
                .get(start..start + SIZE)?
                .iter()
                .enumerate()
                .map(hann)
                .collect(),
            FLOOR,
        );
        let mirrored = spectrum.iter().chain(spectrum[1..SIZE / 2].iter().rev());
        let cepstrum = self.levels(mirrored.copied().collect(), 0.0);

        let period = SAMPLE_RATE as f32 / pitch;
        let near = (period / REACH) as usize..=(period * REACH) as usize;
        let peak = near.max_by(|&a, &b| cepstrum[a].total_cmp(&cepstrum[b]))?;
        let fitted = &cepstrum[LINE_FROM..];
        let (middle, mean) = (
            (fitted.len() - 1) as f32 / 2.0,
            fitted.iter().sum::<f32>() / fitted.len() as f32,
        );
        let from_middle = (0..fitted.len()).map(|at| at as f32 - middle);
        let products: f32 = from_middle.clone().zip(fitted).map(|(x, y)| x * y).sum();
        let slope = products / from_middle.map(|x| x * x).sum::<f32>();
        Some((cepstrum[peak] - mean - slope * ((peak - LINE_FROM) as f32 - middle)).into())
    }

    /// The power spectrum in decibels, with a `floor` that is a share of its top.
    fn levels(&self, mut values: Vec<f32>, floor: f32) -> Vec<f32> {
        let mut bins = self.0.make_output_vec();
        self.0
            .process(&mut values, &mut bins)
            .expect("the buffers have the transform's size");
        let floor =
            floor * bins.iter().map(|bin| bin.norm_sqr()).fold(0.0, f32::max) + f32::MIN_POSITIVE;
        bins.iter()
            .map(|bin| 10.0 * (bin.norm_sqr() + floor).log10())
            .collect()
    }
}
