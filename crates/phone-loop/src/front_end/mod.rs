//! Sphinx's features: mel cepstra, normalised over the utterance, and their differences.

mod cepstra;
mod filters;
mod layout;
mod noise;

pub(crate) use self::cepstra::{Cepstra, CepstrumSettings, Transform};
pub(crate) use self::filters::FilterSettings;
pub(crate) use self::layout::Layout;
use crate::error::{Result, require};

/// Samples may overshoot full scale, but past this their powers could overflow.
const LOUDEST: f32 = 1e6;

/// The features of one utterance.
#[derive(Debug, Clone, PartialEq)]
pub struct Features {
    /// One frame after another. Frame t starts at t times the loop's `frame_seconds`.
    pub values: Vec<f32>,
    /// The number of values in a frame.
    pub dimension: usize,
    /// For each frame, whether all its samples are equal. Such a frame is taken for a pause.
    pub is_silent: Vec<bool>,
}

/// What is done to the cepstra of a whole utterance.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Normalisation {
    pub removes_mean: bool,
    pub scales_variance: bool,
    /// Whether the highest c₀ becomes 0.
    pub levels_peak: bool,
}

pub(crate) struct FrontEnd {
    pub cepstra: Cepstra,
    pub normalisation: Normalisation,
    pub layout: Layout,
}

impl FrontEnd {
    pub fn sample_rate(&self) -> u32 {
        self.cepstra.settings.sample_rate
    }

    pub fn frame_seconds(&self) -> f64 {
        self.cepstra.settings.shift as f64 / f64::from(self.sample_rate())
    }

    pub fn features(&self, samples: &[f32]) -> Result<Features> {
        require(
            // A search that never stops early is several times as fast.
            samples
                .iter()
                .fold(true, |all, sample| all & (sample.abs() <= LOUDEST)),
            "a sample is not a number, or is far beyond full scale; give samples from -1 to 1",
        )?;
        let mut cepstra = self.cepstra.compute(samples)?;
        let count = self.cepstra.settings.cepstra;
        self.normalisation.apply(&mut cepstra, count);
        let is_silent = |frame: &[f32]| frame.iter().all(|&sample| sample == frame[0]);
        let frames = self.cepstra.frames(samples.len());
        Ok(Features {
            values: self.layout.apply(&cepstra, count),
            dimension: self.layout.dimension(),
            is_silent: frames.map(|frame| is_silent(&samples[frame])).collect(),
        })
    }
}

impl Normalisation {
    fn apply(self, cepstra: &mut [f32], count: usize) {
        // As in Sphinx, frames with next to no energy are left out of the mean.
        let mut counted = Vec::from_iter(cepstra.chunks(count).map(|frame| frame[0] >= 0.0));
        if !counted.contains(&true) {
            counted.fill(true);
        }
        for index in (0..count).filter(|_| self.removes_mean) {
            let values = || cepstra.iter().skip(index).step_by(count).copied();
            let kept = values().zip(&counted).filter(|(_, counts)| **counts);
            let centre = mean(kept.map(|(value, _)| value));
            let variance = (self.scales_variance)
                .then(|| mean(values().map(|value| (value - centre).powi(2))));
            let factor = variance
                .filter(|&variance| variance > 0.0)
                .map_or(1.0, |variance| variance.sqrt().recip());
            for value in cepstra.iter_mut().skip(index).step_by(count) {
                *value = (*value - centre) * factor;
            }
        }
        if self.levels_peak {
            let energies = cepstra.iter().step_by(count);
            let peak = energies.copied().fold(f32::MIN, f32::max);
            for energy in cepstra.iter_mut().step_by(count) {
                *energy -= peak;
            }
        }
    }
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (mut sum, mut count) = (0.0, 0.0);
    for value in values {
        sum += f64::from(value);
        count += 1.0;
    }
    (sum / count) as f32
}
