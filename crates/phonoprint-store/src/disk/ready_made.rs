//! The files of the ready-made model, which are inside the program.

use std::fs::File;
use std::io;

use flate2::read::GzDecoder;
use phonoprint_error::{Error, Result};
use phonoprint_process::scratch_folder;
use tempfile::TempDir;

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
