//! Kaldi archives, text and binary.

use std::sync::Arc;

use htk_lattice::{ErrorKind, Format, ReadOptions, Reader, SymbolTable, Weights, parse};

use crate::{assert_near, best, expected_count, gzip, lattice, refusal, written};

pub const COMPACT: &str = "7 \n0 1 1 0.5,1,4_4_4\n0 1 2 1,1.5,5_5_5\n1 2 3 0,0,6_6\n2 0.25,0,\n\n";

/// [`COMPACT`] as OpenFst lays it out.
pub fn binary() -> Vec<u8> {
    let ints = |values: &[i32]| {
        values
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect::<Vec<u8>>()
    };
    let weight = |graph: f32, acoustic: f32, frames: usize| {
        [
            &graph.to_le_bytes()[..],
            &acoustic.to_le_bytes(),
            &ints(&[frames as i32]),
            &ints(&vec![4; frames]),
        ]
        .concat()
    };
    let arc =
        |label, weight: Vec<u8>, target| [ints(&[label, label]), weight, ints(&[target])].concat();
    let not_final = || weight(f32::INFINITY, f32::INFINITY, 0);
    let header = [
        &b"7 "[..],
        &ints(&[2_125_659_606, 6]),
        b"vector",
        &ints(&[16]),
        b"compactlattice44",
        &ints(&[2, 0, 0, 0, 0, 0, 3, 0, 0, 0]),
    ];
    [
        header.concat(),
        [
            not_final(),
            ints(&[2, 0]),
            arc(1, weight(0.5, 1.0, 3), 1),
            arc(2, weight(1.0, 1.5, 3), 1),
        ]
        .concat(),
        [not_final(), ints(&[1, 0]), arc(3, weight(0.0, 0.0, 2), 2)].concat(),
        [weight(0.25, 0.0, 0), ints(&[0, 0])].concat(),
    ]
    .concat()
}

fn with_symbols(table: &str) -> ReadOptions {
    ReadOptions {
        symbols: Some(Arc::new(SymbolTable::parse(table.as_bytes()).unwrap())),
        ..ReadOptions::default()
    }
}

#[test]
fn a_number_can_be_a_key_and_costs_are_negated() {
    let read = lattice(COMPACT);
    assert_eq!(Format::detect(COMPACT.as_bytes()), Some(Format::KaldiText));
    assert_eq!(read.name(), Some("7"));
    assert_eq!(best(&read), "1 0-0.03, 3 0.03-0.05");
    assert_near(
        expected_count(&read, "2", &Weights::scaled(1.0)),
        1.0 / (1.0 + 1f64.exp()),
    );
}

#[test]
fn binary_equals_text() {
    assert_eq!(Format::detect(&gzip(binary())), Some(Format::KaldiBinary));
    let read = parse(&gzip(binary().repeat(1000)), &ReadOptions::default()).unwrap();
    assert_eq!(read.len(), 1000);
    assert!(
        read.iter()
            .all(|read| written(read) == written(&lattice(COMPACT)))
    );
}

#[test]
fn every_truncation_of_a_binary_archive_is_refused() {
    let bytes = binary().repeat(2);
    for length in (0..bytes.len()).filter(|&length| length != bytes.len() / 2) {
        assert!(
            parse(&bytes[..length], &ReadOptions::default()).is_err(),
            "{length}"
        );
    }
}

#[test]
fn a_symbol_table_names_the_labels() {
    let options = ReadOptions {
        frame_shift: 0.5,
        ..with_symbols("\u{feff}<eps> 0\r\nyes\t1\r\n\r\nno 2\r\nsir  3")
    };
    assert_eq!(
        best(&parse(COMPACT.as_bytes(), &options).unwrap()[0]),
        "yes 0-1.5, sir 1.5-2.5"
    );
    let error = parse(COMPACT.as_bytes(), &with_symbols("yes 1"))
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("line 3, lattice \"7\": label 2 is not in the symbol table"),
        "{error}"
    );
    assert_eq!(
        SymbolTable::parse(b"a 1\nb 1\n").unwrap_err().line(),
        Some(2)
    );
}

#[test]
fn plain_lattices_have_times_only_if_each_frame_has_a_word() {
    assert_eq!(
        best(&lattice("u\n0 1 9 a 1,2\n1 2 9 b\n2\n")),
        "a 0-0.01, b 0.01-0.02"
    );
    assert_eq!(
        best(&lattice("u\n0 1 9 a 1,2\n1 2 9 0\n2 3 8 <eps> 0,1\n3\n")),
        "a"
    );
    assert_eq!(best(&lattice("u\n0 1 a\n1 2 b\n2\n")), "a, b");
}

#[test]
fn zero_is_a_word_where_labels_are_spelled_out() {
    assert_eq!(
        best(&lattice("u\n0 1 0 1,1,\n1 2 <eps>\n2 3 degrees\n3\n")),
        "0, degrees"
    );
    assert_eq!(best(&lattice("u\n0 1 0 1,1,\n1 2 5\n2\n")), "5");
}

#[test]
fn a_reader_goes_on_after_an_empty_lattice() {
    let text = format!("failed\n\n{COMPACT}");
    let mut reader = Reader::from_bytes(text.as_bytes(), &ReadOptions::default()).unwrap();
    let error = reader.next().unwrap().unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::NoPath) && error.lattice() == Some("failed"));
    assert_eq!(reader.next().unwrap().unwrap().name(), Some("7"));
    assert!(reader.next().is_none());
}

#[test]
fn a_blank_line_within_a_lattice_is_named() {
    assert!(
        refusal("u\n0 1 a 1,1,\n1\n\n0 1 b 1,1,\n").contains("a blank line ends a Kaldi lattice")
    );
}
