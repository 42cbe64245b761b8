//! Time per trial of the metrics and of the bootstrap.

use criterion::{BatchSize, Criterion, Throughput};
use eval_metrics::{Bootstrap, Costs, Scores, Trial, probit};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

fn main() {
    let mut rng = StdRng::seed_from_u64(0);
    let trials: Vec<_> = (0..500_000)
        .map(|_| {
            let (model_speaker, test_speaker) =
                (rng.random_range(0..100), rng.random_range(0..100));
            let is_target = model_speaker == test_speaker;
            let score = probit(rng.random()) + if is_target { 2.0 } else { 0.0 };
            Trial {
                score,
                is_target,
                model_speaker,
                test_speaker,
            }
        })
        .collect();
    let labelled = || trials.iter().map(|trial| (trial.score, trial.is_target));
    let scores = Scores::from_labelled(labelled()).expect("both classes");
    let costs = Costs::default();

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("500,000 trials");
    group.throughput(Throughput::Elements(trials.len() as u64));
    group.bench_function("EER, minDCF and minCllr from unsorted scores", |bencher| {
        let measure = |trials: Vec<_>| {
            Scores::from_labelled(trials).map(|s| (s.eer(), s.min_dcf(costs), s.min_cllr()))
        };
        bencher.iter_batched(|| labelled().collect(), measure, BatchSize::LargeInput);
    });
    group.bench_function("Cllr", |bencher| bencher.iter(|| scores.cllr()));
    group.bench_function("DET points", |bencher| {
        bencher.iter(|| scores.det_points(0.02))
    });
    group.bench_function("bootstrap of 1,000 replicates", |bencher| {
        bencher.iter(|| Bootstrap::default().run(trials.iter().copied(), costs));
    });
    group.finish();
    criterion.final_summary();
}
