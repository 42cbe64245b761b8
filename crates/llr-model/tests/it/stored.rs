//! The serialised forms, which saved models rely on.

use llr_model::{DecisionTree, NgramBackground, PronunciationBackground};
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
fn backgrounds_keep_their_forms() {
    pinned::<NgramBackground>(json!([[0.25, 0.75]]));
    pinned::<PronunciationBackground>(json!([{"a": {"a": 0, "b": 1}}, [0.25, 0.75]]));
    let root = json!([null, [0.5, 0.5], [3, [false, true, false], 1]]);
    let leaf = json!([0, [0.75, 0.25], null]);
    assert_eq!(
        pinned::<DecisionTree>(json!([2, [root, leaf, leaf]])).leaves(),
        2
    );
}

#[test]
fn damaged_backgrounds_are_refused() {
    use serde_json::from_value;
    assert!(from_value::<NgramBackground>(json!([[0.0]])).is_err());
    assert!(from_value::<PronunciationBackground>(json!([{"a": {"a": 1}}, [1.0]])).is_err());
    let leaf = json!([0, [1.0], null]);
    for nodes in [
        json!([]),
        json!([leaf]),
        json!([[null, [0.5, 0.5], null]]),
        json!([[null, [1.0], [1, [false, true], 0]], leaf, leaf]),
        json!([[null, [1.0], [1, [false, true], 2]], leaf, leaf]),
        json!([[null, [1.0], [1, [false], 1]], leaf, leaf]),
    ] {
        assert!(from_value::<DecisionTree>(json!([1, nodes])).is_err());
    }
}
