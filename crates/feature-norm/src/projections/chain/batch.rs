//! Rows part-way through a chain.

use rayon::prelude::*;

use crate::projections::linalg::{Dense, dot, norm, scale};
use crate::projections::vectors::{Remainder, Storage, Vectors};

/// The share of a row's squared magnitude that may be rounding error in its coordinates.
const COORDINATE_NOISE: f64 = 1e-20;
/// The same with a remainder, whose squared length is a difference of squares.
const REMAINDER_NOISE: f64 = 1e-14;
/// The same where the coordinates were summed in single precision.
const SINGLE_NOISE: f64 = 1e-5;

/// Each row is A·(f₀·x − f₁·μ₁ − f₂·μ₂ …): A is the product of the linear steps so far, μₖ is the
/// k-th mean subtracted, as input columns, and the factors f come from unit-length steps.
pub(super) struct Batch {
    pub coordinates: Dense,
    pub remainder: Option<Remainder>,
    /// `factors[k][row]` is fₖ.
    pub factors: Vec<Vec<f64>>,
    /// The length that each row would have if nothing had cancelled. Its rounding error is in
    /// proportion to this.
    pub magnitudes: Vec<f64>,
    /// Each remainder's squared length before scaling.
    outside: Vec<f64>,
}

impl Batch {
    pub fn new(coordinates: Dense, remainder: Option<Remainder>) -> Self {
        let outside = |row| {
            remainder
                .as_ref()
                .map_or(0.0, |part| part.squared_norm(row))
        };
        let mut batch = Self {
            factors: vec![vec![1.0; coordinates.rows]],
            magnitudes: Vec::new(),
            outside: (0..coordinates.rows).into_par_iter().map(outside).collect(),
            coordinates,
            remainder,
        };
        batch.magnitudes = batch.squared_norms().into_iter().map(f64::sqrt).collect();
        batch
    }

    /// The mean of background rows. It lies in the frame, so it has no remainder.
    pub fn mean(&self) -> Self {
        let rows = self.coordinates.rows;
        let mean = |values: &Vec<f64>| vec![values.iter().sum::<f64>() / rows as f64];
        let mut coordinates = self.coordinates.combine((0..rows).map(|row| (row, 1.0)));
        scale(&mut coordinates, (rows as f64).recip());
        Self {
            coordinates: Dense::from_row(coordinates),
            remainder: None,
            factors: self.factors.iter().map(mean).collect(),
            magnitudes: mean(&self.magnitudes),
            outside: vec![0.0],
        }
    }

    /// Divides each row by its length, or zeroes it if that is only rounding error.
    pub fn normalise(&mut self) {
        let noise = match self
            .remainder
            .as_ref()
            .map(|part| part.inputs.layout().storage)
        {
            None => COORDINATE_NOISE,
            Some(Storage::Sparse | Storage::Dense) => REMAINDER_NOISE,
            Some(Storage::Masked) => SINGLE_NOISE,
        };
        let inverse = |(square, magnitude): (f64, &f64)| {
            if square > noise * magnitude * magnitude {
                square.sqrt().recip()
            } else {
                0.0
            }
        };
        let inverses: Vec<f64> = self
            .squared_norms()
            .into_iter()
            .zip(&self.magnitudes)
            .map(inverse)
            .collect();
        self.coordinates
            .for_each_row(|index, row| scale(row, inverses[index]));
        let scales = self
            .remainder
            .as_mut()
            .map(|remainder| &mut remainder.scales);
        for values in self
            .factors
            .iter_mut()
            .chain([&mut self.magnitudes])
            .chain(scales)
        {
            for (value, inverse) in values.iter_mut().zip(&inverses) {
                *value *= inverse;
            }
        }
    }

    /// The scatter that rounding error in the coordinates could account for.
    pub fn scatter_noise(&self) -> f64 {
        COORDINATE_NOISE * norm(&self.magnitudes).powi(2)
    }

    pub fn into_vectors(self) -> Vectors {
        let squared_norms = self.squared_norms();
        Vectors {
            coordinates: self.coordinates,
            remainder: self.remainder,
            squared_norms,
        }
    }

    fn squared_norms(&self) -> Vec<f64> {
        let square = |row| {
            let scale = self
                .remainder
                .as_ref()
                .map_or(0.0, |remainder| remainder.scales[row]);
            let coordinates = self.coordinates.row(row);
            (dot(coordinates, coordinates) + scale * scale * self.outside[row]).max(0.0)
        };
        (0..self.coordinates.rows)
            .into_par_iter()
            .map(square)
            .collect()
    }
}
