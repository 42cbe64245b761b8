//! A workspace that is kept for many calls.

use std::sync::{Arc, Mutex};

use phonoprint_corpus::DataFile;
use phonoprint_extract::{Cache, CacheKind, Cancellation, ErrorKind, Extractor, Needs, Workspace};

use crate::{count, counts, extract, in_memory, inputs, text_stream};

#[test]
fn an_overwritten_file_gives_new_counts_and_the_same_bytes_are_counted_once() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path().join("cache"));
    let workspace = Workspace::default().with_cache(cache.clone());
    let path = folder.path().join("side.txt");
    for (text, expected) in [("a a b", 2.0), ("a b b", 1.0), ("a a b", 2.0)] {
        std::fs::write(&path, text).unwrap();
        for file in [DataFile::at(&path), in_memory(text)] {
            let side = extract(&text_stream(), file, &workspace).unwrap();
            assert_eq!(count(&side, &["a"]), expected);
        }
    }
    assert_eq!(cache.usage(CacheKind::Extracted).unwrap().entries, 2);
}

#[test]
fn progress_comes_in_order_until_the_work_is_cancelled() {
    let streams = text_stream();
    let sides = vec![inputs(&streams, in_memory("a b")); 2000];
    let cancellation = Cancellation::default();
    let reports = Arc::new(Mutex::new(Vec::new()));
    let (switch, heard) = (cancellation.clone(), reports.clone());
    let workspace = Workspace::default().with_cancellation(cancellation);
    let workspace = workspace.with_progress(move |progress| {
        assert_eq!((progress.task, progress.total), ("reading s", 2000));
        heard.lock().unwrap().push(progress.done);
        if progress.done == 10 {
            switch.cancel();
        }
    });
    let extracted = Extractor::new(&streams, &workspace).extract(&sides, &Needs::of(counts(), 2));
    assert_eq!(extracted.err().unwrap().kind, ErrorKind::Cancelled);
    let reports = reports.lock().unwrap();
    assert!(reports.iter().copied().eq(0..reports.len()));
    assert!((11..=11 + rayon::current_num_threads()).contains(&reports.len()));
}
