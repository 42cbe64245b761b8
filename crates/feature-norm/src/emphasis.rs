//! Column weights that favour what tells speakers apart.

use serde::{Deserialize, Serialize};

use crate::column_ranges::{ColumnRange, column_sums};
use crate::convert::{MatrixMut, ToMatrix};
use crate::error::{Error, Result};
use crate::matrix::{self, Matrix};

/// The within-speaker degrees of freedom at which half the strength applies.
const HALF_STRENGTH_AT: f64 = 300.0;

/// Weights each column by ((T + m) / (W + m))^g.
///
/// T is the column's variance in the background, W its pooled variance within speakers, and m the mean
/// of T over the columns, which keeps rare columns near 1. With d = rows − speakers,
/// g = strength · d / (d + 300), so a small background, whose ratios are mostly noise, changes little.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Emphasis {
    weights: Vec<f64>,
}

/// Sums over one column of the background.
#[derive(Clone, Copy, Default)]
struct Moments {
    /// Σx.
    sum: f64,
    /// Σx².
    squares: f64,
    /// The sum over speakers of (Σx)² / rows.
    speaker_squares: f64,
}

impl Emphasis {
    /// Fits the weights. `speakers` labels each background row with any integer.
    ///
    /// # Errors
    /// A strength that is not above 0, an empty background, or a wrong number of labels.
    pub fn fit(strength: f64, background: impl ToMatrix, speakers: &[usize]) -> Result<Self> {
        Self::fit_matrix(strength, &*background.to_matrix()?, speakers)
    }

    fn fit_matrix(strength: f64, background: &Matrix, speakers: &[usize]) -> Result<Self> {
        Error::check_positive("strength", strength)?;
        matrix::check_background(background)?;
        Error::check_size("speaker labels", speakers.len(), background.rows())?;
        let rows_of = matrix::rows_by_speaker(speakers);

        let moments = column_sums(background, |range, moments| {
            add_moments(&range, &rows_of, moments);
        });

        let rows = background.rows() as f64;
        let freedom = (background.rows() - rows_of.len()) as f64;
        let total = |column: &Moments| {
            (column.squares - column.sum * column.sum / rows).max(0.0) / (rows - 1.0)
        };
        let floor = moments.iter().map(total).sum::<f64>() / moments.len() as f64;
        let exponent = strength * freedom / (freedom + HALF_STRENGTH_AT);
        let weight = |column: &Moments| {
            let within = (column.squares - column.speaker_squares).max(0.0) / freedom;
            ((total(column) + floor) / (within + floor)).powf(exponent)
        };
        let weights = if freedom > 0.0 && floor > 0.0 {
            moments.iter().map(weight).collect()
        } else {
            vec![1.0; moments.len()]
        };
        Ok(Self { weights })
    }

    /// Weights `matrix` in place.
    ///
    /// # Errors
    /// Another width than the background's, or a value that is not finite.
    pub fn apply(&self, matrix: &mut impl MatrixMut) -> Result<()> {
        matrix.change(|matrix| {
            matrix::check(matrix, self.weights.len())?;
            matrix::weigh_columns(matrix, &self.weights);
            Ok(())
        })
    }
}

/// Adds to the moments of a range's columns. `rows_of` lists each speaker's rows.
fn add_moments(range: &ColumnRange, rows_of: &[Vec<usize>], moments: &mut [Moments]) {
    let mut speaker_sums = vec![0.0; moments.len()];
    for rows in rows_of {
        for &row in rows {
            for (column, value) in range.entries(row) {
                speaker_sums[column] += value;
                moments[column].sum += value;
                moments[column].squares += value * value;
            }
        }
        let share = (rows.len() as f64).recip();
        // Taking a sum leaves 0, so each column counts once and is ready for the next speaker.
        for &row in rows {
            for (column, _) in range.entries(row) {
                let sum = std::mem::take(&mut speaker_sums[column]);
                moments[column].speaker_squares += sum.powi(2) * share;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_a_case_worked_by_hand() {
        // Both columns have T = 4/3. The first follows the speaker (W = 0); the second does not (W = 2).
        let background = Matrix::new((4, 2), vec![0, 2, 3, 4, 4], vec![0, 1, 0, 1], vec![2.0; 4]);
        let emphasis = Emphasis::fit(151.0, &background, &[7, 7, 3, 3]).unwrap();
        assert!(
            (emphasis.weights[0] - 2.0).abs() < 1e-12 && (emphasis.weights[1] - 0.8).abs() < 1e-12
        );
        assert_eq!(
            Emphasis::fit(1.0, &background, &[0, 1, 2, 3])
                .unwrap()
                .weights,
            [1.0; 2]
        );
    }
}
