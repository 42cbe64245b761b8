//! Seeded matrices and comparisons.

use feature_norm::Matrix;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

pub type Rows = Vec<Vec<f64>>;

/// Values drawn from `low..1`, each present with probability `density`, and rounded to `f32`.
pub fn random(seed: u64, (rows, columns): (usize, usize), density: f64, low: f32) -> Rows {
    let mut random = StdRng::seed_from_u64(seed);
    let mut value =
        || f64::from(random.random_range(low..1.0)) * f64::from(random.random_bool(density));
    (0..rows)
        .map(|_| (0..columns).map(|_| value()).collect())
        .collect()
}

/// Speakers with interleaved rows in unequal numbers.
pub fn speakers(rows: usize) -> Vec<usize> {
    (0..rows)
        .map(|row| 1000 - row * row % (rows / 2 + 1))
        .collect()
}

pub fn sparse(rows: &[impl AsRef<[f64]>]) -> Matrix {
    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in rows {
        for (column, &value) in (0..).zip(row.as_ref()).filter(|(_, value)| **value != 0.0) {
            columns.push(column);
            values.push(value as f32);
        }
        starts.push(values.len());
    }
    Matrix::new(
        (rows.len(), rows[0].as_ref().len()),
        starts,
        columns,
        values,
    )
}

pub fn dense(matrix: &Matrix) -> Rows {
    let mut rows = vec![vec![0.0; matrix.cols()]; matrix.rows()];
    for (&value, (row, column)) in matrix {
        rows[row as usize][column as usize] = f64::from(value);
    }
    rows
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn products(a: &[Vec<f64>], b: &[Vec<f64>]) -> Vec<f64> {
    a.iter()
        .flat_map(|a| b.iter().map(move |b| dot(a, b)))
        .collect()
}

pub fn reloaded<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// The tolerance is relative to the largest expected value, or to 1 if that is larger.
#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], tolerance: f64, what: impl std::fmt::Debug) {
    assert_eq!(found.len(), expected.len(), "{what:?}");
    let limit = tolerance
        * expected
            .iter()
            .fold(1.0, |most, value| value.abs().max(most));
    for (index, (a, b)) in found.iter().zip(expected).enumerate() {
        assert!(
            (a - b).abs() <= limit,
            "{what:?}: element {index} is {a}, not {b}"
        );
    }
}
