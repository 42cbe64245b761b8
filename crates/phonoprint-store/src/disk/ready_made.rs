//! The files of the ready-made model, which are inside the program.

use std::fs::File;
use std::io::{self, Read};

use flate2::read::GzDecoder;
use phonoprint_error::{Error, Result};
use phonoprint_process::scratch_folder;
use tempfile::TempDir;

use super::records;

macro_rules! packed {
    ($($name:literal),*) => {
        [$(($name, include_bytes!(concat!("../../ready-made/", $name, ".gz")))),*]
    };
}

/// Each file's name, and its bytes as gzip packs them.
const FILES: [(&str, &[u8]); 4] = packed!(
    "store.json",
    "model.bin",
    "population.bin",
    "validation.bin"
);

/// Whether a store's population, which has this `checksum`, is the ready-made one.
pub(crate) fn has_population(checksum: &str) -> bool {
    let mut bytes = Vec::new();
    GzDecoder::new(FILES[2].1).read_to_end(&mut bytes).is_ok()
        && records::last_checksum(&bytes) == checksum
}

/// A temporary folder that holds the store.
pub(crate) fn unpack() -> Result<TempDir> {
    let unpacked = scratch_folder().and_then(|folder| {
        for (name, packed) in FILES {
            io::copy(
                &mut GzDecoder::new(packed),
                &mut File::create(folder.path().join(name))?,
            )?;
        }
        Ok(folder)
    });
    unpacked.map_err(|cause| {
        Error::setup(format!(
            "cannot unpack the ready-made model: {cause}; free some temporary space, or set TMPDIR"
        ))
    })
}
