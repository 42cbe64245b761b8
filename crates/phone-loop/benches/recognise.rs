//! Each step on ten seconds of noise. `SPHINX_MODEL` names a model's folder; without it, Debian's
//! is used, and without that only the steps after the likelihoods are timed.

use std::sync::Arc;

use criterion::Criterion;
use phone_loop::{
    Counter, Likelihoods, Model, ModelOptions, PathWeights, Phone, PhoneLoop, TokenRules,
};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

const SECONDS: usize = 10;

fn noise(count: usize, size: f32) -> Vec<f32> {
    let mut random = StdRng::seed_from_u64(1);
    (0..count)
        .map(|_| random.random_range(-size..size))
        .collect()
}

fn scoring(criterion: &mut Criterion) {
    let folder = std::env::var("SPHINX_MODEL");
    let folder = folder
        .as_deref()
        .unwrap_or("/usr/share/pocketsphinx/model/en-us/en-us");
    let model = match Model::read(folder, &ModelOptions::default()) {
        Ok(model) => model,
        Err(error) => return eprintln!("features and likelihoods are not timed: {error}"),
    };
    let samples = noise(SECONDS * model.sample_rate() as usize, 0.1);
    let features = model.features(&samples).unwrap();
    criterion.bench_function("features", |run| {
        run.iter(|| model.features(&samples).unwrap())
    });
    criterion.bench_function("likelihoods", |run| {
        run.iter(|| model.score(&features).unwrap())
    });
}

fn paths(criterion: &mut Criterion) {
    let phone = |index: usize| Phone {
        label: format!("p{index}"),
        is_pause: index >= 39,
        transitions: vec![
            vec![0.6, 0.4, 0.0, 0.0],
            vec![0.0, 0.6, 0.4, 0.0],
            vec![0.0, 0.0, 0.6, 0.4],
        ],
    };
    let phone_loop = Arc::new(PhoneLoop::new((0..42).map(phone).collect(), 0.01).unwrap());
    let values = noise(SECONDS * 100 * phone_loop.state_count(), 15.0);
    let likelihoods = Likelihoods::new(phone_loop.clone(), &values).unwrap();
    for (name, order, duration_bins) in [
        ("bigrams", 2, vec![]),
        ("tagged bigrams", 2, vec![0.055, 0.115]),
        ("trigrams", 3, vec![]),
    ] {
        let rules = TokenRules {
            pause_token: true,
            duration_bins,
            ..TokenRules::default()
        };
        let mut counter = Counter::new(phone_loop.clone(), order, &rules).unwrap();
        criterion.bench_function(name, |run| {
            run.iter(|| counter.add(&likelihoods, PathWeights::scaled(0.1)).unwrap());
        });
    }
    criterion.bench_function("best path", |run| {
        run.iter(|| likelihoods.best_path().unwrap())
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    scoring(&mut criterion);
    paths(&mut criterion);
    criterion.final_summary();
}
