//! The crate as a caller sees it, mostly against slow and obvious versions.

mod counts;
mod ctc;
mod lattices;
mod lists;
mod occurrences;
mod real_files;
mod rules;
mod stored;
mod vocabulary;

use std::collections::BTreeMap;

use htk_lattice::{Lattice, ReadOptions, parse};
use ngram_counts::{Counter, Counts, Error, TokenRules};
use proptest::test_runner::{Config, RngSeed};

/// Counts keyed by tokens with spaces between them.
type Plain = BTreeMap<String, f64>;

fn plain(counts: &Counts) -> Plain {
    counts
        .iter()
        .map(|(ngram, count)| (ngram.to_string(), count))
        .collect()
}

/// Adds `weight` for every n-gram of an utterance.
fn tally(counts: &mut Plain, utterance: &[impl AsRef<str>], order: usize, weight: f64) {
    let tokens: Vec<&str> = ["<s>"]
        .into_iter()
        .chain(utterance.iter().map(AsRef::as_ref))
        .chain(["</s>"])
        .collect();
    for ngram in (1..=order).flat_map(|length| tokens.windows(length)) {
        *counts.entry(ngram.join(" ")).or_default() += weight;
    }
}

/// The same n-grams, with counts equal to a relative 10⁻⁸; and the counts are in canonical form.
#[track_caller]
fn assert_counts(found: &Counts, expected: &Plain) {
    assert_eq!(&Counts::from_bytes(&found.to_bytes()).unwrap(), found);
    let found = plain(found);
    assert_eq!(
        found.keys().collect::<Vec<_>>(),
        expected.keys().collect::<Vec<_>>()
    );
    for (ngram, count) in found {
        assert!(
            (count / expected[&ngram] - 1.0).abs() < 1e-8,
            "{ngram}: {count} is not {}",
            expected[&ngram]
        );
    }
}

fn count(
    order: usize,
    rules: &TokenRules,
    add: impl FnOnce(&mut Counter) -> Result<(), Error>,
) -> Counts {
    let mut counter = Counter::new(order, rules).unwrap();
    add(&mut counter).unwrap();
    counter.finish().unwrap()
}

/// The counts of lines of text.
fn count_text(order: usize, text: &str) -> Counts {
    count(order, &TokenRules::default(), |counter| {
        text.lines()
            .try_for_each(|line| counter.add_tokens(line.split_whitespace()))
    })
}

fn lattice(text: &str) -> Lattice {
    parse(text.as_bytes(), &ReadOptions::default())
        .unwrap()
        .remove(0)
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
