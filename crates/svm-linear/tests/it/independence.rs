//! A score depends on its target, its test and the background, and on nothing else.

use svm_linear::{Background, DEFAULT_MEMORY_BUDGET, Params};

use crate::data::{Rows, assert_close, dot, targets};

/// Scores all pairs in one batch, then checks that other ways to get them agree within `tolerance`.
fn check(negatives: &Rows, sides: &Rows, targets: &[Vec<usize>], tolerance: f64) {
    let (enrolment, tests) = (sides.sparse(), 7);
    let background = |budget| Background::with_memory_budget(&negatives.sparse(), budget).unwrap();
    let params = Params::new(10.0 / background(0).mean_squared_distance());
    let run = |threads, budget, pairs: &[(usize, usize)]| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let score =
            || background(budget).score_pairs(&enrolment, targets, &enrolment, pairs, &params);
        let result = pool.install(score).unwrap();
        assert_eq!(result.unconverged().count(), 0);
        result.scores
    };
    let pairs: Vec<_> = (0..targets.len())
        .flat_map(|t| (0..tests).map(move |x| (t, x)))
        .collect();
    let batch = run(1, DEFAULT_MEMORY_BUDGET, &pairs);

    assert_close(&run(3, DEFAULT_MEMORY_BUDGET, &pairs), &batch, tolerance);
    assert_close(&run(2, 500_000, &pairs), &batch, tolerance);
    assert_close(&run(1, 0, &pairs[..tests]), &batch[..tests], tolerance);
    for place in (0..pairs.len()).step_by(23) {
        assert_close(
            &run(1, DEFAULT_MEMORY_BUDGET, &pairs[place..=place]),
            &[batch[place]],
            tolerance,
        );
    }
    let dense = Background::new(negatives.dense()).unwrap();
    let model = &dense.train(sides.dense(), &targets[..1], &params).unwrap()[0];
    assert_close(
        &model.score(&enrolment).unwrap()[..tests],
        &batch[..tests],
        tolerance,
    );
    let obvious: Vec<f64> = (0..tests)
        .map(|x| dot(&model.weights, sides.row(x)) + model.bias)
        .collect();
    assert_close(
        &model.score(sides.dense()).unwrap()[..tests],
        &obvious,
        1e-10,
    );
    assert_close(&obvious, &batch[..tests], tolerance + 1e-10);
}

#[test]
fn dense_scores_are_bit_identical() {
    let negatives = Rows::random(1, 600, 90, 0.9, 3.0);
    let sides = Rows::random(2, 70, 90, 0.9, 3.0);
    check(&negatives, &sides, &targets(11, 6, 6), 0.0);
    check(&negatives, &sides, &targets(19, 4, 1), 0.0);
}

#[test]
fn long_rows_of_a_small_background_are_bit_identical() {
    check(
        &Rows::random(1, 101, 1001, 1.0, 0.0),
        &Rows::random(2, 12, 1001, 1.0, 0.0),
        &targets(5, 3, 2),
        0.0,
    );
}

#[test]
fn sparse_scores_are_bit_identical() {
    let negatives = Rows::random(1, 300, 900, 0.03, 0.0);
    check(
        &negatives,
        &Rows::random(2, 30, 900, 0.03, 0.0),
        &targets(19, 4, 1),
        0.0,
    );
}

#[test]
fn repeated_background_rows_change_scores_only_by_rounding() {
    let mut negatives = Rows::random(1, 200, 60, 1.0, 0.0);
    negatives.values.extend_from_within(..);
    check(
        &negatives,
        &Rows::random(2, 40, 60, 1.0, 0.1),
        &targets(8, 5, 5),
        1e-6,
    );
}
