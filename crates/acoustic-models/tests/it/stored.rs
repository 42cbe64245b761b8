//! The serialised forms, which saved models rely on.

use acoustic_models::{Cepstral, DiagGmm, Frames, KMeans, Measure, Mllr, Plda, Prosody};
use serde_json::{Value, json};
use speech_features::{SideFrames, SideSyllables};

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
    let normal = json!([[1.0], [0.0], [1.0], null]);
    let gmm: DiagGmm = pinned(normal.clone());
    let at_mean = gmm.log_likelihood(Frames::new(&[0.0], 1).unwrap()).unwrap();
    assert!((at_mean + 0.5 * std::f64::consts::TAU.ln()).abs() < 1e-6);

    // Two frames of 2, against a relevance or prior of 2, move the mean halfway: to 1.
    let side = SideFrames {
        dimension: 1,
        values: vec![2.0; 2],
        classes: Some(vec![Some(0); 2]),
        unknown_phones: Vec::new(),
    };
    for scoring in ["linear", "frames"] {
        let model: Cepstral = pinned(json!([normal, 2.0, scoring]));
        let prepared = model.prepare(&side).unwrap();
        let speaker = model.enrol([&prepared]).unwrap();
        assert!((model.score(&speaker, &prepared).unwrap() - 1.5).abs() < 1e-5);
    }
    let mllr: Mllr = pinned(json!([[["high-vowel", normal]], 2.0]));
    assert_eq!(mllr.vector(&side).unwrap(), [1.0, 0.0]);

    let prosody: Prosody = pinned(json!([
        [[
            "pitch-mean",
            [[0.25, 0.75], [0.0, 1.0], [1.0, 1.0], [0.5, 0.5]]
        ]],
        4.0
    ]));
    let silent = SideSyllables {
        pieces: Vec::new(),
        median_pitch: None,
        speech_frames: 0,
        unknown_phones: Vec::new(),
    };
    assert_eq!(prosody.vector(&silent).unwrap(), [0.25, 0.75]);
    let measures = "pitch-mean pitch-max pitch-min pitch-relative pitch-range pitch-slope \
        pitch-step pitch-peak voicing energy-mean energy-max energy-range energy-slope \
        energy-step energy-peak duration onset nucleus coda pause";
    let measures: Vec<Measure> = pinned(measures.split(' ').collect());
    assert_eq!(measures, Measure::ALL);

    // At the mean, the speaker predicts N(0, 1.5) and a stranger N(0, 2).
    let plda: Plda = pinned(json!([[3.0], [[2.0]], [1.0]]));
    let point = plda.project(&[3.0]).unwrap();
    let llr = plda.enrol([&point]).unwrap().llr(&point).unwrap();
    assert!((llr - 0.5 * (2.0_f64 / 1.5).ln()).abs() < 1e-12);

    // The rows are 1 and 4, so 3 is nearer the second.
    let clusters: KMeans = pinned(json!([[0, 1], [[1, 1.0], [1, 16.0]]]));
    assert_eq!(clusters.assign(&[3.0, 12.0]), Ok(1));
}
