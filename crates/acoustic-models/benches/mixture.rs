//! Throughput of an EM iteration and of both kinds of scoring.
#![allow(missing_docs)]

use acoustic_models::{DiagGmm, Error, Frames, TrainSettings};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand::{Rng, SeedableRng, rngs::StdRng};

const DIMENSION: usize = 48;

fn measure(criterion: &mut Criterion) -> Result<(), Error> {
    let mut rng = StdRng::seed_from_u64(1);
    let values: Vec<f32> = (0..50_000 * DIMENSION)
        .map(|_| rng.random_range(-2.0..2.0))
        .collect();
    let frames = Frames::new(&values, DIMENSION)?;
    let gmm = DiagGmm::train(frames, &TrainSettings::default())?;
    let side = Frames::new(&values[..1500 * DIMENSION], DIMENSION)?;
    let (statistics, shortlist) = (gmm.statistics(side)?, gmm.shortlist(side, 5)?);
    let speaker = statistics.adapt_means(16.0)?;

    let mut group = criterion.benchmark_group("128 components");
    group.throughput(Throughput::Elements(frames.len() as u64));
    group.bench_function("EM iteration", |b| {
        b.iter(|| gmm.clone().em_step(frames, &[0.01; DIMENSION]))
    });
    group.throughput(Throughput::Elements(1));
    group.bench_function("linear score", |b| {
        b.iter(|| speaker.linear_score(&statistics))
    });
    group.bench_function("frame score", |b| {
        b.iter(|| gmm.log_likelihood_ratio(&speaker, &shortlist))
    });
    group.finish();
    Ok(())
}

fn mixture(criterion: &mut Criterion) {
    measure(criterion).expect("the generated frames are valid");
}

criterion_group!(benches, mixture);
criterion_main!(benches);
