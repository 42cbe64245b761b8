//! What extraction works with: the cache, progress reports, and files already read.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use phonoprint_cache::{Cache, Digest};

use crate::archive::{Archive, Memo};
use crate::shelf::Shelf;
use crate::{Error, Input, Result};

/// Shows how far some work has come.
pub trait Progress: Send + Sync {
    /// Starts on `total` items. Call the result with each number done, and drop it at the end.
    fn start(&self, label: &str, total: usize) -> Box<dyn Fn(usize) + Sync + '_>;
}

/// Shows nothing.
pub struct Quiet;

impl Progress for Quiet {
    fn start(&self, _: &str, _: usize) -> Box<dyn Fn(usize) + Sync + '_> {
        Box::new(|_| ())
    }
}

/// The surroundings of one command's extraction.
pub struct Workspace {
    /// Where results are kept for later commands, if anywhere.
    pub cache: Option<Cache>,
    /// Where progress is shown.
    pub progress: Box<dyn Progress>,
    pub(crate) shelf: Shelf,
    /// By stream, path and tier.
    pub(crate) archives: Memo<(String, PathBuf, Option<String>), Arc<Archive>>,
    digests: Memo<PathBuf, Digest>,
    scratch: OnceLock<Result<(tempfile::TempDir, Cache)>>,
}

impl Workspace {
    /// A workspace that has read nothing yet.
    pub fn new(cache: Option<Cache>, progress: impl Progress + 'static) -> Self {
        let (shelf, archives, digests, scratch) = Default::default();
        Self {
            cache,
            progress: Box::new(progress),
            shelf,
            archives,
            digests,
            scratch,
        }
    }

    /// Where decoded audio goes: the cache, or else a folder that lasts as long as this workspace.
    pub(crate) fn decoded(&self) -> Result<&Cache> {
        if let Some(cache) = &self.cache {
            return Ok(cache);
        }
        let scratch = self.scratch.get_or_init(|| {
            let folder = tempfile::tempdir()
                .map_err(|cause| Error::setup(format!("no temporary folder: {cause}")))?;
            let cache = Cache::at(folder.path());
            Ok((folder, cache))
        });
        scratch
            .as_ref()
            .map(|scratch| &scratch.1)
            .map_err(Clone::clone)
    }

    /// Of the bytes of the input's files.
    pub(crate) fn digest(&self, input: &Input) -> Result<Digest> {
        let read = || {
            input
                .files()?
                .iter()
                .try_fold(Digest::of("files"), |digest, path| {
                    Ok(digest.and(
                        Digest::of_file(path)
                            .map_err(|cause| Error::unreadable(path, &cause))?
                            .as_bytes(),
                    ))
                })
        };
        let is_named_once = input
            .listing
            .as_ref()
            .is_some_and(|listing| listing.row.1 == 1);
        if is_named_once {
            read()
        } else {
            self.digests.get(input.path.clone(), read)
        }
    }
}
