//! The serialised forms, which saved models rely on.

use ngram_counts::{Counts, CtcOptions, TokenRules, Vocabulary, VocabularyOptions};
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
fn counts_and_vocabularies_keep_their_forms() {
    let form = json!([["a", "b"], [[[0, 1], [3.0, 1.0]], [[1, 0], [0.5]]]]);
    let counts: Counts = pinned(form.clone());
    assert_eq!((counts.get(&["a"]), counts.get(&["b", "a"])), (3.0, 0.5));
    let vocabulary: Vocabulary = pinned(json!([form]));
    assert_eq!(vocabulary.background_frequencies(), [0.75, 0.25, 1.0]);
}

#[test]
fn settings_keep_their_forms() {
    let options: VocabularyOptions = pinned(json!([[1, 3], 2.0, 7]));
    assert_eq!((options.min_count, options.top), (2.0, Some(7)));
    let ctc: CtcOptions = pinned(json!([3, 2.0, 0.25, 0.5, true]));
    assert_eq!((ctc.temperature, ctc.floor), (2.0, 0.25));
    let rules: TokenRules = pinned(json!([["x"], {"a": "b"}, 0.25, ["sil"], true, 0.5, [1.0]]));
    assert!(rules.ignore.contains("x") && rules.min_duration == 0.25);
}
