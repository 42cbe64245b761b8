//! The way back from transformed rows to input columns.

use super::Chain;
use super::batch::Batch;
use super::step::Step;
use crate::convert::ToMatrix;
use crate::error::{Error, Result};
use crate::matrix;
use crate::projections::linalg::add_scaled;
use crate::projections::vectors::{Remainder, Vectors};

/// An inner product split among the input columns.
#[derive(Debug, Clone, PartialEq)]
pub struct Explanation {
    /// Each input column's share.
    pub contributions: Vec<f64>,
    /// How much the product rises with each input column, while the unit-length factors are held fixed.
    pub slopes: Vec<f64>,
    /// The inner product less the sum of the contributions. It is only rounding error.
    pub offset: f64,
}

impl Chain {
    /// Splits ⟨Σ aᵢ·eᵢ, t⟩ among the input columns. `weights` lists each (i, aᵢ), eᵢ is a row of
    /// `vectors`, and t is row `row` of `inputs` after this chain.
    ///
    /// With its unit-length factors held fixed, the chain is t = A·(f·x − m) for a matrix A and a
    /// mean m. Column j contributes (Aᵀ Σ aᵢ·eᵢ)ⱼ·(f·xⱼ − mⱼ). After centring, a column therefore
    /// counts by how far it is from the background's mean, even where x is zero.
    ///
    /// # Errors
    /// [`Error::DifferentChains`], [`Error::NoSuchRow`], or an input that [`Self::apply`] refuses.
    pub fn explain(
        &self,
        vectors: &Vectors,
        weights: &[(usize, f64)],
        inputs: impl ToMatrix,
        row: usize,
    ) -> Result<Explanation> {
        let inputs = &*inputs.to_matrix()?;
        matrix::check(inputs, self.columns)?;
        Error::check_row(row, inputs.rows())?;
        let test = self.run(&matrix::stack(
            self.columns,
            [matrix::row(inputs, row)].into_iter(),
        ))?;
        let (mut deviation, factor) = (vec![0.0; self.columns], test.factors[0][0]);
        for (j, x) in matrix::entries(inputs, row) {
            deviation[j] = factor * x;
        }
        self.subtract_means(&mut deviation, &test);

        let pairs: Vec<_> = weights.iter().map(|&(index, _)| (index, 0)).collect();
        let products = vectors.pair_products(&test.into_vectors(), &pairs)?;
        let total: f64 = weights
            .iter()
            .zip(products)
            .map(|((_, a), product)| a * product)
            .sum();

        let mut coordinates = vectors.coordinates.combine(weights.iter().copied());
        let gain: f64 = self
            .steps
            .iter()
            .rev()
            .map(|step| step.apply_transposed(&mut coordinates))
            .product();
        let outside: Vec<_> = weights
            .iter()
            .map(|&(index, a)| (index, gain * a))
            .collect();
        let mut contributions = self.in_columns(coordinates, vectors.remainder.as_ref(), &outside);
        let slopes = contributions.iter().map(|slope| slope * factor).collect();
        for (slope, change) in contributions.iter_mut().zip(deviation) {
            *slope *= change;
        }
        Ok(Explanation {
            offset: total - contributions.iter().sum::<f64>(),
            contributions,
            slopes,
        })
    }

    /// Q·coordinates plus a weighted sum of remainders, as input columns.
    pub(super) fn in_columns(
        &self,
        mut coordinates: Vec<f64>,
        remainder: Option<&Remainder>,
        weights: &[(usize, f64)],
    ) -> Vec<f64> {
        let mut columns = vec![0.0; self.columns];
        if let Some(Remainder {
            inputs,
            spanned,
            scales,
        }) = remainder
        {
            for &(row, weight) in weights {
                inputs.add_row_to(&mut columns, weight * scales[row], row);
                add_scaled(&mut coordinates, -weight * scales[row], spanned.row(row));
            }
        }
        self.frame.add_to(&mut columns, coordinates);
        columns
    }

    /// Subtracts from `columns` each mean that the batch's first row has met, times its factor.
    pub(super) fn subtract_means(&self, columns: &mut [f64], batch: &Batch) {
        let means = self.steps.iter().filter_map(|step| match step {
            Step::Centre { input_mean, .. } => Some(input_mean),
            _ => None,
        });
        for (mean, factors) in means.zip(&batch.factors[1..]) {
            add_scaled(columns, -factors[0], mean);
        }
    }
}
