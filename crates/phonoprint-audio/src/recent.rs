//! What was learnt from reading a whole file, kept since one file is often read span by span.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::available_parallelism;
use std::time::{Duration, SystemTime};

use phonoprint_corpus::DataFile;

use crate::Problem;

/// Few files are kept, since each may hold its decoded samples on disk.
const FILES_KEPT: usize = 4;
static CORES: LazyLock<usize> = LazyLock::new(|| available_parallelism().map_or(1, usize::from));

/// A file younger than this could change again without getting another time stamp.
const SETTLING_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Recent<T> {
    entries: Mutex<VecDeque<(Version, T)>>,
    /// How many more files are kept for each core.
    for_each_core: usize,
}

#[derive(PartialEq)]
struct Version {
    path: PathBuf,
    length: u64,
    changed: SystemTime,
}

impl<T: Clone> Recent<T> {
    pub(crate) const fn new() -> Self {
        Self::with_more(0)
    }

    /// One that keeps so many more files for each core, which suits small values.
    pub(crate) const fn with_more(for_each_core: usize) -> Self {
        Self {
            entries: Mutex::new(VecDeque::new()),
            for_each_core,
        }
    }

    pub(crate) fn get(&self, file: &DataFile) -> Option<T> {
        self.find(&Version::of(file)?)
    }

    pub(crate) fn get_or(
        &self,
        file: &DataFile,
        make: impl FnOnce() -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let Some(version) = Version::of(file) else {
            return make();
        };
        if let Some(value) = self.find(&version) {
            return Ok(value);
        }
        let value = make()?;
        let mut entries = self.entries();
        entries.push_front((version, value.clone()));
        entries.truncate(FILES_KEPT + self.for_each_core * *CORES);
        Ok(value)
    }

    fn find(&self, version: &Version) -> Option<T> {
        let entries = self.entries();
        let (_, value) = entries.iter().find(|(known, _)| known == version)?;
        Some(value.clone())
    }

    fn entries(&self) -> MutexGuard<'_, VecDeque<(Version, T)>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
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
