//! Stores of earlier versions. Their files are left as they are, and become today's records as they are
//! read.

mod version1;
mod version2;
mod version2_ratios;

use std::fs;
use std::path::{Path, PathBuf};

use phonoprint_error::Result;

use crate::disk::format::{ModelFile, PopulationFile};
use crate::disk::records;
use crate::disk::records::Records;
use crate::speakers::speaker::Speaker;

/// Versions 1 and 2 have one file for the model and the population.
pub(crate) fn system_file(folder: &Path) -> Option<PathBuf> {
    Some(folder.join("system.bin")).filter(|path| path.exists())
}

/// The layers in the `records` of the store in `folder`, if those are of an earlier version.
pub(crate) fn layers(
    records: &Records,
    folder: &Path,
) -> Result<Option<(ModelFile, PopulationFile)>> {
    Ok(match records.version() {
        1 => Some(version1::layers(records.get(0)?, folder)?),
        2 => Some(version2::layers(records.get(0)?, folder)?),
        _ => None,
    })
}

/// The whole speaker, if their file is of version 1. Those of version 2 are as today's.
pub(crate) fn speaker(records: &Records) -> Result<Option<Speaker>> {
    let read = || records.get(0).map(version1::speaker);
    (records.version() == 1).then(read).transpose()
}

/// Whether the cache has all that it holds of the speaker at `path` under their name. Version 1 kept none
/// of it so, and its files are those that lack the signature.
pub(crate) fn can_trace_cache(path: &Path) -> bool {
    fs::read(path).ok().is_none_or(|bytes| {
        bytes.starts_with(records::SIGNATURE) || bytes.len() < records::SIGNATURE.len()
    })
}
