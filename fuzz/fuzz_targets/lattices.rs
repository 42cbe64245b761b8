//! SLF, Kaldi archives and symbol tables, then all that is computed on a lattice. An odd first byte
//! reads a symbol table, or stored counts.
#![no_main]

use htk_lattice::{ReadOptions, SymbolTable, Weights, parse};
use ngram_counts::{Counter, Counts, TokenRules};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choice, bytes)) = data.split_first() else {
        return;
    };
    if choice % 2 == 1 {
        let _ = (SymbolTable::parse(bytes), Counts::from_bytes(bytes));
        return;
    }
    let rules = TokenRules {
        pause_token: true,
        duration_bins: vec![0.05],
        ..TokenRules::default()
    };
    for lattice in parse(bytes, &ReadOptions::default()).unwrap_or_default() {
        let mut written = Vec::new();
        lattice.write_slf(&mut written).unwrap();
        assert_eq!(
            parse(&written, &ReadOptions::default()).unwrap()[0].node_count(),
            lattice.node_count()
        );
        let mut counter = Counter::new(2, &rules).unwrap();
        if counter.add_lattice(&lattice, &Weights::default()).is_ok() {
            assert!(
                counter
                    .finish()
                    .unwrap()
                    .iter()
                    .all(|(_, count)| count.is_finite())
            );
        }
    }
});
