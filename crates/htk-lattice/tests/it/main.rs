//! The crate as a caller sees it.

mod algorithms;
mod builder;
mod faults;
mod kaldi;
mod real_files;
mod slf;

use std::io::Write;

use htk_lattice::{Lattice, ReadOptions, Weights, parse};
use proptest::test_runner::{Config, RngSeed};

fn lattice(text: impl AsRef<[u8]>) -> Lattice {
    let mut lattices = parse(text.as_ref(), &ReadOptions::default()).unwrap();
    assert_eq!(lattices.len(), 1);
    lattices.remove(0)
}

fn refusal(text: impl AsRef<[u8]>) -> String {
    parse(text.as_ref(), &ReadOptions::default())
        .unwrap_err()
        .to_string()
}

/// The best path as `word start-end` items, without `!NULL`.
fn best(lattice: &Lattice) -> String {
    let path = lattice.best_path(&Weights::default()).unwrap();
    let words = path
        .words()
        .filter(|(word, _)| *word != "!NULL")
        .map(|(word, span)| match span {
            Some(span) => format!("{word} {}-{}", span.start, span.end),
            None => word.to_owned(),
        });
    words.collect::<Vec<_>>().join(", ")
}

/// The summed posterior of the links that carry `word`.
fn expected_count(lattice: &Lattice, word: &str, weights: &Weights) -> f64 {
    let links = lattice
        .links()
        .iter()
        .zip(lattice.posteriors(weights).unwrap().links);
    links
        .filter(|(link, _)| lattice.word(link) == word)
        .map(|(_, posterior)| posterior)
        .sum()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-8, "{found} is not {expected}");
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn written(lattice: &Lattice) -> String {
    let mut text = Vec::new();
    lattice.write_slf(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
