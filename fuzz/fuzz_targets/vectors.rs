//! Every format of vectors. An odd first byte reads `.npy` as posteriors.
#![no_main]

use phonoprint_corpus::{DataFile, read_npy, read_vectors};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choice, bytes)) = data.split_first() else {
        return;
    };
    let file = DataFile::in_memory("input", bytes);
    if choice % 2 == 1 {
        if let Ok(array) = read_npy(file) {
            assert_eq!(array.values.len(), array.rows * array.columns);
        }
    } else if let Ok(vectors) = read_vectors(file) {
        assert!(
            vectors
                .keys
                .as_ref()
                .is_none_or(|keys| keys.len() == vectors.row_count())
        );
        let mut entries = vectors.rows().flat_map(|row| row.entries());
        assert!(
            entries.all(|(dimension, value)| dimension < vectors.dimensions && value.is_finite())
        );
    }
});
