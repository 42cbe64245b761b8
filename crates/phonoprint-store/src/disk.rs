//! The store's files. `docs/store.md` describes the format.

use std::fs;
use std::path::Path;

use phonoprint_cache::Digest;
use phonoprint_corpus::write_atomically;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const FORMAT: &str = "phonoprint-store";
const VERSION: u64 = 1;
const HEADER: &str = "store.json";
pub(crate) const SYSTEM: &str = "system.bin";

/// What any release can read of any store.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    #[serde(default)]
    written_by: String,
}

pub(crate) fn write_header(folder: &Path) -> Result<()> {
    let header = Header {
        format: FORMAT.into(),
        version: VERSION,
        written_by: format!("phonoprint {}", env!("CARGO_PKG_VERSION")),
    };
    Ok(write_atomically(&folder.join(HEADER), |out| {
        serde_json::to_writer_pretty(&mut *out, &header)
            .map_err(Into::into)
            .and_then(|()| writeln!(out))
    })?)
}

pub(crate) fn check_header(folder: &Path) -> Result<()> {
    let path = folder.join(HEADER);
    let bytes = fs::read(&path).map_err(|cause| {
        Error::Store(format!(
            "{} is not a store, or is damaged ({HEADER}: {cause}); make one with `phonoprint train`",
            folder.display()
        ))
    })?;
    match serde_json::from_slice(&bytes).map_err(|cause| Error::damaged(&path, cause))? {
        Header {
            format,
            version: VERSION,
            ..
        } if format == FORMAT => Ok(()),
        Header {
            format,
            version,
            written_by,
        } if format == FORMAT && version > VERSION => Err(Error::Store(format!(
            "{}: the store has the newer format version {version} ({written_by:?}), and this release reads up to {VERSION}; upgrade phonoprint",
            path.display()
        ))),
        _ => Err(Error::damaged(&path, "no known format and version")),
    }
}

/// Writes MessagePack with named fields, followed by its digest.
pub(crate) fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    let bytes = rmp_serde::to_vec_named(value)
        .map_err(|cause| Error::Store(format!("{}: cannot be written: {cause}", path.display())))?;
    Ok(write_atomically(path, |out| {
        out.write_all(&bytes)
            .and_then(|()| out.write_all(Digest::of(&bytes).as_bytes()))
    })?)
}

/// What [`write`] wrote, with its digest; `None` if there is no such file.
pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<(T, Digest)>> {
    let bytes = match fs::read(path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        other => other.map_err(Error::io(path))?,
    };
    let (content, stored) = bytes.split_at(bytes.len().saturating_sub(32));
    let digest = Digest::of(content);
    if stored != digest.as_bytes() {
        return Err(Error::damaged(path, "its checksum does not match"));
    }
    rmp_serde::from_slice(content)
        .map(|value| Some((value, digest)))
        .map_err(|cause| Error::damaged(path, cause))
}
