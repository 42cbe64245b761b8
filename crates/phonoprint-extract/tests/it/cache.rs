//! The cache's entries on disk.

use std::fs;
use std::path::PathBuf;

use phonoprint_extract::{Cache, CacheKind, CacheUsage, Digest};

fn path(cache: &Cache, key: Digest) -> PathBuf {
    let name = key.to_string();
    cache.folder().join("extracted").join(&name[..2]).join(name)
}

#[test]
fn a_damaged_or_misplaced_entry_is_absent() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path());
    let (key, other) = (Digest::of("a"), Digest::of("b"));
    cache.put(CacheKind::Extracted, key, b"counts").unwrap();
    cache.put(CacheKind::Extracted, other, b"others").unwrap();
    assert_eq!(cache.get(CacheKind::Extracted, key).unwrap(), b"counts");
    let whole = fs::read(path(&cache, key)).unwrap();
    for position in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[position] ^= 1;
        for damaged in [&flipped, &whole[..position]] {
            fs::write(path(&cache, key), damaged).unwrap();
            assert_eq!(cache.get(CacheKind::Extracted, key), None);
        }
    }
    fs::copy(path(&cache, other), path(&cache, key)).unwrap();
    assert_eq!(cache.get(CacheKind::Extracted, key), None);
}

#[test]
fn clearing_leaves_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path());
    let key = Digest::of("a");
    cache.put(CacheKind::Extracted, key, b"12345678").unwrap();
    let foreign = path(&cache, key).with_file_name("notes.txt");
    fs::write(&foreign, "mine").unwrap();
    let removed = cache.clear(CacheKind::Extracted).unwrap();
    assert_eq!((removed.entries, removed.bytes), (1, 40));
    assert_eq!(
        cache.usage(CacheKind::Extracted).unwrap(),
        CacheUsage::default()
    );
    assert!(foreign.exists());
}
