//! Column weights that favour what tells speakers apart.

use serde::{Deserialize, Serialize};

use crate::column_sums::column_sums;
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

/// Over one column of the background: Σx, Σx², and the sum over speakers of (Σx)² / rows.
type Moments = [f64; 3];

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

        let moments = column_sums(background, &rows_of, |rows_of, moments| {
            add_moments(background, rows_of, moments);
        });

        let rows = background.rows() as f64;
        let freedom = (background.rows() - rows_of.len()) as f64;
        let total =
            |&[sum, squares, _]: &Moments| (squares - sum * sum / rows).max(0.0) / (rows - 1.0);
        let floor = moments.iter().map(total).sum::<f64>() / moments.len() as f64;
        let exponent = strength * freedom / (freedom + HALF_STRENGTH_AT);
        let weight = |column @ &[_, squares, speaker_squares]: &Moments| {
            let within = (squares - speaker_squares).max(0.0) / freedom;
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

/// Adds some speakers to the moments of each column. `rows_of` lists each speaker's rows.
fn add_moments(background: &Matrix, rows_of: &[Vec<usize>], moments: &mut [Moments]) {
    let mut of_speaker = vec![[0.0; 2]; moments.len()];
    for rows in rows_of {
        let entries = || {
            rows.iter()
                .flat_map(|&row| matrix::entries(background, row))
        };
        entries().for_each(|(column, value)| {
            let [sum, squares] = of_speaker[column];
            of_speaker[column] = [sum + value, squares + value * value];
        });
        let share = (rows.len() as f64).recip();
        // Taking the sums leaves 0, so each column counts once and is ready for the next speaker.
        let mut take = |column: usize| {
            let ([sum, squares], all) = (
                std::mem::take(&mut of_speaker[column]),
                &mut moments[column],
            );
            *all = [all[0] + sum, all[1] + squares, all[2] + sum * sum * share];
        };
        let stored = rows.iter().map(|&row| matrix::row(background, row).0.len());
        if stored.sum::<usize>() > background.cols() {
            (0..background.cols()).for_each(take);
        } else {
            entries().for_each(|(column, _)| take(column));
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
