//! `validation.bin`: what reports need of the background, and verdicts do not.

use std::path::Path;

use phonoprint_error::Result;
use phonoprint_systems::stored::HeldOutTrial;

use super::format::PlainValues;
use super::header::damaged;
use super::records;
use super::records::Records;

const FILE: &str = "validation.bin";
const RECORDS: usize = 2;

/// The file, once it is known to be the one that its store was trained with.
pub(crate) struct ValidationFile(Records);

impl ValidationFile {
    /// Writes the file into a new store's `folder`, and returns its checksum.
    pub fn write(
        folder: &Path,
        plain_values: &PlainValues,
        trials: &[HeldOutTrial],
    ) -> Result<String> {
        let path = folder.join(FILE);
        let both = [
            records::encode(&path, plain_values)?,
            records::encode_without_names(&path, &trials)?,
        ];
        records::write(&path, &both)
    }

    /// The file in `folder`, which must have this `checksum`.
    pub fn read(folder: &Path, checksum: &str) -> Result<Self> {
        let path = folder.join(FILE);
        match Records::read(&path, RECORDS, RECORDS)? {
            Some(records) if records.checksum() == checksum => Ok(Self(records)),
            Some(_) => Err(damaged(&path, "it is another store's")),
            None => Err(damaged(&path, "the file is missing")),
        }
    }

    pub fn plain_values(&self) -> Result<PlainValues> {
        self.0.get(0)
    }

    pub fn trials(&self) -> Result<Vec<HeldOutTrial>> {
        self.0.get(1)
    }
}
