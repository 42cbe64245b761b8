//! Reading and writing a store's model and population.

use std::path::{Path, PathBuf};

use phonoprint_error::{Error, ErrorKind, Result};

use super::format::{ModelFile, PopulationFile, ReferencesFile};
use super::header::damaged;
use super::records::Records;
use super::{header, migration, records};

const MODEL: &str = "model.bin";
const POPULATION: &str = "population.bin";
const REFERENCES: &str = "references.bin";
/// The files of hashes that are too many for their layer's record.
pub(crate) const MODEL_HASHES: &str = "background.bin";
pub(crate) const POPULATION_HASHES: &str = "population-hashes.bin";

/// The file whose checksum stands for a store's model and population together.
#[derive(Clone)]
pub(crate) struct Seal {
    pub path: PathBuf,
    pub checksum: String,
}

/// The first two layers of the store in `folder`, which is absolute, whatever its version.
pub(crate) fn read(folder: &Path) -> Result<(ModelFile, PopulationFile, Seal)> {
    let path = Seal::of(folder).path;
    let records = Records::read_only_one(&path)?;
    let seal = Seal {
        path,
        checksum: records.checksum(),
    };
    if let Some((model, population)) = migration::layers(&records, folder)? {
        return Ok((model, population, seal));
    }
    let (population, path) = (records.get::<PopulationFile>(0)?, folder.join(MODEL));
    let model = Records::read_only_one(&path)?;
    if model.checksum() != population.model {
        return Err(damaged(&path, "it is another store's"));
    }
    Ok((model.get(0)?, population, seal))
}

/// Writes them into a new store's `folder`.
pub(crate) fn write(
    folder: &Path,
    model: &ModelFile,
    population: &mut PopulationFile,
) -> Result<()> {
    let path = folder.join(MODEL);
    population.model = records::write(&path, &[records::encode(&path, model)?])?;
    let path = folder.join(POPULATION);
    records::write(&path, &[records::encode(&path, population)?])?;
    header::write_header(folder, None)
}

/// The references of the store in `folder`, if it has any. Its other layers have this `seal`.
pub(crate) fn read_references(folder: &Path, seal: &Seal) -> Result<Option<ReferencesFile>> {
    let Some(checksum) = header::read_references(folder)? else {
        return Ok(None);
    };
    let path = folder.join(REFERENCES);
    let records = Records::read_only_one(&path)?;
    let references: ReferencesFile = records.get(0)?;
    if records.checksum() != checksum || references.population != seal.checksum {
        return Err(damaged(&path, "it is another store's"));
    }
    Ok(Some(references))
}

/// Writes them into a new store's `folder`, in place of any that it has.
pub(crate) fn write_references(folder: &Path, references: &ReferencesFile) -> Result<()> {
    let path = folder.join(REFERENCES);
    let checksum = records::write(&path, &[records::encode(&path, references)?])?;
    header::write_header(folder, Some(checksum))
}

impl Seal {
    /// What the store in `folder` states now, without any check. A file that cannot be read states nothing.
    pub fn of(folder: &Path) -> Self {
        let path = migration::system_file(folder).unwrap_or_else(|| folder.join(POPULATION));
        let checksum = records::stated_checksum(&path).unwrap_or_default();
        Self { path, checksum }
    }

    /// Refuses to go on with a store that another has replaced since it was opened.
    pub fn check(&self) -> Result<()> {
        if records::stated_checksum(&self.path).is_ok_and(|now| now == self.checksum) {
            return Ok(());
        }
        let problem = "the store was replaced or removed after it was opened; open it again";
        Err(Error::at(ErrorKind::Store, &self.path, problem))
    }
}
