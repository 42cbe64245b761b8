//! Kaldi's triangular filters, evenly spaced on the mel scale.

use std::iter::zip;

use crate::spectrum::{BIN_HZ, BINS};

#[derive(Debug, Clone)]
pub(crate) struct FilterBank(Vec<Filter>);

#[derive(Debug, Clone)]
struct Filter {
    first_bin: usize,
    weights: Vec<f32>,
}

impl FilterBank {
    pub fn new(filters: usize, low_hz: f32, high_hz: f32) -> Self {
        let mel = |hz: f32| 1127.0 * (f64::from(hz) / 700.0).ln_1p();
        let spacing = (mel(high_hz) - mel(low_hz)) / (filters + 1) as f64;
        let filter = |number: usize| {
            let centre = mel(low_hz) + number as f64 * spacing;
            let weight =
                |bin: usize| (1.0 - (mel(bin as f32 * BIN_HZ) - centre).abs() / spacing) as f32;
            let first_bin = (0..BINS).find(|&bin| weight(bin) > 0.0).unwrap_or(BINS);
            let weights = (first_bin..BINS)
                .map(weight)
                .take_while(|&w| w > 0.0)
                .collect();
            Filter { first_bin, weights }
        };
        Self((1..=filters).map(filter).collect())
    }

    /// Whether a filter is so narrow that it lies between two bins.
    pub fn has_empty_filter(&self) -> bool {
        self.0.iter().any(|filter| filter.weights.is_empty())
    }

    /// The energy in each filter, but no less than its logarithm needs.
    pub fn energies(&self, power: &[f32; BINS]) -> impl Iterator<Item = f32> {
        self.0.iter().map(|filter| {
            let bins = zip(&filter.weights, &power[filter.first_bin..]);
            let energy: f32 = bins.map(|(w, p)| w * p).sum();
            energy.max(f32::EPSILON)
        })
    }
}
