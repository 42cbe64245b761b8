use acoustic_models::{DiagGmm, Frames};
use serde_json::json;

use crate::reference::{
    DIMENSION, assert_near, clusters, densities, frames, log_likelihood, sums, trained,
};

fn mixture(weights: &[f32], means: &[f32], variances: &[f32]) -> DiagGmm {
    let parameters = json!({"weights": weights, "means": means, "variances": variances});
    serde_json::from_value(parameters).unwrap()
}

#[test]
fn map_means_and_their_ratio_match_the_formulas() {
    let background = trained(&clusters(2000, 1), 6);
    let shifted = |seed| {
        clusters(300, seed)
            .iter()
            .map(|x| x + 0.2)
            .collect::<Vec<_>>()
    };
    let (enrolment, test) = (shifted(2), shifted(3));
    let mut statistics = background.statistics(frames(&enrolment[..300])).unwrap();
    statistics
        .pool(&background.statistics(frames(&enrolment[300..])).unwrap())
        .unwrap();
    let adapted = statistics.adapt_means(16.0).unwrap();

    let mean = |at: usize| {
        let [count, linear, _] = sums(&background, &enrolment, at);
        ((linear + 16.0 * f64::from(background.means()[at])) / (count + 16.0)) as f32
    };
    let means: Vec<f32> = (0..background.means().len()).map(mean).collect();
    for (at, found) in background
        .supervector(&adapted)
        .unwrap()
        .into_iter()
        .enumerate()
    {
        let scale = (background.weights()[at / DIMENSION] / background.variances()[at]).sqrt();
        assert_near(
            found,
            f64::from(scale * (means[at] - background.means()[at])),
            1e-4,
        );
    }

    let speaker = mixture(background.weights(), &means, background.variances());
    let exact = (log_likelihood(&speaker, &test) - log_likelihood(&background, &test)) / 300.0;
    for (top, tolerance) in [(100, 1e-4), (3, 2e-3)] {
        let shortlist = background.shortlist(frames(&test), top).unwrap();
        assert_near(
            background
                .log_likelihood_ratio(&adapted, &shortlist)
                .unwrap(),
            exact,
            tolerance,
        );
    }

    // With fixed posteriors, the ratio is their weighted sum of each component's own ratio.
    let mut aligned = 0.0;
    for frame in test.chunks(DIMENSION) {
        let (before, after) = (densities(&background, frame), densities(&speaker, frame));
        let weighted: f64 = before
            .iter()
            .zip(after)
            .map(|(p, q)| p * (q / p).ln())
            .sum();
        aligned += weighted / before.iter().sum::<f64>() / 300.0;
    }
    let linear = adapted
        .linear_score(&background.statistics(frames(&test)).unwrap())
        .unwrap();
    assert_near(linear, aligned, 1e-4);
    assert!(linear < exact);
}

#[test]
fn mllr_recovers_a_transform_and_shrinks_it_when_frames_are_few() {
    let means = vec![20.0, 0.0, -20.0, 0.0, 0.0, 20.0, 0.0, -20.0];
    let gmm = mixture(&[0.25; 4], &means, &[1.0, 4.0].repeat(4));
    let moved = |mean: &[f32]| [0.5 + 1.1 * mean[0] + 0.05 * mean[1], -1.0 + 0.9 * mean[1]];
    let values: Vec<f32> = means.chunks(2).flat_map(moved).collect();
    let transform = |values: &[f32], prior| {
        gmm.mllr(
            &gmm.statistics(Frames::new(values, 2).unwrap()).unwrap(),
            prior,
        )
        .unwrap()
    };
    for (found, expected) in transform(&values, 1e-6)
        .into_iter()
        .zip([0.5, 0.1, 0.05, -1.0, 0.0, -0.1])
    {
        assert_near(found, expected, 1e-4);
    }
    // Four frames of unit variance against a prior of four: the first bias moves halfway.
    assert_near(transform(&values, 4.0)[0], 0.25, 1e-4);
    assert_eq!(transform(&[], 4.0), [0.0; 6]);
}
