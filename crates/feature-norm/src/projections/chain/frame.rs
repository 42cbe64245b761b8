//! The orthonormal basis Q in which a chain's steps work.

use serde::{Deserialize, Serialize};

use super::batch::Batch;
use crate::error::Result;
use crate::matrix::{self, Matrix};
use crate::projections::linalg::{
    Dense, Lower, MaskedRows, add_scaled, norm, pivoted_cholesky, remove_span, scale,
};
use crate::projections::vectors::{Inputs, Layout, Remainder, Shape, Storage};

/// A vector adds nothing to a basis when less than this share of its squared length is new.
const DEPENDENT: f64 = 1e-12;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Frame {
    /// Q = I: rows are dense and have no remainder.
    Columns,
    /// Q spans the means that centring subtracts, and nothing else.
    Means { storage: Storage, directions: Dense },
    /// Q = BᵀL⁻ᵀ spans the background. B holds its independent rows, and L·Lᵀ = B·Bᵀ.
    Rows {
        rows: Inputs,
        count: usize,
        factor: Lower,
    },
    /// Q spans the background's means and its leading directions of variation, a row each.
    Leading { directions: MaskedRows },
}

impl Frame {
    /// The frame of the background's rows, and the background in it.
    pub fn of_rows(background: &Matrix, storage: Storage) -> Result<(Self, Batch)> {
        let inputs = Inputs::new(background, storage);
        let (coordinates, independent) = pivoted_cholesky(inputs.products(&inputs), DEPENDENT)?;
        let frame = Self::Rows {
            rows: inputs.select(&independent),
            count: independent.len(),
            factor: Lower::from_rows(&coordinates, &independent),
        };
        Ok((frame, Batch::new(coordinates, None)))
    }

    /// Widens a frame of means to cover `mean`. Returns whether it changed.
    pub fn cover(&mut self, mean: &[f64]) -> bool {
        let Self::Means { directions, .. } = self else {
            return false;
        };
        let mut new = mean.to_vec();
        remove_span(&mut new, directions);
        let length = norm(&new);
        let widens = length > DEPENDENT * norm(mean);
        if widens {
            scale(&mut new, length.recip());
            directions.append(&Dense::from_row(new));
        }
        widens
    }

    /// Splits each row into its coordinates Qᵀx and its remainder.
    pub fn enter(&self, matrix: &Matrix) -> Batch {
        let (inputs, coordinates) = match self {
            Self::Columns => return Batch::new(Dense::from_sparse(matrix), None),
            Self::Means {
                storage,
                directions,
            } => {
                let mut coordinates = Dense::zeros(matrix.rows(), directions.rows);
                coordinates.for_each_row(|index, row| {
                    for (value, direction) in row.iter_mut().zip(0..) {
                        let direction = directions.row(direction);
                        *value = matrix::entries(matrix, index)
                            .map(|(j, x)| x * direction[j])
                            .sum();
                    }
                });
                (Inputs::new(matrix, *storage), coordinates)
            }
            Self::Rows { rows, factor, .. } => {
                let inputs = Inputs::new(matrix, rows.layout().storage);
                let mut coordinates = inputs.products(rows);
                factor.solve_rows(&mut coordinates);
                (inputs, coordinates)
            }
            Self::Leading { directions } => {
                let rows = MaskedRows::from_sparse(matrix);
                let coordinates = rows.products(directions);
                (Inputs::Masked(rows), coordinates)
            }
        };
        let remainder = Remainder {
            inputs,
            spanned: coordinates.clone(),
            scales: vec![1.0; matrix.rows()],
        };
        Batch::new(coordinates, Some(remainder))
    }

    /// target += Q·coordinates.
    pub fn add_to(&self, target: &mut [f64], mut coordinates: Vec<f64>) {
        match self {
            Self::Columns => add_scaled(target, 1.0, &coordinates),
            Self::Means { directions, .. } => {
                add_scaled(
                    target,
                    1.0,
                    &directions.combine(coordinates.into_iter().enumerate()),
                );
            }
            Self::Rows { rows, factor, .. } => {
                factor.solve_transposed(&mut coordinates);
                for (index, weight) in coordinates.into_iter().enumerate() {
                    rows.add_row_to(target, weight, index);
                }
            }
            Self::Leading { directions } => {
                for (index, weight) in coordinates.into_iter().enumerate() {
                    directions.for_each(index, |column, value| target[column] += weight * value);
                }
            }
        }
    }

    /// The shape of rows that have just entered.
    pub fn shape(&self, columns: usize) -> Shape {
        let (coordinates, storage) = match self {
            Self::Columns => (columns, None),
            Self::Means {
                storage,
                directions,
            } => (directions.rows, Some(*storage)),
            Self::Rows { rows, count, .. } => (*count, Some(rows.layout().storage)),
            Self::Leading { directions } => (directions.rows(), Some(Storage::Masked)),
        };
        Shape {
            coordinates,
            inputs: storage.map(|storage| Layout { storage, columns }),
        }
    }
}
