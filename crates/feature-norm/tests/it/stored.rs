//! The serialised forms, which saved models rely on.

use feature_norm::{Chain, Emphasis, Matrix, Projection, Scaling, ScalingSettings, Vectors};
use serde_json::{Value, json};

/// Reads a form as positional MessagePack, and checks that it is written back the same, once any arrays that
/// were written as bytes are lists again.
#[track_caller]
fn pinned<T: serde::Serialize + serde::de::DeserializeOwned>(form: Value) -> T {
    let value: T = rmp_serde::from_slice(&rmp_serde::to_vec(&form).unwrap()).unwrap();
    let value: T = rmp_serde::from_slice(&rmp_serde::to_vec(&value).unwrap()).unwrap();
    let mut written = Vec::new();
    value
        .serialize(&mut rmp_serde::Serializer::new(&mut written).with_human_readable())
        .unwrap();
    assert_eq!(rmp_serde::from_slice::<Value>(&written).unwrap(), form);
    value
}

#[test]
fn dense_rows_are_written_as_their_bytes() {
    let coordinates = json!([1, 1, [1.0]]);
    let remainder = json!([{"dense": [1, 1, [1.0]]}, coordinates, [1.0]]);
    let vectors: Vectors = pinned(json!([coordinates, remainder, [1.0]]));
    let expected = b"dense-bytes\x93\x01\x01\xc4\x04\x00\x00\x80\x3f";
    let written = rmp_serde::to_vec(&vectors).unwrap();
    assert!(
        written
            .windows(expected.len())
            .any(|bytes| bytes == expected)
    );
}

fn row(values: [f32; 2]) -> Matrix {
    Matrix::new((1, 2), vec![0, 2], vec![0, 1], values.into())
}

#[test]
fn literal_scalings_give_values_worked_by_hand() {
    let weights = json!([[2.0, 0.5]]);
    let relative_log = json!([2.0, [0.5, 1.5]]);
    let (ln2, ln4) = (2_f32.ln(), 4_f32.ln());
    let mut cases = vec![
        (json!({"none": []}), [1.0, 9.0]),
        (json!({"sqrt": []}), [1.0, 3.0]),
        (json!({"power": [2.0]}), [1.0, 81.0]),
        (json!({"log": [1.0]}), [ln2, 10_f32.ln()]),
        (json!({"relative-log": relative_log}), [ln2, ln4]),
        (json!({"tempered-log": [relative_log, weights]}), [ln4, ln2]),
        (json!({"rank": [4, [[0.5, 2.0], [1.0]]]}), [0.75, 1.0]),
    ];
    for name in ["variance", "tfllr", "tflog", "weight", "tfidf"] {
        cases.push((json!({name: weights}), [2.0, 4.5]));
    }
    for (form, expected) in cases {
        let mut matrix = row([1.0, 9.0]);
        pinned::<Scaling>(json!([2, form]))
            .apply(&mut matrix)
            .unwrap();
        for (found, expected) in matrix.data().iter().zip(expected) {
            assert!((found - expected).abs() < 1e-6, "{form}");
        }
    }
    let mut matrix = row([1.0, 9.0]);
    pinned::<Emphasis>(weights).apply(&mut matrix).unwrap();
    assert_eq!(matrix, row([2.0, 4.5]));
}

#[test]
fn scalings_keep_the_names_of_their_fields() {
    let log = json!({"scale": 2.0, "frequencies": [0.5, 1.5]});
    for map in [
        json!({"none": {}}),
        json!({"sqrt": {}}),
        json!({"power": {"exponent": 2.0}}),
        json!({"log": {"scale": 1.0}}),
        json!({"tempered-log": {"log": log, "weights": {"weights": [2.0, 0.5]}}}),
    ] {
        let form = json!({"columns": 2, "map": map});
        let scaling: Scaling = rmp_serde::from_slice(&rmp_serde::to_vec(&form).unwrap()).unwrap();
        let written = rmp_serde::to_vec_named(&scaling).unwrap();
        assert_eq!(rmp_serde::from_slice::<Value>(&written).unwrap(), form);
    }
}

#[test]
fn literal_chains_give_rows_worked_by_hand() {
    let first_axis = json!([1, 2, [1.0, 0.0]]);
    let sparse = json!({"sparse": [["CSR", 1, 2, [0, 1], [0], [1.0]]]});
    let dense = json!({"dense": first_axis});
    // The diagonal blocks of a triangular factor are stored inverted.
    let factor = |inverse: f64| json!([[[1, 1, [inverse]]]]);
    let centre = json!({"centre": [[2.0], [2.0, 0.0]]});
    let whiten = json!({"whiten": [factor(0.5), 2.0]});
    for (frame, step, expected) in [
        (json!("columns"), json!("unit-length"), &[0.6, 0.8][..]),
        (
            json!("columns"),
            json!({"remove": [first_axis]}),
            &[0.0, 4.0],
        ),
        (json!("columns"), json!({"keep": [first_axis]}), &[3.0]),
        (
            json!({"means": ["sparse", first_axis]}),
            centre.clone(),
            &[1.0, 4.0],
        ),
        (json!({"means": ["dense", first_axis]}), centre, &[1.0, 4.0]),
        (
            json!({"rows": [sparse, 1, factor(1.0)]}),
            whiten.clone(),
            &[1.5, 8.0],
        ),
        (
            json!({"rows": [dense, 1, factor(1.0)]}),
            whiten,
            &[1.5, 8.0],
        ),
    ] {
        let chain: Chain = pinned(json!([2, frame, [step]]));
        let vectors = chain.apply(row([3.0, 4.0])).unwrap();
        let found = chain.dense_row(&vectors, 0).unwrap();
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(expected) {
            assert!((found - expected).abs() < 1e-12, "{frame} {step}");
        }
    }
    // u = 2, x·x = 1, z = ½ and s = 4, so the squared length is 4 + 16·(1 − ¼).
    let remainder = json!([sparse, [1, 1, [0.5]], [4.0]]);
    let vectors: Vectors = pinned(json!([[1, 1, [2.0]], remainder, [16.0]]));
    assert_eq!(vectors.pair_products(&vectors, &[(0, 0)]).unwrap(), [16.0]);
}

#[test]
fn settings_keep_their_forms() {
    let steps = json!([
        ["centre"],
        ["unit-length"],
        ["nap", 3],
        ["wccn", 0.5],
        ["pca", 4]
    ]);
    assert_eq!(
        pinned::<Vec<Projection>>(steps)[2],
        Projection::Nap { directions: 3 }
    );
    let settings = ScalingSettings::TemperedLog {
        scale: 2.0,
        exponent: 0.25,
    };
    assert_eq!(
        pinned::<ScalingSettings>(json!(["tempered-log", 2.0, 0.25])),
        settings
    );
}
