//! A store's header, and the errors of its files.

use std::fmt::Display;
use std::path::Path;
use std::{fs, io};

use phonoprint_corpus::write_atomically;
use phonoprint_error::{Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};

use super::format::VERSION;

const HEADER: &str = "store.json";
const FORMAT: &str = "phonoprint-store";

/// What any release can read of any store.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    /// The newest version among the store's files.
    version: u32,
    #[serde(default)]
    written_by: String,
    /// The checksum of `references.bin`, if the store has references.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    references: Option<String>,
}

pub(crate) fn write_header(folder: &Path, references: Option<String>) -> Result<()> {
    let header = Header {
        format: FORMAT.into(),
        version: VERSION,
        written_by: format!("phonoprint {}", env!("CARGO_PKG_VERSION")),
        references,
    };
    let written = write_atomically(&folder.join(HEADER), |out| {
        serde_json::to_writer_pretty(&mut *out, &header)?;
        writeln!(out)
    });
    written.map_err(Error::output)
}

/// The store's version, which this release can read.
pub(crate) fn read_version(folder: &Path) -> Result<u32> {
    Ok(read(folder)?.version)
}

/// The checksum of the store's references, if it has any.
pub(crate) fn read_references(folder: &Path) -> Result<Option<String>> {
    Ok(read(folder)?.references)
}

fn read(folder: &Path) -> Result<Header> {
    let path = folder.join(HEADER);
    let bytes = fs::read(&path).map_err(|cause| {
        let problem = format!("is not a store, or is damaged ({HEADER}: {cause}); train one first");
        Error::at(ErrorKind::Store, folder, problem)
    })?;
    let header: Header = serde_json::from_slice(&bytes).map_err(|cause| damaged(&path, cause))?;
    match header.version {
        _ if header.format != FORMAT => Err(damaged(&path, "it names no known format")),
        0 => Err(damaged(&path, "it names no known version")),
        1..=VERSION => Ok(header),
        newer => Err(too_new(&path, format!("{newer} ({:?})", header.written_by))),
    }
}

pub(crate) fn damaged(path: &Path, cause: impl Display) -> Error {
    let problem = format!("the store is damaged ({cause}); restore this file from a copy");
    Error::at(ErrorKind::Store, path, problem)
}

pub(crate) fn io_error(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| {
        let problem = format!("{cause}; check the folder's permissions and free space");
        Error::at(ErrorKind::Output, path, problem)
    }
}

pub(crate) fn too_new(path: &Path, version: impl Display) -> Error {
    let problem = format!(
        "the store has the newer format version {version}, and this release reads up to {VERSION}; \
         upgrade phonoprint"
    );
    Error::at(ErrorKind::Store, path, problem)
}
