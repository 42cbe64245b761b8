//! What was learnt from reading a whole file, kept since one file is often read span by span.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use phonoprint_corpus::DataFile;

use crate::Problem;

/// Few files are kept, since each may hold its decoded samples on disk.
const FILES_KEPT: usize = 4;

/// A file younger than this could change again without getting another time stamp.
const SETTLING_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Recent<T>(Mutex<VecDeque<(Version, T)>>);

#[derive(PartialEq)]
struct Version {
    path: PathBuf,
    length: u64,
    changed: SystemTime,
}

impl<T: Clone> Recent<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(VecDeque::new()))
    }

    pub(crate) fn get_or(
        &self,
        file: &DataFile,
        make: impl FnOnce() -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let Some(version) = Version::of(file) else {
            return make();
        };
        if let Some((_, value)) = self.entries().iter().find(|(known, _)| *known == version) {
            return Ok(value.clone());
        }
        let value = make()?;
        let mut entries = self.entries();
        entries.push_front((version, value.clone()));
        entries.truncate(FILES_KEPT);
        Ok(value)
    }

    fn entries(&self) -> MutexGuard<'_, VecDeque<(Version, T)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Version {
    fn of(file: &DataFile) -> Option<Self> {
        if file.bytes_in_memory().is_some() {
            return None;
        }
        let metadata = file.path().metadata().ok()?;
        let changed = last_change(&metadata)?;
        (changed.elapsed().ok()? > SETTLING_TIME).then_some(Self {
            path: file.path().canonicalize().ok()?,
            length: metadata.len(),
            changed,
        })
    }
}

/// Unlike the time of modification, this one cannot be carried over by a copy.
#[cfg(unix)]
fn last_change(metadata: &std::fs::Metadata) -> Option<SystemTime> {
    let seconds = std::os::unix::fs::MetadataExt::ctime(metadata);
    SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds.try_into().ok()?))
}

#[cfg(not(unix))]
fn last_change(metadata: &std::fs::Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}
