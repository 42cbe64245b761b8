//! Mel-frequency cepstral coefficients and their deltas.

use std::f64::consts::PI;
use std::iter::zip;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::filter_bank::FilterBank;
use crate::spectrum::{BINS, for_each_spectrum};

/// Frames either side in the regression that gives a delta.
const DELTA_REACH: usize = 2;

/// Which cepstral features to compute.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FrameSettings {
    /// Cepstral coefficients per frame, counting c₀.
    pub cepstra: usize,
    /// Triangular filters, evenly spaced on the mel scale.
    pub filters: usize,
    /// Lower edge of the first filter, in Hz.
    pub low_hz: f32,
    /// Upper edge of the last filter, in Hz.
    pub high_hz: f32,
    /// Orders of deltas to append: 0, 1, or 2 for double deltas too.
    pub deltas: usize,
}

impl Default for FrameSettings {
    fn default() -> Self {
        Self {
            cepstra: 20,
            filters: 40,
            low_hz: 20.0,
            high_hz: 7600.0,
            deltas: 1,
        }
    }
}

impl FrameSettings {
    /// Checks the settings.
    ///
    /// # Errors
    /// Names the first one that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        let (filters, cepstra) = (self.filters, self.cepstra);
        let (name, value, expected) = if !(1..=128).contains(&filters) {
            ("filters", filters as f32, "from 1 to 128")
        } else if !(1..=filters).contains(&cepstra) {
            ("cepstra", cepstra as f32, "from 1 to `filters`")
        } else if !(self.high_hz > 0.0 && self.high_hz <= 8000.0) {
            ("high_hz", self.high_hz, "above 0 and at most 8000")
        } else if !(0.0..self.high_hz).contains(&self.low_hz) {
            ("low_hz", self.low_hz, "from 0 to below `high_hz`")
        } else if self.deltas > 2 {
            ("deltas", self.deltas as f32, "0, 1 or 2")
        } else if FilterBank::new(filters, self.low_hz, self.high_hz).has_empty_filter() {
            let expected = "lower, or the band wider: a filter is empty";
            ("filters", filters as f32, expected)
        } else {
            return Ok(());
        };
        Err(Error::Setting {
            name,
            value,
            expected,
        })
    }
}

/// Computes cepstra as Kaldi does with a Hamming window and no dither, liftering or raw energy.
#[derive(Debug, Clone)]
pub struct Mfcc {
    cepstra: usize,
    deltas: usize,
    filters: FilterBank,
    /// The orthonormal DCT-II, one filter's contributions after another.
    cosines: Vec<f32>,
}

impl Mfcc {
    /// Prepares the filters.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(settings: &FrameSettings) -> Result<Self, Error> {
        settings.validate()?;
        let (cepstra, filters) = (settings.cepstra, settings.filters);
        let cosine = |filter: usize, order: usize| {
            let scale = if order == 0 { 1.0 } else { 2.0 } / filters as f64;
            (scale.sqrt() * (PI * order as f64 * (filter as f64 + 0.5) / filters as f64).cos())
                as f32
        };
        Ok(Self {
            cepstra,
            deltas: settings.deltas,
            filters: FilterBank::new(filters, settings.low_hz, settings.high_hz),
            cosines: (0..filters * cepstra)
                .map(|at| cosine(at / cepstra, at % cepstra))
                .collect(),
        })
    }

    /// Values per frame: the cepstra, then each order of deltas.
    pub fn dimension(&self) -> usize {
        self.cepstra * (1 + self.deltas)
    }

    /// The features of every frame of a piece, one frame after another, not normalised.
    ///
    /// # Errors
    /// If the piece is too long or a sample is not a usable number.
    pub fn compute(&self, samples: &[f32]) -> Result<Vec<f32>, Error> {
        self.compute_observing(samples, |_| ())
    }

    /// As [`Self::compute`], also showing each power spectrum to `observe`.
    pub(crate) fn compute_observing(
        &self,
        samples: &[f32],
        mut observe: impl FnMut(&[f32; BINS]),
    ) -> Result<Vec<f32>, Error> {
        let mut values = Vec::new();
        for_each_spectrum(samples, |power| {
            observe(power);
            let start = values.len();
            values.resize(start + self.dimension(), 0.0);
            let by_filter = self.cosines.chunks_exact(self.cepstra);
            for (log_energy, cosines) in zip(self.filters.energies(power).map(f32::ln), by_filter) {
                for (cepstrum, cosine) in zip(&mut values[start..], cosines) {
                    *cepstrum += cosine * log_energy;
                }
            }
        })?;
        for order in 0..self.deltas {
            self.fill_deltas(&mut values, order * self.cepstra);
        }
        Ok(values)
    }

    /// Δₜ = Σₙ n·(cₜ₊ₙ − cₜ₋ₙ) / 2Σₙ n² of the coefficients at `source`, repeating the end frames.
    fn fill_deltas(&self, values: &mut [f32], source: usize) {
        let dimension = self.dimension();
        let frames = values.len() / dimension;
        let scale = (2 * (1..=DELTA_REACH).map(|n| n * n).sum::<usize>()) as f32;
        for t in 0..frames {
            for n in 1..=DELTA_REACH {
                let (earlier, later) = (t.saturating_sub(n), (t + n).min(frames - 1));
                for i in source..source + self.cepstra {
                    let change = values[later * dimension + i] - values[earlier * dimension + i];
                    values[t * dimension + i + self.cepstra] += n as f32 / scale * change;
                }
            }
        }
    }
}
