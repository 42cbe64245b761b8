//! A Gaussian model of the measures that one condition gives.

use std::iter::zip;

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, MatRef, Side};
use serde::{Deserialize, Serialize};

use crate::logistic::dot;

/// A mean and a covariance, the latter row after row.
#[derive(Clone)]
pub(crate) struct Moments {
    pub mean: Vec<f64>,
    pub covariance: Vec<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Gaussian {
    mean: Vec<f64>,
    deviations: Vec<f64>,
    /// The inverse of the correlation matrix, row after row.
    precision: Vec<f64>,
    /// The log determinant of the covariance.
    log_volume: f64,
}

/// How one set of measures sits in a Gaussian.
#[derive(Debug, Clone)]
pub(crate) struct Fit {
    /// Minus twice the log density, up to a constant.
    pub cost: f64,
    /// Each measure's distance from its mean, in deviations. Then each one's distance from what the
    /// other measures predict, in the deviations that remain.
    pub departures: Vec<f64>,
}

impl Moments {
    /// Of rows of `width` values. Without rows, all is 0.
    pub fn of(rows: &[&[f64]], width: usize) -> Self {
        let count = rows.len().max(1) as f64;
        let mean: Vec<f64> = (0..width)
            .map(|column| rows.iter().map(|row| row[column]).sum::<f64>() / count)
            .collect();
        let mut covariance = vec![0.0; width * width];
        for row in rows {
            let centred: Vec<f64> = zip(*row, &mean).map(|(value, mean)| value - mean).collect();
            for (sums, one) in zip(covariance.chunks_mut(width), &centred) {
                for (sum, other) in zip(sums, &centred) {
                    *sum += one * other / count;
                }
            }
        }
        Self { mean, covariance }
    }
}

impl Gaussian {
    /// The covariance must be positive definite. Otherwise every fit is NaN.
    pub fn new(Moments { mean, covariance }: Moments) -> Self {
        let width = mean.len();
        let deviations: Vec<f64> = covariance
            .iter()
            .step_by(width + 1)
            .map(|variance| variance.sqrt())
            .collect();
        let correlation = Mat::from_fn(width, width, |row, column| {
            covariance[row * width + column] / (deviations[row] * deviations[column])
        });
        let (mut precision, mut log_volume) = (vec![f64::NAN; covariance.len()], f64::NAN);
        if let Ok(factor) = correlation.llt(Side::Lower) {
            let inverse = factor.inverse();
            precision = inverse
                .row_iter()
                .flat_map(|row| row.iter().copied())
                .collect();
            let log_scale = |at: usize| (deviations[at] * factor.L()[(at, at)]).ln();
            log_volume = 2.0 * (0..width).map(log_scale).sum::<f64>();
        }
        Self {
            mean,
            deviations,
            precision,
            log_volume,
        }
    }

    pub fn width(&self) -> usize {
        self.mean.len()
    }

    pub fn fit(&self, values: &[f64]) -> Fit {
        let standard = |at: usize| (values[at] - self.mean[at]) / self.deviations[at];
        let mut departures: Vec<f64> = (0..self.width()).map(standard).collect();
        let weighted: Vec<f64> = self
            .precision
            .chunks(self.width())
            .map(|row| dot(row, &departures))
            .collect();
        let cost = dot(&weighted, &departures) + self.log_volume;
        departures.extend(zip(weighted, self.partial_scales()).map(|(value, scale)| value / scale));
        Fit { cost, departures }
    }

    /// So many sets of measures, made of standard `normal` numbers.
    pub fn draw(&self, count: usize, mut normal: impl FnMut() -> f64) -> Vec<Vec<f64>> {
        let width = self.width();
        let mut standard = Mat::from_fn(width, count, |_, _| normal());
        // With the precision L·Lᵀ, L⁻ᵀ gives independent numbers the right correlations.
        if let Ok(factor) =
            MatRef::from_row_major_slice(&self.precision, width, width).llt(Side::Lower)
        {
            factor
                .L()
                .transpose()
                .solve_upper_triangular_in_place(&mut standard);
        }
        let values = |set: usize| {
            (0..width)
                .map(|at| self.mean[at] + self.deviations[at] * standard[(at, set)])
                .collect()
        };
        (0..count).map(values).collect()
    }

    fn partial_scales(&self) -> impl Iterator<Item = f64> {
        self.precision
            .iter()
            .step_by(self.width() + 1)
            .map(|value| value.sqrt())
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::logistic::tests::gaussian;

    #[test]
    fn fits_a_case_worked_by_hand() {
        // Deviations 2 and 1 with correlation 0.6, so the determinant is 2.56, and each measure has
        // 0.8 of its deviation left once the other is known.
        let model = Gaussian::new(Moments {
            mean: vec![1.0, 0.0],
            covariance: vec![4.0, 1.2, 1.2, 1.0],
        });
        let fit = model.fit(&[5.0, 0.0]);
        for (found, expected) in zip(&fit.departures, [2.0, 0.0, 2.5, -1.5]) {
            assert!((found - expected).abs() < 1e-12, "{found} for {expected}");
        }
        assert!((fit.cost - 6.25 - 2.56_f64.ln()).abs() < 1e-12);

        let rng = &mut StdRng::seed_from_u64(1);
        let drawn = model.draw(20_000, || gaussian(rng));
        let moments = Moments::of(&Vec::from_iter(drawn.iter().map(Vec::as_slice)), 2);
        for (found, expected) in zip(moments.covariance, [4.0, 1.2, 1.2, 1.0]) {
            assert!((found - expected).abs() < 0.1, "{found} for {expected}");
        }
    }
}
