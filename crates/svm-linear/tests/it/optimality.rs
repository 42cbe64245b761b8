//! The optimality conditions on random problems, checked from the data alone.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use svm_linear::{Background, Params};

use crate::data::{Kernel, Rows, assert_close, dot, rbf, targets, weighted};

fn bound(params: &Params, positive: bool) -> f64 {
    params.cost
        * if positive {
            params.positive_weight
        } else {
            params.negative_weight
        }
}

fn margin(score: f64, positive: bool) -> f64 {
    if positive { score } else { -score }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn dual_solutions_meet_the_kkt_conditions(
        seed: u64,
        size in 2..70usize,
        columns in 1..12usize,
        log_cost in -3.0..2.0f64,
        weight in 0.2..5.0f64,
        kernel in prop::sample::select(vec![dot as Kernel, rbf]),
    ) {
        let rows = Rows::random(seed, size, columns, 0.8, 0.0);
        let labels: Vec<bool> = (0..size).map(|row| row % 3 == 0).collect();
        let params = weighted(10f64.powf(log_cost), weight, 1.0);
        let (solution, scores) = rows.solve_and_score(&labels, &params, kernel, &rows);
        prop_assert!(solution.convergence.converged, "{:?}", solution.convergence);
        prop_assert!(solution.coefficients.iter().sum::<f64>().abs() < 1e-9 * params.cost);
        // The solver sees the kernel rounded to f32.
        let slack = 1e-8 + 2e-7 * solution.coefficients.iter().map(|beta| beta.abs()).sum::<f64>();
        for (row, &positive) in labels.iter().enumerate() {
            let beta = solution.support.binary_search(&row).map_or(0.0, |s| solution.coefficients[s]);
            let (alpha, cost) = (margin(beta, positive), bound(&params, positive));
            prop_assert!((0.0..=cost).contains(&alpha));
            prop_assert!(alpha == cost || margin(scores[row], positive) >= 1.0 - slack);
            prop_assert!(alpha == 0.0 || margin(scores[row], positive) <= 1.0 + slack);
        }
    }

    #[test]
    fn linear_models_close_the_duality_gap(
        seed: u64,
        size in 100..500usize,
        columns in 2..90usize,
        (density, offset) in prop::sample::select(vec![(1.0, 0.0), (1.0, 300.0), (0.4, 0.0), (0.07, 0.0)]),
        (count, sides, stride) in (1..5usize, 1..9usize, 1..9usize),
        log_c in -1.5..1.5f64,
        weight in prop::sample::select(vec![1.0, 0.3, 20.0]),
        budget in prop::sample::select(vec![300_000, 1 << 30]),
    ) {
        let negatives = Rows::random(seed, size, columns, density, offset);
        let enrolment = Rows::random(!seed, 40, columns, density, offset + 0.1);
        let background = Background::with_memory_budget(&negatives.sparse(), budget).unwrap();
        let params = weighted(10f64.powf(log_c) / background.mean_squared_distance(), weight, 1.0);
        let targets = targets(count, sides, stride);
        let models = background.train(&enrolment.sparse(), &targets, &params).unwrap();
        for (target, model) in targets.iter().zip(models) {
            prop_assert!(model.convergence.converged, "{:?}", model.convergence);
            let (all, labels) = negatives.with_target(&enrolment, target);
            let loss = |(row, &positive): (usize, &bool)| {
                let score = dot(&model.weights, all.row(row)) + model.bias;
                bound(&params, positive) * (1.0 - margin(score, positive)).max(0.0)
            };
            let primal = 0.5 * dot(&model.weights, &model.weights) + labels.iter().enumerate().map(loss).sum::<f64>();
            prop_assert!((primal / -model.objective - 1.0).abs() < 2e-4, "{primal} {}", model.objective);
        }
    }
}

#[test]
fn working_sets_find_the_whole_problems_bias_when_no_vector_is_free() {
    let negatives = Rows::random(1, 400, 30, 1.0, -0.5);
    let enrolment = Rows::random(2, 5, 30, 1.0, -0.3);
    let (target, params) = ([0, 1, 2, 3, 4], Params::new(1e-2));
    let (all, labels) = negatives.with_target(&enrolment, &target);
    let (_, expected) = all.solve_and_score(&labels, &params, dot, &enrolment);
    let background = Background::with_memory_budget(negatives.dense(), 0).unwrap();
    let model = &background
        .train(enrolment.dense(), &[target], &params)
        .unwrap()[0];
    assert_close(&model.score(enrolment.dense()).unwrap(), &expected, 1e-7);

    // On a line, the one positive pairs with the highest negative and the next one sets the range.
    let point = |x: u16| [f32::from(x) / 8.0; 64];
    let line = Rows {
        values: (0..400).flat_map(point).collect(),
        columns: 64,
    };
    let far = Rows {
        values: point(403).to_vec(),
        columns: 64,
    };
    let background = Background::with_memory_budget(line.dense(), 0).unwrap();
    let model = &background
        .train(far.dense(), &[[0]], &Params::new(1.0 / 64.0))
        .unwrap()[0];
    assert_close(
        &model.score(far.dense()).unwrap(),
        &[-1.0 + 4.5 / 16.0],
        1e-9,
    );
}

#[test]
fn running_out_of_steps_is_reported() {
    let negatives = Rows::random(1, 400, 50, 1.0, 0.0);
    let rows = Rows::random(2, 8, 50, 1.0, 0.0);
    let params = Params {
        max_iterations: 3,
        ..Params::new(1.0)
    };
    let background = Background::new(negatives.dense()).unwrap();
    let result = background
        .score_pairs(
            rows.dense(),
            &targets(2, 4, 4),
            rows.dense(),
            &[(1, 0)],
            &params,
        )
        .unwrap();
    assert_eq!(result.unconverged().collect::<Vec<_>>(), [1]);
    assert_eq!(result.convergence[0], None);
    assert!(result.convergence[1].is_some_and(|c| c.iterations == 3 && c.violation > 0.01));
}
