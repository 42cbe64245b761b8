//! A store's system and speaker records, of every version.
//!
//! The first byte picks the file that the rest becomes and its version, with sound checksums, since a
//! wrong one would stop nearly every input. The byte 0xc1, which MessagePack never uses, separates
//! records. The other files are those of the version 1 fixture.
#![no_main]

use std::fs;
use std::path::Path;

const FIXTURE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../crates/phonoprint/tests/store-v1/store"
);

fn with_records(version: u32, records: &[&[u8]]) -> Vec<u8> {
    let mut bytes = [&b"phonoprint"[..], &version.to_le_bytes()].concat();
    let mut end = bytes.len() + 8 * records.len();
    for record in records {
        end += record.len() + blake3::OUT_LEN;
        bytes.extend((end as u64).to_le_bytes());
    }
    for record in records {
        bytes.extend(*record);
        bytes.extend(*blake3::hash(&bytes).as_bytes());
    }
    bytes
}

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
    let version = 2 + u32::from(choice / 4 % 2);
    let bytes = match choice % 4 {
        0 | 1 => [record, blake3::hash(record).as_bytes()].concat(),
        2 => with_records(version, &[record]),
        _ => with_records(
            version,
            &Vec::from_iter(record.splitn(3, |byte| *byte == 0xc1)),
        ),
    };
    fs::write(store.join(changed), bytes).unwrap();
    if let Ok(opened) = phonoprint_store::Store::open(store) {
        let _ = opened.list();
        let _ = opened.commands();
    }
});
