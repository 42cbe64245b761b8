//! Real lattices in `$PHONOPRINT_SHARED`, against counts that OpenGrm confirms.

use std::path::{Path, PathBuf};

use htk_lattice::{Lattice, ReadOptions, Weights, read};
use ngram_counts::{Counts, TokenRules};

use crate::{Plain, count, plain};

fn shared() -> PathBuf {
    std::env::var_os("PHONOPRINT_SHARED")
        .expect("PHONOPRINT_SHARED is set")
        .into()
}

fn count_all(lattices: &[Lattice], order: usize) -> Counts {
    count(order, &TokenRules::default(), |counter| {
        lattices
            .iter()
            .try_for_each(|read| counter.add_lattice(read, &Weights::default()))
    })
}

/// The greatest relative error against a table of all trigram counts from 0.001 up.
fn worst_error(lattices: &[Lattice], table: &Path) -> f64 {
    let table = std::fs::read_to_string(table).unwrap();
    let rows = table.lines().map(|line| line.split_once('\t').unwrap());
    let expected: Plain = rows
        .map(|(ngram, count)| (ngram.to_owned(), count.parse().unwrap()))
        .collect();
    let found = plain(&count_all(lattices, 3));
    assert!(
        found
            .iter()
            .all(|(ngram, &count)| count < 0.001_001 || expected.contains_key(ngram))
    );
    expected
        .iter()
        .map(|(ngram, count)| (found.get(ngram).unwrap_or(&0.0) / count - 1.0).abs())
        .fold(0.0, f64::max)
}

#[test]
#[ignore = "needs the shared formats"]
fn slf_counts_match_the_references() {
    let tables: Vec<PathBuf> = shared()
        .join("formats/slf-counts")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert_eq!(tables.len(), 22);
    for table in tables {
        let path = shared()
            .join("formats/slf")
            .join(table.file_stem().unwrap());
        let path = if path.exists() {
            path
        } else {
            path.with_added_extension("gz")
        };
        let worst = worst_error(&read(&path, &ReadOptions::default()).unwrap(), &table);
        assert!(worst < 1e-6, "{}: {worst}", path.display());
    }
}

#[test]
#[ignore = "needs the shared formats"]
fn kaldi_lattices_count_as_their_conversions_to_slf() {
    let archive = read(
        shared().join("formats/kaldi-lattice/ami-compact-words.lat"),
        &ReadOptions::default(),
    )
    .unwrap();
    for times in ["0000557_0000594", "0002141_0002577", "0003961_0004004"] {
        let index = archive
            .iter()
            .position(|read| read.name().unwrap().ends_with(times))
            .unwrap();
        let worst = worst_error(
            &archive[index..=index],
            &shared().join(format!(
                "formats/slf-counts/kaldi2py-AMI_EN2001a_{times}.lat.tsv"
            )),
        );
        assert!(worst < 1e-5, "{times}: {worst}");
    }
}

#[test]
#[ignore = "needs the shared formats"]
fn order_five_of_an_unpruned_phone_lattice_is_consistent() {
    let lattices = read(
        shared().join("formats/slf/pocketsphinx5-phones.slf.gz"),
        &ReadOptions::default(),
    )
    .unwrap();
    let (high, low) = (count_all(&lattices, 5), count_all(&lattices, 3));
    assert!((high.total(1) - 4.0 - high.total(5)).abs() < 1e-6);
    for (ngram, count) in low.iter() {
        assert!(
            (high.get(&ngram.tokens().collect::<Vec<_>>()) / count - 1.0).abs() < 1e-9,
            "{ngram}"
        );
    }
}
