//! The serialised forms, which saved models rely on.

use score_fusion::{Calibration, Fusion, Quantity};
use serde_json::{Value, json};

/// Reads a form as positional MessagePack, and checks that it is written back the same.
#[track_caller]
fn pinned<T: serde::Serialize + serde::de::DeserializeOwned>(form: Value) -> T {
    let value: T = rmp_serde::from_slice(&rmp_serde::to_vec(&form).unwrap()).unwrap();
    let written = rmp_serde::to_vec(&value).unwrap();
    assert_eq!(rmp_serde::from_slice::<Value>(&written).unwrap(), form);
    value
}

#[test]
fn literal_models_give_results_worked_by_hand() {
    let fusion: Fusion = pinned(json!([[2.0, 0.5], -1.0]));
    assert_eq!(fusion.apply([3.0, 4.0]), 7.0);

    let calibration: Calibration = pinned(json!([
        1.0,
        2.0,
        [[0.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 1.0, 2.0]],
        [3.0, 0.0, 0.0, 1.0, 0.5, 0.0, 0.0, 0.25]
    ]));
    // The test's log speech is cut to 2, which is 1 above its mean: llr = 4·(s − 1)/2 + 0.75.
    let quantity = Quantity {
        sides: 1,
        enrolment: 1.0,
        test: 1000.0,
    };
    assert_eq!(
        calibration.weights(quantity, &[]),
        Fusion {
            weights: vec![2.0],
            offset: -1.25
        }
    );
}
