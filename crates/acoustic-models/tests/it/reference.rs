//! Seeded data and the obvious way to evaluate a mixture.

use std::f64::consts::TAU;

use acoustic_models::{DiagGmm, Frames, TrainSettings};
use rand::{Rng, SeedableRng, rngs::StdRng};

pub const DIMENSION: usize = 3;

/// Frames from four overlapping clusters, far from the origin.
pub fn clusters(count: usize, seed: u64) -> Vec<f32> {
    let mut rng = StdRng::seed_from_u64(seed);
    let centres = [
        [100.0, 0.0, 0.0],
        [103.0, 1.0, -2.0],
        [99.0, 4.0, 1.0],
        [101.0, -3.0, 4.0],
    ];
    let mut noise = || (0..12).map(|_| rng.random::<f32>()).sum::<f32>() - 6.0;
    (0..count)
        .flat_map(|t| centres[t % 4].map(|centre| centre + noise()))
        .collect()
}

pub fn frames(values: &[f32]) -> Frames<'_> {
    Frames::new(values, DIMENSION).unwrap()
}

pub fn trained(values: &[f32], components: usize) -> DiagGmm {
    DiagGmm::train(
        frames(values),
        &TrainSettings {
            components,
            ..TrainSettings::default()
        },
    )
    .unwrap()
}

/// wₖ·pₖ(frame) for each component.
pub fn densities(gmm: &DiagGmm, frame: &[f32]) -> Vec<f64> {
    let factor = |at: usize, x: f32| {
        let present = gmm.presence().map_or(1.0, |q| f64::from(q[at]));
        let (deviation, variance) = (
            f64::from(x - gmm.means()[at]),
            f64::from(gmm.variances()[at]),
        );
        let gaussian = (-0.5 * deviation * deviation / variance).exp() / (TAU * variance).sqrt();
        if x.is_nan() {
            1.0 - present
        } else {
            present * gaussian
        }
    };
    let density = |k: usize| {
        (0..DIMENSION)
            .map(|i| factor(k * DIMENSION + i, frame[i]))
            .product::<f64>()
    };
    (0..gmm.components())
        .map(|k| f64::from(gmm.weights()[k]) * density(k))
        .collect()
}

pub fn log_likelihood(gmm: &DiagGmm, values: &[f32]) -> f64 {
    values
        .chunks(DIMENSION)
        .map(|frame| densities(gmm, frame).iter().sum::<f64>().ln())
        .sum()
}

/// Σ γ, Σ γ·x and Σ γ·x² for the mean stored at `at`, over the frames that have its value.
pub fn sums(gmm: &DiagGmm, values: &[f32], at: usize) -> [f64; 3] {
    let mut sums = [0.0; 3];
    for frame in values
        .chunks(DIMENSION)
        .filter(|frame| !frame[at % DIMENSION].is_nan())
    {
        let densities = densities(gmm, frame);
        let posterior = densities[at / DIMENSION] / densities.iter().sum::<f64>();
        for (power, sum) in (0..).zip(&mut sums) {
            *sum += posterior * f64::from(frame[at % DIMENSION]).powi(power);
        }
    }
    sums
}

#[track_caller]
pub fn assert_near(found: impl Into<f64>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}
