//! Adapting to a speaker and scoring one test, for each model.
#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use llr_model::*;

fn symbols(seed: u32, length: u32) -> Vec<u32> {
    (0..length)
        .map(|i| (i ^ seed).wrapping_mul(2_654_435_761).rotate_left(i % 7) % 40)
        .collect()
}

fn models(criterion: &mut Criterion) {
    let alpha = Smoothing::new(0.8).unwrap();

    let columns: Vec<u32> = (0..8483).collect();
    let values = vec![1.0 / 8483.0; 8483];
    let row = Frequencies::new(&columns, &values).unwrap();
    let background = NgramBackground::new(vec![1.0 / 8483.0; 8483]).unwrap();
    criterion.bench_function("8,483 n-grams", |b| {
        b.iter(|| background.adapt(black_box(row), alpha)?.score(row))
    });

    let labels: Vec<String> = (0..40).map(|label| label.to_string()).collect();
    let phones = |seed, length: f64| -> Vec<Phone> {
        let phone = |(at, label): (u32, u32)| {
            let start = f64::from(at) * length;
            Phone {
                label: &labels[label as usize],
                start,
                end: start + length,
            }
        };
        (0..).zip(symbols(seed, 1500)).map(phone).collect()
    };
    let mut pairs = PhonePairs::default();
    pairs
        .add_utterance(&phones(1, 0.1), &phones(2, 0.09))
        .unwrap();
    let background = PronunciationBackground::fit(&pairs).unwrap();
    criterion.bench_function("pronunciation of 1,500 phones", |b| {
        b.iter(|| {
            let side = background.count(black_box(&pairs));
            background.adapt(&side, alpha)?.score(&side)
        });
    });

    let utterances: Vec<Vec<u32>> = (0..100).map(|seed| symbols(seed * 4096, 1500)).collect();
    let tree = DecisionTree::grow(
        &utterances,
        40,
        TreeSettings {
            history: 3,
            min_leaf: 1000,
        },
    )
    .unwrap();
    let side = tree.count(&utterances[..1]).unwrap();
    criterion.bench_function("tree over 1,500 phones", |b| {
        b.iter(|| {
            tree.adapt(black_box(&side), Relevance::new(100.0)?)?
                .score(&side)
        });
    });
}

criterion_group!(benches, models);
criterion_main!(benches);
