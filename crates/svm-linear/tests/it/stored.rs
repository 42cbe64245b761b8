//! The serialised forms, which saved models rely on.

use serde_json::{Value, json};
use svm_linear::{DualSolution, Matrix, Model};

/// Reads a form as positional MessagePack, and checks that it is written back the same.
#[track_caller]
fn pinned<T: serde::Serialize + serde::de::DeserializeOwned>(form: Value) -> T {
    let value: T = rmp_serde::from_slice(&rmp_serde::to_vec(&form).unwrap()).unwrap();
    let written = rmp_serde::to_vec(&value).unwrap();
    assert_eq!(rmp_serde::from_slice::<Value>(&written).unwrap(), form);
    value
}

#[test]
fn literal_models_give_scores_worked_by_hand() {
    let convergence = json!([true, 7, 0.125]);
    let model: Model = pinned(json!([[2.0, -1.0], 0.5, -3.0, 4, convergence]));
    let test = Matrix::dense(&[3.0, 1.0], 1, 2).unwrap();
    assert_eq!(model.score(test).unwrap(), [5.5]);

    let dual: DualSolution = pinned(json!([[1, 4], [-2.0, 2.0], 0.5, -3.0, convergence]));
    assert_eq!(dual.score(|example| example as f64), 6.5);
}
