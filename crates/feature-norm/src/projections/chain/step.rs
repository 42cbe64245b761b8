//! Fitted steps, and what each does to coordinates and remainders.

use serde::{Deserialize, Serialize};

use super::batch::Batch;
use crate::projections::linalg::{
    Dense, Lower, Part, add_scaled, dot, norm, product, scale, subtract_product,
};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Step {
    /// u − mean.
    Centre {
        /// Coordinates past its end, which a later centring may add, are zero.
        mean: Vec<f64>,
        /// The input that the linear steps before this one would turn into `mean`.
        input_mean: Vec<f64>,
    },
    UnitLength,
    /// u − DᵀD·u.
    Remove {
        directions: Dense,
    },
    /// L⁻¹u, and the remainder times `gain`.
    Whiten {
        factor: Lower,
        gain: f64,
    },
    /// D·u, with no remainder.
    Keep {
        directions: Dense,
    },
}

impl Step {
    pub fn apply(&self, batch: &mut Batch) {
        let coordinates = &mut batch.coordinates;
        match self {
            Self::Centre { mean, .. } => {
                coordinates.for_each_row(|_, row| add_scaled(row, -1.0, mean));
                batch.factors.push(vec![1.0; coordinates.rows]);
                let length = norm(mean);
                for magnitude in &mut batch.magnitudes {
                    *magnitude += length;
                }
            }
            Self::UnitLength => batch.normalise(),
            Self::Remove { directions } => {
                let along = product(coordinates.view(), directions.view());
                let directions = directions.view().transpose();
                subtract_product(coordinates, Part::All, along.view(), directions);
            }
            Self::Whiten { factor, gain } => {
                factor.solve_rows(coordinates);
                scale(&mut batch.magnitudes, *gain);
                if let Some(remainder) = &mut batch.remainder {
                    scale(&mut remainder.scales, *gain);
                }
            }
            Self::Keep { directions } => {
                *coordinates = product(coordinates.view(), directions.view());
                batch.remainder = None;
            }
        }
    }

    /// Applies the transpose of the step's linear part to one vector's coordinates, and returns
    /// the factor for its remainder.
    pub fn apply_transposed(&self, coordinates: &mut Vec<f64>) -> f64 {
        match self {
            Self::Centre { .. } | Self::UnitLength => 1.0,
            Self::Remove { directions } => {
                for direction in (0..directions.rows).map(|index| directions.row(index)) {
                    let along = dot(coordinates, direction);
                    add_scaled(coordinates, -along, direction);
                }
                1.0
            }
            Self::Whiten { factor, gain } => {
                factor.solve_transposed(coordinates);
                *gain
            }
            Self::Keep { directions } => {
                *coordinates = directions.combine(coordinates.iter().copied().enumerate());
                0.0
            }
        }
    }
}
