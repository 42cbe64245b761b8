//! What is remembered for the length of one call, during which files are taken not to change.

use std::path::PathBuf;
use std::sync::OnceLock;

use tempfile::TempDir;

use crate::{Cache, Digest, Error, Input, Memo, Result, Workspace};

pub(crate) struct Call {
    pub workspace: Workspace,
    digests: Memo<PathBuf, Digest>,
    temporary: OnceLock<Result<TempDir>>,
}

impl Call {
    pub fn new(workspace: &Workspace) -> Self {
        Self {
            workspace: workspace.clone(),
            digests: Memo::default(),
            temporary: OnceLock::new(),
        }
    }

    /// Where decoded audio goes: the cache, or else a folder that is removed when the call ends.
    pub fn decoded(&self) -> Result<Cache> {
        if let Some(cache) = self.workspace.cache() {
            return Ok(cache.clone());
        }
        let folder = self.temporary.get_or_init(|| {
            phonoprint_corpus::scratch_folder()
                .map_err(|cause| Error::setup(format!("no temporary folder: {cause}")))
        });
        Ok(Cache::at(folder.as_ref().map_err(Clone::clone)?.path()))
    }

    /// The digest of the bytes of the input's files.
    pub fn digest(&self, input: &Input) -> Result<Digest> {
        let read = || {
            let mut digest = Digest::of("files");
            for file in input.files()? {
                let own = match file.bytes_in_memory() {
                    Some(bytes) => Digest::of(bytes),
                    None => Digest::of_file(file.path())
                        .map_err(|cause| Error::unreadable(file.path(), &cause))?,
                };
                digest = digest.and(own.as_bytes());
            }
            Ok(digest)
        };
        let is_named_once = input.listing.is_some() && !input.is_named_again();
        if is_named_once || input.file.bytes_in_memory().is_some() {
            read()
        } else {
            self.digests.get(input.path().into(), read)
        }
    }
}
