//! A store's files as bytes: the header, and the signature and checksum around each record.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use phonoprint_corpus::write_atomically;
use phonoprint_extract::{Digest, Error, ErrorKind, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::format::VERSION;

pub(crate) const SYSTEM: &str = "system.bin";
const HEADER: &str = "store.json";
const FORMAT: &str = "phonoprint-store";
/// Each record starts with this and its version. Those of version 1 have neither.
const SIGNATURE: &[u8] = b"phonoprint";
const CHECKSUM_BYTES: usize = 32;

/// What any release can read of any store.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    /// The newest version among the store's files.
    version: u32,
    #[serde(default)]
    written_by: String,
}

/// A record, with the checksum that its file ends in.
pub(crate) struct Checked<T> {
    pub record: T,
    pub checksum: String,
}

pub(crate) fn write_header(folder: &Path) -> Result<()> {
    let header = Header {
        format: FORMAT.into(),
        version: VERSION,
        written_by: format!("phonoprint {}", env!("CARGO_PKG_VERSION")),
    };
    let written = write_atomically(&folder.join(HEADER), |out| {
        serde_json::to_writer_pretty(&mut *out, &header)?;
        writeln!(out)
    });
    written.map_err(Error::output)
}

/// The store's version, which this release can read.
pub(crate) fn read_version(folder: &Path) -> Result<u32> {
    let path = folder.join(HEADER);
    let bytes = fs::read(&path).map_err(|cause| {
        let problem = format!("is not a store, or is damaged ({HEADER}: {cause}); train one first");
        Error::at(ErrorKind::Store, folder, problem)
    })?;
    let header: Header = serde_json::from_slice(&bytes).map_err(|cause| damaged(&path, cause))?;
    match header.version {
        _ if header.format != FORMAT => Err(damaged(&path, "it names no known format")),
        0 => Err(damaged(&path, "it names no known version")),
        1..=VERSION => Ok(header.version),
        newer => Err(too_new(&path, format!("{newer} ({:?})", header.written_by))),
    }
}

pub(crate) fn write(path: &Path, record: &impl Serialize) -> Result<()> {
    let mut bytes = [SIGNATURE, &VERSION.to_le_bytes()].concat();
    rmp_serde::encode::write_named(&mut bytes, record).map_err(|cause| {
        Error::at(
            ErrorKind::Output,
            path,
            format!("cannot be written: {cause}"),
        )
    })?;
    let written = write_atomically(path, |out| {
        out.write_all(&bytes)?;
        out.write_all(Digest::of(&bytes).as_bytes())
    });
    written.map_err(Error::output)
}

/// The record in a file, migrated if it is a `Version1`. There is none if the file does not exist.
pub(crate) fn read<T, Version1>(path: &Path) -> Result<Option<Checked<T>>>
where
    T: DeserializeOwned + From<Version1>,
    Version1: DeserializeOwned,
{
    let bytes = match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other.map_err(io_error(path))?,
    };
    let (content, checksum) = bytes.split_at(bytes.len().saturating_sub(CHECKSUM_BYTES));
    if checksum != Digest::of(content).as_bytes() {
        return Err(damaged(path, "its checksum does not match"));
    }
    let record = match content
        .strip_prefix(SIGNATURE)
        .and_then(<[u8]>::split_first_chunk)
    {
        None => rmp_serde::from_slice::<Version1>(content).map(T::from),
        Some((&version, record)) => match u32::from_le_bytes(version) {
            VERSION => rmp_serde::from_slice(record),
            other => return Err(too_new(path, other)),
        },
    };
    Ok(Some(Checked {
        record: record.map_err(|cause| damaged(path, cause))?,
        checksum: hexadecimal(checksum),
    }))
}

/// The checksum that a file ends in, without checking it.
pub(crate) fn stated_checksum(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut checksum = [0; CHECKSUM_BYTES];
    file.seek(SeekFrom::End(-(CHECKSUM_BYTES as i64)))?;
    file.read_exact(&mut checksum)?;
    Ok(hexadecimal(&checksum))
}

/// Whether a file starts as records of version 1 do, without the signature.
pub(crate) fn is_version_1(path: &Path) -> bool {
    let mut start = [0; SIGNATURE.len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start != SIGNATURE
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

fn too_new(path: &Path, version: impl Display) -> Error {
    let problem = format!(
        "the store has the newer format version {version}, and this release reads up to {VERSION}; \
         upgrade phonoprint"
    );
    Error::at(ErrorKind::Store, path, problem)
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
