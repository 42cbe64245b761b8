//! A store's system and speaker records, of every version.
//!
//! The first byte picks the file that the rest becomes, with a sound checksum, since a wrong one
//! would stop nearly every input. The other files are those of the version 1 fixture.
#![no_main]

use std::fs;
use std::path::Path;

const FIXTURE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../crates/phonoprint/tests/store-v1/store"
);

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choice, record)) = data.split_first() else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let store = folder.path();
    fs::create_dir(store.join("speakers")).unwrap();
    for name in ["store.json", "system.bin"] {
        fs::copy(Path::new(FIXTURE).join(name), store.join(name)).unwrap();
    }
    let changed = match choice % 2 {
        0 => "system.bin".into(),
        _ => format!("speakers/{}.bin", blake3::hash(b"alice")),
    };
    let checksum = blake3::hash(record);
    fs::write(store.join(changed), [record, checksum.as_bytes()].concat()).unwrap();
    if let Ok(opened) = phonoprint_store::Store::open(store) {
        let _ = opened.list();
        let _ = opened.commands();
    }
});
