//! Transformed rows and their inner products.

mod inputs;
mod stored;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::inputs::{Inputs, Layout, Storage};
use crate::error::{Error, Result};
use crate::projections::dense_matrix::DenseMatrix;
use crate::projections::linalg::{Dense, Part, add_in_tiles, dot, subtract_product};

/// Rows that have been through a [`Chain`](crate::Chain), held as sparse plus low rank.
///
/// With Q the chain's orthonormal basis, an input x has coordinates z = Qᵀx and a remainder
/// x − Q·z. The chain turns z into u and can only scale the remainder, by s, so that
///
/// ⟨y, y′⟩ = u·u′ + s·s′·(x·x′ − z·z′).
///
/// All sums are in `f64`, but for x·x′ and z after a [low-rank fit](crate::Chain::fit_low_rank).
/// Vectors may be combined only with others from the same fitted chain;
/// a mismatch is detected where their shapes differ.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Vectors {
    /// u.
    pub(crate) coordinates: Dense,
    /// Absent when the coordinates are the whole vector.
    pub(crate) remainder: Option<Remainder>,
    pub(crate) squared_norms: Vec<f64>,
}

/// The parts s·(x − Q·z) that lie outside the chain's basis.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Remainder {
    /// x.
    pub inputs: Inputs,
    /// z.
    pub spanned: Dense,
    /// s.
    pub scales: Vec<f64>,
}

/// What two sets of vectors must share to be combined.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shape {
    pub coordinates: usize,
    /// Absent when there is no remainder.
    pub inputs: Option<Layout>,
}

impl Vectors {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.squared_norms.len()
    }

    /// Each row's squared length, which is never negative.
    pub fn squared_norms(&self) -> &[f64] {
        &self.squared_norms
    }

    /// All inner products: element `(i, j)` is ⟨selfᵢ, otherⱼ⟩.
    ///
    /// Each element is the same to the bit whatever the other rows and the thread count. One large
    /// call is much quicker than many thin ones, and passing `self` again halves the dense work.
    ///
    /// # Errors
    /// [`Error::DifferentChains`].
    pub fn inner_products(&self, other: &Self) -> Result<DenseMatrix> {
        self.check_shape(other.shape())?;
        let mut out = match (&self.remainder, &other.remainder) {
            (Some(a), Some(b)) => a.products(b),
            _ => Dense::zeros(self.rows(), other.rows()),
        };
        let (a, b) = (self.coordinates.view(), other.coordinates.view());
        add_in_tiles(&mut out, Part::of(self, other), 1.0, a, b);
        Ok(DenseMatrix(out))
    }

    /// ⟨selfᵢ, otherⱼ⟩ for each listed (i, j). These agree with [`Self::inner_products`] to
    /// rounding, not to the bit.
    ///
    /// # Errors
    /// [`Error::DifferentChains`] or [`Error::NoSuchRow`].
    pub fn pair_products(&self, other: &Self, pairs: &[(usize, usize)]) -> Result<Vec<f64>> {
        self.check_shape(other.shape())?;
        for &(i, j) in pairs {
            Error::check_row(i, self.rows())?;
            Error::check_row(j, other.rows())?;
        }
        let remainders = self.remainder.as_ref().zip(other.remainder.as_ref());
        let product = |&(i, j): &(usize, usize)| {
            let outside = remainders.map_or(0.0, |(a, b)| a.product(i, b, j));
            outside + dot(self.coordinates.row(i), other.coordinates.row(j))
        };
        Ok(pairs.par_iter().map(product).collect())
    }

    /// A copy of the listed rows, in that order. Rows may repeat.
    ///
    /// # Errors
    /// [`Error::NoSuchRow`].
    pub fn select(&self, rows: &[usize]) -> Result<Self> {
        for &row in rows {
            Error::check_row(row, self.rows())?;
        }
        let pick = |values: &[f64]| rows.iter().map(|&row| values[row]).collect();
        Ok(Self {
            coordinates: self.coordinates.select(rows),
            remainder: self.remainder.as_ref().map(|remainder| Remainder {
                inputs: remainder.inputs.select(rows),
                spanned: remainder.spanned.select(rows),
                scales: pick(&remainder.scales),
            }),
            squared_norms: pick(&self.squared_norms),
        })
    }

    /// Adds the rows of `other` at the end.
    ///
    /// # Errors
    /// [`Error::DifferentChains`].
    pub fn append(&mut self, other: &Self) -> Result<()> {
        self.check_shape(other.shape())?;
        self.coordinates.append(&other.coordinates);
        self.squared_norms.extend(&other.squared_norms);
        if let (Some(kept), Some(more)) = (&mut self.remainder, &other.remainder) {
            kept.inputs.append(&more.inputs);
            kept.spanned.append(&more.spanned);
            kept.scales.extend(&more.scales);
        }
        Ok(())
    }

    fn shape(&self) -> Shape {
        Shape {
            coordinates: self.coordinates.columns,
            inputs: self.remainder.as_ref().map(|part| part.inputs.layout()),
        }
    }

    pub(crate) fn check_shape(&self, shape: Shape) -> Result<()> {
        if self.shape() == shape {
            Ok(())
        } else {
            Err(Error::DifferentChains)
        }
    }
}

impl Remainder {
    pub fn squared_norm(&self, row: usize) -> f64 {
        let spanned = self.spanned.row(row);
        (self.inputs.squared_norm(row) - dot(spanned, spanned)) * self.scales[row].powi(2)
    }

    /// The sum of the squared distances of these rows from their mean. `sums` has a zero for each
    /// column, before and after.
    pub fn scatter(&self, rows: &[usize], sums: &mut [f64]) -> f64 {
        for &row in rows {
            self.inputs.add_row_to(sums, self.scales[row], row);
        }
        let spanned = self
            .spanned
            .combine(rows.iter().map(|&row| (row, self.scales[row])));
        let mut square_of_sum = -dot(&spanned, &spanned);
        if rows
            .iter()
            .map(|&row| self.inputs.stored(row))
            .sum::<usize>()
            > sums.len()
        {
            square_of_sum += dot(sums, sums);
            sums.fill(0.0);
        } else {
            // Taking a sum leaves 0, so each column counts once.
            let mut take =
                |column: usize, _| square_of_sum += std::mem::take(&mut sums[column]).powi(2);
            rows.iter()
                .for_each(|&row| self.inputs.for_each(row, &mut take));
        }
        let squares: f64 = rows.iter().map(|&row| self.squared_norm(row)).sum();
        squares - square_of_sum / rows.len() as f64
    }

    pub fn product(&self, i: usize, other: &Self, j: usize) -> f64 {
        let whole = self.inputs.dot(i, &other.inputs, j);
        (whole - dot(self.spanned.row(i), other.spanned.row(j)))
            * (self.scales[i] * other.scales[j])
    }

    fn products(&self, other: &Self) -> Dense {
        let mut out = self.inputs.products(&other.inputs);
        let part = Part::of(self, other);
        subtract_product(&mut out, part, self.spanned.view(), other.spanned.view());
        out.for_each_row(|index, row| {
            for (value, scale) in row.iter_mut().zip(&other.scales) {
                *value *= self.scales[index] * scale;
            }
        });
        out
    }
}
