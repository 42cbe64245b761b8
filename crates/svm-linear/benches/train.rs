//! Training and scoring on synthetic n-gram frequencies.
#![expect(
    missing_docs,
    reason = "criterion's macros define an undocumented function"
)]

use criterion::{Criterion, criterion_group, criterion_main};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use sprs::CsMatI;
use svm_linear::{Background, Params};

const SIDES: usize = 8;

/// TFLLR-scaled frequencies of `tokens` draws from a Zipf-like law that each speaker bends.
fn sides(seed: u64, speakers: usize, columns: usize, tokens: usize) -> CsMatI<f32, u32, usize> {
    let mut rng = SmallRng::seed_from_u64(seed);
    let common = |column: usize| 1.0 / (column + 20) as f32;
    let (mut starts, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for _ in 0..speakers {
        let mut total = 0.0;
        let cumulative: Vec<f32> = (0..columns)
            .map(|column| {
                total += common(column) * rng.random_range(0.6..1.4);
                total
            })
            .collect();
        for _ in 0..SIDES {
            let mut counts = vec![0.0; columns];
            for _ in 0..tokens {
                let draw = rng.random::<f32>() * total;
                counts[cumulative.partition_point(|&sum| sum < draw)] += 1.0;
            }
            for (column, count) in counts
                .into_iter()
                .enumerate()
                .filter(|&(_, count)| count > 0.0)
            {
                indices.push(column as u32);
                values.push(count / tokens as f32 / common(column).sqrt());
            }
            starts.push(values.len());
        }
    }
    CsMatI::new((speakers * SIDES, columns), starts, indices, values)
}

fn train(criterion: &mut Criterion) {
    for (name, columns, tokens) in [("phones", 2_000, 8_000), ("words", 126_000, 1_500)] {
        let (negatives, enrolment) = (
            sides(1, 100, columns, tokens),
            sides(2, 48, columns, tokens),
        );
        let separate: Vec<Vec<usize>> = (0..48)
            .map(|t| (t * SIDES..).take(SIDES).collect())
            .collect();
        let jackknife: Vec<Vec<usize>> = (0..96)
            .map(|t| {
                (t..t + 4)
                    .map(|side| t / SIDES * SIDES + side % SIDES)
                    .collect()
            })
            .collect();
        let cases = [
            ("one target", &separate[..1], 1),
            ("few pairs", &separate, 20),
            ("jackknife", &jackknife, 384),
        ];
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10);
        for (case, targets, tests) in cases {
            let pairs: Vec<_> = (0..targets.len())
                .flat_map(|target| (0..tests).map(move |test| (target, (target * 37 + test) % 384)))
                .collect();
            group.bench_function(case, |bencher| {
                bencher.iter(|| {
                    let background = Background::new(&negatives).unwrap();
                    let params = Params::new(10.0 / background.mean_squared_distance());
                    background
                        .score_pairs(&enrolment, targets, &enrolment, &pairs, &params)
                        .unwrap()
                });
            });
        }
    }
}

criterion_group!(benches, train);
criterion_main!(benches);
