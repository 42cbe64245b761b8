//! The files of a Sphinx acoustic model, and recognising with whatever they make.
#![no_main]

use phone_loop::{Counter, Model, ModelOptions, PathWeights, TokenRules};

/// The input holds these in order, with [`SEPARATOR`] between them. An empty one is missing.
const FILES: [&str; 9] = [
    "feat.params",
    "noisedict",
    "mdef",
    "transition_matrices",
    "means",
    "variances",
    "mixture_weights",
    "sendump",
    "feature_transform",
];
const SEPARATOR: &[u8] = b"\n=====\n";

fn split(mut data: &[u8]) -> Vec<&[u8]> {
    let mut files = Vec::new();
    while let Some(end) = data.windows(SEPARATOR.len()).position(|at| at == SEPARATOR) {
        files.push(&data[..end]);
        data = &data[end + SEPARATOR.len()..];
    }
    files.push(data);
    files
}

fn recognise(files: &[&[u8]]) -> Result<(), phone_loop::Error> {
    let file = |name: &str| {
        let (_, bytes) = FILES.iter().zip(files).find(|(own, _)| **own == name)?;
        (!bytes.is_empty()).then(|| bytes.to_vec())
    };
    let model = Model::from_files(file, &ModelOptions::default())?;
    let samples = Vec::from_iter((0..800).map(|at| ((at * at) as f32).sin() / 4.0));
    let likelihoods = model.likelihoods(&samples)?;
    likelihoods.best_path()?;
    likelihoods.lattice(10.0)?;
    let mut counter = Counter::new(model.phone_loop().clone(), 2, &TokenRules::default())?;
    counter.add(&likelihoods, PathWeights::scaled(0.1))?;
    assert_eq!(counter.finish().unwrap().get(&["<s>"]), 1.0);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = recognise(&split(data));
});
