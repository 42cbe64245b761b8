//! Reading and scoring a lattice shaped like an open-loop phone decoder's.

use std::fmt::Write as _;
use std::io::Write as _;

use criterion::{Criterion, Throughput};
use flate2::{Compression, write::GzEncoder};
use htk_lattice::{ReadOptions, Weights, parse};

/// `slots` times, each with `width` phones that all follow each phone of the slot before.
fn slf(slots: usize, width: usize) -> String {
    let end = slots * width + 1;
    let mut links: Vec<_> = (1..=width)
        .flat_map(|node| [(0, node), (end - node, end)])
        .collect();
    for node in 1..end - width {
        let next_slot = (node - 1) / width * width + width + 1;
        links.extend((next_slot..next_slot + width).map(|target| (node, target)));
    }
    let mut text = format!("VERSION=1.0\nN={}\tL={}\n", end + 1, links.len());
    for node in 0..=end {
        writeln!(
            text,
            "I={node}\tt={:.2}\tW=P{}",
            node.div_ceil(width) as f64 * 0.08,
            node * 7 % 39
        )
        .unwrap();
    }
    for (id, (source, target)) in links.into_iter().enumerate() {
        writeln!(
            text,
            "J={id}\tS={source}\tE={target}\ta=-{:.2}",
            (id * 7919 % 4001) as f64 / 100.0
        )
        .unwrap();
    }
    text
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (options, weights) = (ReadOptions::default(), Weights::default());
    for (name, slots, width) in [
        ("usual", 70, 5),
        ("tenfold", 700, 5),
        ("million-node chain", 1_000_000, 1),
    ] {
        let text = slf(slots, width);
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(text.as_bytes()).unwrap();
        let gzipped = encoder.finish().unwrap();
        let lattice = parse(text.as_bytes(), &options).unwrap().remove(0);

        let mut group = criterion.benchmark_group(name);
        group
            .sample_size(10)
            .throughput(Throughput::Elements(lattice.links().len() as u64));
        group.bench_function("parse", |b| {
            b.iter(|| parse(text.as_bytes(), &options).unwrap())
        });
        group.bench_function("parse gzipped", |b| {
            b.iter(|| parse(&gzipped, &options).unwrap())
        });
        group.bench_function("posteriors", |b| {
            b.iter(|| lattice.posteriors(&weights).unwrap())
        });
        group.bench_function("best path", |b| {
            b.iter(|| lattice.best_path(&weights).unwrap())
        });
    }
    criterion.final_summary();
}
