//! The serialised forms, which saved models rely on.

use eval_metrics::{Costs, Intervals};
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
fn costs_and_intervals_keep_their_forms() {
    assert_eq!(pinned::<Costs>(json!([0.01, 10.0, 1.0])), Costs::default());
    let intervals: Intervals = pinned(json!([[0.1, 0.2], [0.3, 0.4]]));
    assert_eq!((intervals.eer.low, intervals.min_dcf.high), (0.1, 0.4));
}
