//! A file of records, of which the first can be read and checked without the rest.
//!
//! It has a signature, its version, and the offset at which each record ends. Each record ends in the
//! digest of all the bytes before that digest. A file of version 1 is one record and its digest.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use phonoprint_corpus::write_atomically;
use phonoprint_error::{Error, ErrorKind, Result};
use phonoprint_extract::Digest;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format::VERSION;
use super::header::{damaged, io_error, too_new};

pub(crate) const SIGNATURE: &[u8] = b"phonoprint";
const OFFSET_BYTES: usize = size_of::<u64>();
const CHECKSUM_BYTES: usize = 32;

/// The first records of a file, whose checksum has been checked.
pub(crate) struct Records {
    path: PathBuf,
    bytes: Vec<u8>,
    places: Vec<Range<usize>>,
}

/// One record as bytes, ready to be written to `path`.
pub(crate) fn encode(path: &Path, record: &impl Serialize) -> Result<Vec<u8>> {
    rmp_serde::to_vec_named(record).map_err(|cause| unwritable(path, &cause))
}

/// The same with each struct's fields in order and without their names, for a long list of small ones.
pub(crate) fn encode_without_names(path: &Path, record: &impl Serialize) -> Result<Vec<u8>> {
    rmp_serde::to_vec(record).map_err(|cause| unwritable(path, &cause))
}

fn unwritable(path: &Path, cause: &rmp_serde::encode::Error) -> Error {
    Error::at(
        ErrorKind::Output,
        path,
        format!("cannot be written: {cause}"),
    )
}

/// Returns the file's checksum.
pub(crate) fn write(path: &Path, records: &[Vec<u8>]) -> Result<String> {
    let mut bytes = [SIGNATURE, &VERSION.to_le_bytes()].concat();
    let mut end = bytes.len() + records.len() * OFFSET_BYTES;
    for record in records {
        end += record.len() + CHECKSUM_BYTES;
        bytes.extend((end as u64).to_le_bytes());
    }
    for record in records {
        bytes.extend(record);
        bytes.extend(*Digest::of(&bytes).as_bytes());
    }
    write_atomically(path, |out| out.write_all(&bytes)).map_err(Error::output)?;
    Ok(last_checksum(&bytes))
}

impl Records {
    /// The first `wanted` of a file's `count` records. There are none if the file does not exist.
    pub fn read(path: &Path, count: usize, wanted: usize) -> Result<Option<Self>> {
        let mut file = match File::open(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(io_error(path))?,
        };
        let length = file.metadata().map_err(io_error(path))?.len() as usize;
        let mut bytes = Vec::new();
        let mut read_to = |bytes: &mut Vec<u8>, end: usize| {
            let first = bytes.len();
            bytes.resize(end.min(length).max(first), 0);
            file.read_exact(&mut bytes[first..]).map_err(io_error(path))
        };
        let start = SIGNATURE.len() + size_of_val(&VERSION) + count * OFFSET_BYTES;
        read_to(&mut bytes, start)?;
        let version = version(&bytes);
        let mut places = match version {
            2..=VERSION => places(&bytes, count, length),
            _ => length
                .checked_sub(CHECKSUM_BYTES)
                .map(|end| Vec::from_iter(Some(0..end))),
        }
        .ok_or_else(|| damaged(path, "it is not as long as it says"))?;
        places.truncate(wanted);
        let end = places.last().map_or(0, |place| place.end);
        read_to(&mut bytes, end + CHECKSUM_BYTES)?;
        let (content, checksum) = bytes.split_at(end.min(bytes.len()));
        if checksum != Digest::of(content).as_bytes() {
            return Err(damaged(path, "its checksum does not match"));
        }
        if version > VERSION {
            return Err(too_new(path, version));
        }
        let path = path.to_owned();
        Ok(Some(Self {
            path,
            bytes,
            places,
        }))
    }

    /// The one record of a file that a store must have.
    pub fn read_only_one(path: &Path) -> Result<Self> {
        Self::read(path, 1, 1)?.ok_or_else(|| damaged(path, "the file is missing"))
    }

    pub fn version(&self) -> u32 {
        version(&self.bytes)
    }

    pub fn get<T: DeserializeOwned>(&self, index: usize) -> Result<T> {
        let record = &self.bytes[self.places[index].clone()];
        rmp_serde::from_slice(record).map_err(|cause| damaged(&self.path, cause))
    }

    /// The checksum of the last record that was read.
    pub fn checksum(&self) -> String {
        last_checksum(&self.bytes)
    }
}

/// The checksum that the `bytes` of some records end in.
pub(crate) fn last_checksum(bytes: &[u8]) -> String {
    hexadecimal(&bytes[bytes.len() - CHECKSUM_BYTES..])
}

/// The checksum that a file ends in, without checking it.
pub(crate) fn stated_checksum(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut checksum = [0; CHECKSUM_BYTES];
    file.seek(SeekFrom::End(-(CHECKSUM_BYTES as i64)))?;
    file.read_exact(&mut checksum)?;
    Ok(hexadecimal(&checksum))
}

fn version(start: &[u8]) -> u32 {
    let stated = start.strip_prefix(SIGNATURE).and_then(<[u8]>::first_chunk);
    stated.map_or(1, |&version| u32::from_le_bytes(version).max(2))
}

/// Where the records lie, if the offsets at the end of `start` fit a file of this `length`.
fn places(start: &[u8], count: usize, length: usize) -> Option<Vec<Range<usize>>> {
    let (offsets, _) = start[SIGNATURE.len() + size_of_val(&VERSION)..].as_chunks::<OFFSET_BYTES>();
    let mut places = Vec::new();
    let mut next = start.len();
    for &offset in offsets {
        let after = usize::try_from(u64::from_le_bytes(offset)).ok()?;
        places.push(
            next..after
                .checked_sub(CHECKSUM_BYTES)
                .filter(|&end| end >= next)?,
        );
        next = after;
    }
    (places.len() == count && next == length).then_some(places)
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
