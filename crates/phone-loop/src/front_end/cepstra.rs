//! From samples to each frame's mel cepstrum.

use std::f64::consts::{PI, TAU};
use std::ops::Range;
use std::sync::Arc;

use realfft::{RealFftPlanner, RealToComplex};

use super::filters::{Filter, FilterSettings};
use super::noise::NoiseRemover;
use crate::error::{Result, check_frames};
use crate::rows::vectorised;

/// Models are trained on 16-bit sample values.
const FULL_SCALE: f32 = 32_768.0;
/// Added to each filter's energy before its log is taken.
const ENERGY_FLOOR: f32 = 1e-4;

/// Lengths are in samples.
#[derive(Debug, Clone)]
pub(crate) struct CepstrumSettings {
    pub sample_rate: u32,
    pub shift: usize,
    pub window: usize,
    pub fft_size: usize,
    pub pre_emphasis: f32,
    pub removes_offset: bool,
    pub filters: FilterSettings,
    pub removes_noise: bool,
    pub transform: Transform,
    pub cepstra: usize,
    /// 0 for none.
    pub lifter: usize,
}

/// The kinds of cosine transform, which differ in how they are scaled.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Transform {
    Legacy,
    Orthonormal,
    Htk,
}

pub(crate) struct Cepstra {
    pub settings: CepstrumSettings,
    fft: Arc<dyn RealToComplex<f32>>,
    /// The Hamming window, times the full scale.
    window: Vec<f32>,
    filters: Vec<Filter>,
    /// For each filter, the liftered weight of its log energy in each cepstrum.
    cosines: Vec<f32>,
}

impl Cepstra {
    pub fn new(settings: CepstrumSettings) -> Result<Self, String> {
        let hamming = |at: usize| {
            let angle = TAU * at as f64 / (settings.window - 1) as f64;
            FULL_SCALE * (0.54 - 0.46 * angle.cos()) as f32
        };
        let mut cosines = Vec::new();
        for filter in 0..settings.filters.count {
            cosines.extend((0..settings.cepstra).map(|index| cosine(&settings, index, filter)));
        }
        Ok(Self {
            fft: RealFftPlanner::new().plan_fft_forward(settings.fft_size),
            window: (0..settings.window).map(hamming).collect(),
            filters: Filter::bank(&settings.filters, settings.sample_rate, settings.fft_size)?,
            cosines,
            settings,
        })
    }

    /// The samples of each frame. As in Sphinx, a last short one takes those that are left.
    pub fn frames(&self, samples: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
        let CepstrumSettings { shift, window, .. } = self.settings;
        let whole = samples
            .checked_sub(window)
            .map_or(0, |rest| rest / shift + 1);
        let count = whole + usize::from(whole * shift < samples);
        (0..count).map(move |frame| frame * shift..samples.min(frame * shift + window))
    }

    /// One frame after another.
    pub fn compute(&self, samples: &[f32]) -> Result<Vec<f32>> {
        let frames = self.frames(samples.len());
        check_frames(frames.len())?;
        let count = self.settings.cepstra;
        let mut cepstra = vec![0.0; frames.len() * count];
        let mut emphasised = samples.to_vec();
        for (sample, previous) in emphasised.iter_mut().skip(1).zip(samples) {
            *sample -= self.settings.pre_emphasis * previous;
        }
        let mut shaped = self.fft.make_input_vec();
        let mut bins = self.fft.make_output_vec();
        let mut scratch = self.fft.make_scratch_vec();
        let mut powers = vec![0.0; bins.len()];
        let mut energies = vec![0.0; self.filters.len()];
        let mut noise = NoiseRemover::default();
        for (frame, cepstrum) in frames.zip(cepstra.chunks_mut(count)) {
            vectorised(
                #[inline(always)]
                || self.shape(&emphasised[frame], &mut shaped),
            );
            (self.fft)
                .process_with_scratch(&mut shaped, &mut bins, &mut scratch)
                .expect("the buffers have the transform's size");
            vectorised(
                #[inline(always)]
                || {
                    powers
                        .iter_mut()
                        .zip(&bins)
                        .for_each(|(power, bin)| *power = bin.norm_sqr())
                },
            );
            for (energy, filter) in energies.iter_mut().zip(&self.filters) {
                *energy = filter.energy(&powers);
            }
            if self.settings.removes_noise {
                noise.apply(&mut energies);
            }
            for (energy, cosines) in energies.iter().zip(self.cosines.chunks(count)) {
                let log = (energy + ENERGY_FLOOR).ln();
                for (value, cosine) in cepstrum.iter_mut().zip(cosines) {
                    *value += log * cosine;
                }
            }
        }
        Ok(cepstra)
    }

    #[inline(always)]
    fn shape(&self, frame: &[f32], shaped: &mut [f32]) {
        shaped[..frame.len()].copy_from_slice(frame);
        shaped[frame.len()..].fill(0.0);
        let mut offset = 0.0;
        if self.settings.removes_offset {
            offset = frame.iter().sum::<f32>() / self.window.len() as f32;
        }
        for (sample, weight) in shaped.iter_mut().zip(&self.window) {
            *sample = (*sample - offset) * weight;
        }
    }
}

fn cosine(settings: &CepstrumSettings, index: usize, filter: usize) -> f32 {
    let filters = settings.filters.count as f64;
    let factor = match settings.transform {
        Transform::Legacy if filter == 0 => 0.5 / filters,
        Transform::Legacy => 1.0 / filters,
        Transform::Orthonormal if index == 0 => (1.0 / filters).sqrt(),
        Transform::Orthonormal | Transform::Htk => (2.0 / filters).sqrt(),
    };
    let lifter = match settings.lifter {
        0 => 1.0,
        // Sphinx halves the length as an integer.
        length => 1.0 + (length / 2) as f64 * (PI * index as f64 / length as f64).sin(),
    };
    (factor * lifter * (PI * index as f64 * (filter as f64 + 0.5) / filters).cos()) as f32
}
