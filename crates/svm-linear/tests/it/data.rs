//! Seeded problems and slow, obvious arithmetic on them.

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use sprs::CsMatI;
use svm_linear::{DualSolution, Gram, Matrix, Params, solve};

pub type Kernel = fn(&[f32], &[f32]) -> f64;

/// Dense rows.
#[derive(Debug, Clone)]
pub struct Rows {
    pub values: Vec<f32>,
    pub columns: usize,
}

impl Rows {
    /// Values from `offset` to `offset + 1`, of which a share `density` is kept and the rest are 0.
    pub fn random(seed: u64, rows: usize, columns: usize, density: f64, offset: f32) -> Self {
        let mut rng = StdRng::seed_from_u64(seed);
        let value = |_| {
            if rng.random_bool(density) {
                offset + rng.random::<f32>()
            } else {
                0.0
            }
        };
        Self {
            values: (0..rows * columns).map(value).collect(),
            columns,
        }
    }

    pub fn count(&self) -> usize {
        self.values.len() / self.columns
    }

    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.columns..][..self.columns]
    }

    pub fn dense(&self) -> Matrix<'_> {
        Matrix::dense(&self.values, self.count(), self.columns).unwrap()
    }

    pub fn sparse(&self) -> CsMatI<f32, u32, usize> {
        let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for row in self.values.chunks(self.columns) {
            for (column, &value) in (0..).zip(row).filter(|(_, value)| **value != 0.0) {
                columns.push(column);
                values.push(value);
            }
            starts.push(values.len());
        }
        CsMatI::new((self.count(), self.columns), starts, columns, values)
    }

    /// These rows as negatives followed by the listed rows of `enrolment` as positives.
    pub fn with_target(&self, enrolment: &Rows, target: &[usize]) -> (Rows, Vec<bool>) {
        let mut all = self.clone();
        all.values
            .extend(target.iter().flat_map(|&row| enrolment.row(row)));
        let labels = (0..all.count()).map(|row| row >= self.count()).collect();
        (all, labels)
    }

    /// The kernel matrix of the rows.
    pub fn gram(&self, kernel: impl Fn(&[f32], &[f32]) -> f64) -> Vec<f32> {
        let rows = || self.values.chunks(self.columns);
        rows()
            .flat_map(|a| rows().map(|b| kernel(a, b) as f32).collect::<Vec<_>>())
            .collect()
    }

    /// Solves the whole problem on a kernel matrix, and scores `tests` in the dual.
    pub fn solve_and_score(
        &self,
        labels: &[bool],
        params: &Params,
        kernel: impl Fn(&[f32], &[f32]) -> f64,
        tests: &Rows,
    ) -> (DualSolution, Vec<f64>) {
        let gram = self.gram(&kernel);
        let solution = solve(&Gram::new(&gram, self.count()).unwrap(), labels, params).unwrap();
        let score = |test| solution.score(|example| kernel(self.row(example), tests.row(test)));
        let scores = (0..tests.count()).map(score).collect();
        (solution, scores)
    }
}

pub fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter()
        .zip(b)
        .map(|(&a, &b)| f64::from(a) * f64::from(b))
        .sum()
}

/// `exp(−½‖a − b‖²)`.
pub fn rbf(a: &[f32], b: &[f32]) -> f64 {
    (dot(a, b) - 0.5 * (dot(a, a) + dot(b, b))).exp()
}

/// `count` targets of `sides` consecutive rows, each starting `stride` rows after the last.
pub fn targets(count: usize, sides: usize, stride: usize) -> Vec<Vec<usize>> {
    (0..count)
        .map(|target| (target * stride..).take(sides).collect())
        .collect()
}

pub fn weighted(cost: f64, positive_weight: f64, negative_weight: f64) -> Params {
    Params {
        positive_weight,
        negative_weight,
        ..Params::new(cost)
    }
}

#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (place, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= tolerance,
            "value {place}: {found} is not {expected}"
        );
    }
}
