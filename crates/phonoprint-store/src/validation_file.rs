//! `validation.bin`: what reports need of the background, and verdicts do not.

use std::path::Path;

use phonoprint_extract::Result;
use phonoprint_systems::stored::HeldOutTrial;

use crate::Store;
use crate::disk::{damaged, io_error};
use crate::format::Population;
use crate::records::{self, Records};

const FILE: &str = "validation.bin";
const RECORDS: usize = 2;

/// The file, once it is known to be the one that its store was trained with.
pub(crate) struct ValidationFile(Records);

impl ValidationFile {
    /// Writes the file into a new store's `folder`, and returns its checksum.
    pub fn write(
        folder: &Path,
        population: &Population,
        trials: &[HeldOutTrial],
    ) -> Result<String> {
        let path = folder.join(FILE);
        let both = [
            records::encode(&path, population)?,
            records::encode_without_names(&path, &trials)?,
        ];
        records::write(&path, &both)?;
        records::stated_checksum(&path).map_err(io_error(&path))
    }

    pub fn population(&self) -> Result<Population> {
        self.0.get(0)
    }

    pub fn trials(&self) -> Result<Vec<HeldOutTrial>> {
        self.0.get(1)
    }
}

impl Store {
    /// A store of version 1 has none.
    pub(crate) fn validation_file(&self) -> Result<Option<ValidationFile>> {
        let Some(checksum) = &self.validation_checksum else {
            return Ok(None);
        };
        let path = self.speakers.store.join(FILE);
        match Records::read(&path, RECORDS, RECORDS)? {
            Some(records) if records.checksum() == *checksum => Ok(Some(ValidationFile(records))),
            Some(_) => Err(damaged(&path, "it is another store's")),
            None => Err(damaged(&path, "the file is missing")),
        }
    }
}
