//! Problems small enough to solve on paper.

use svm_linear::{Background, Gram, Matrix, Model, Params, TargetKernel, train};

use crate::data::{Rows, assert_close, weighted};

/// `[w, b]` on one feature, which must be the same through both ways of training.
fn line(negatives: &[f32], positives: &[f32], params: &Params) -> [f64; 2] {
    let [negatives, positives] = [negatives, positives].map(|v| Rows {
        values: v.to_vec(),
        columns: 1,
    });
    let target: Vec<usize> = (0..positives.count()).collect();
    let (all, labels) = negatives.with_target(&positives, &target);
    let background = Background::new(negatives.dense()).unwrap();
    let shared = background
        .train(positives.dense(), &[target], params)
        .unwrap()
        .remove(0);
    let [shared, plain] = [shared, train(all.dense(), &labels, params).unwrap()].map(|model| {
        assert!(model.convergence.converged);
        [f64::from(model.weights[0]), model.bias]
    });
    assert_close(&shared, &plain, 1e-5);
    shared
}

#[test]
fn the_bias_is_not_regularised() {
    assert_close(
        &line(&[10.0], &[12.0], &Params::new(100.0)),
        &[1.0, -11.0],
        1e-12,
    );
    assert_close(
        &line(&[1e6], &[1e6 + 2.0], &Params::new(100.0)),
        &[1.0, -1e6 - 1.0],
        1e-9,
    );
}

#[test]
fn with_no_free_vector_the_bias_is_the_middle_of_its_range() {
    // α = C = 1/8 for both, so w = 1/4; b may run from −1 − 10w to 1 − 12w.
    assert_close(
        &line(&[10.0], &[12.0], &Params::new(0.125)),
        &[0.25, -2.75],
        1e-12,
    );
    // A negative at 9 is no support vector, but lowers the top of the range to −1 − 9w.
    assert_close(
        &line(&[10.0, 9.0], &[12.0], &Params::new(0.125)),
        &[0.25, -3.375],
        1e-12,
    );
}

#[test]
fn the_heavier_class_keeps_its_margin() {
    assert_close(
        &line(&[10.0], &[12.0], &weighted(0.125, 3.0, 1.0)),
        &[0.25, -2.0],
        1e-12,
    );
    assert_close(
        &line(&[10.0], &[12.0], &weighted(0.125, 1.0, 3.0)),
        &[0.25, -3.5],
        1e-12,
    );
}

#[test]
fn identical_rows_give_no_weights_and_the_larger_class() {
    assert_close(
        &line(&[5.0; 400], &[5.0], &Params::new(1.0)),
        &[0.0, -1.0],
        1e-12,
    );
    assert_close(
        &line(&[0.0; 3], &[0.0], &Params::new(1.0)),
        &[0.0, -1.0],
        1e-12,
    );
}

#[test]
fn precomputed_blocks_give_the_dual_solution() {
    // Negatives at 9 and 10, a positive at 12.
    let background = Gram::new(&[81.0, 90.0, 90.0, 100.0], 2).unwrap();
    let kernel = TargetKernel::new(&background, [108.0, 120.0].chunks(2), &[144.0]).unwrap();
    let solution = kernel.solve(&Params::new(100.0)).unwrap();
    assert_eq!(solution.support, [1, 2]);
    assert_close(&solution.coefficients, &[-0.5, 0.5], 1e-12);
    let score = solution.score(|example| 14.0 * [9.0, 10.0, 12.0][example]);
    assert_close(
        &[solution.bias, solution.objective, score],
        &[-11.0, -0.5, 3.0],
        1e-12,
    );
}

#[test]
fn mean_squared_distance_is_the_same_in_both_layouts() {
    for columns in [1, 100] {
        let mut values = vec![0.0; 2 * columns];
        (values[0], values[columns]) = (1.0, 5.0);
        let background = Background::new(Matrix::dense(&values, 2, columns).unwrap()).unwrap();
        assert_eq!(background.mean_squared_distance(), 4.0);
    }
}

#[test]
fn a_stored_model_stays_readable() {
    let stored = r#"{"weights":[1.0],"bias":-11.0,"objective":-0.5,"support_vectors":2,
        "convergence":{"converged":true,"iterations":1,"violation":0.0}}"#;
    let examples = Matrix::dense(&[10.0, 12.0], 2, 1).unwrap();
    let model = train(examples, &[false, true], &Params::new(1.0)).unwrap();
    assert_eq!(serde_json::from_str::<Model>(stored).unwrap(), model);
}
