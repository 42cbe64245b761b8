//! Fitting and applying transforms on phone-like and word-like matrices.

use criterion::{BatchSize, Criterion, Throughput};
use feature_norm::Projection::{Centre, Nap, UnitLength, Wccn};
use feature_norm::{Chain, Matrix, Scaling, ScalingSettings};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    scalings(&mut criterion);
    chains(&mut criterion, "phones", &frequencies(425, 1700, 1000.0));
    chains(&mut criterion, "words", &frequencies(780, 126_000, 150.0));
    criterion.final_summary();
}

/// Column j is present with probability `common`/j, as under Zipf's law.
fn frequencies(rows: usize, columns: u32, common: f32) -> Matrix {
    let mut random = SmallRng::seed_from_u64(1);
    let (mut starts, mut indices) = (vec![0], Vec::new());
    for _ in 0..rows {
        indices.extend((0..columns).filter(|&j| random.random::<f32>() * (j as f32) < common));
        starts.push(indices.len());
    }
    let values = indices
        .iter()
        .map(|&j| random.random::<f32>() / (j + 1) as f32)
        .collect();
    Matrix::new((rows, columns as usize), starts, indices, values)
}

fn scalings(criterion: &mut Criterion) {
    let matrix = frequencies(4000, 1000, 1000.0);
    let mut group = criterion.benchmark_group("fit and scale");
    group.throughput(Throughput::Elements(matrix.nnz() as u64));
    for (name, settings) in [
        ("rank", ScalingSettings::Rank),
        ("variance", ScalingSettings::Variance),
        ("tfllr", ScalingSettings::Tfllr { cap: None }),
    ] {
        let run = |rows: &mut Matrix| Scaling::fit(&settings, &*rows, None).unwrap().apply(rows);
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(|| matrix.clone(), run, BatchSize::LargeInput);
        });
    }
}

fn chains(criterion: &mut Criterion, data: &str, matrix: &Matrix) {
    let speakers: Vec<usize> = (0..matrix.rows()).map(|row| row / 5).collect();
    let mut group = criterion.benchmark_group(data);
    for (name, step) in [
        ("wccn", Wccn { shrinkage: 0.5 }),
        ("nap", Nap { directions: 32 }),
    ] {
        let fit = || Chain::fit(&[step, Centre, UnitLength], matrix, &speakers).unwrap();
        group.bench_function(format!("{name} fit"), |bencher| bencher.iter(fit));
        let chain = fit();
        group.bench_function(format!("{name} apply and Gram matrix"), |bencher| {
            bencher.iter(|| {
                chain
                    .apply(matrix)
                    .and_then(|rows| rows.inner_products(&rows))
            });
        });
    }
}
