//! What is remembered for the length of one call: the files that it has seen, and its decoded audio.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use phonoprint_corpus::DataFile;
use tempfile::TempDir;

use super::watched::WatchedFile;
use crate::{Cache, CacheKind, CacheLimit, Digest, Error, Input, Memo, Result, Workspace};

pub(crate) struct Call {
    pub workspace: Workspace,
    files: Memo<PathBuf, Arc<WatchedFile>>,
    /// The folder for decoded audio that no cache takes. It is removed when the call ends.
    temporary: OnceLock<Result<TempDir>>,
}

impl Call {
    pub fn new(workspace: &Workspace) -> Self {
        Self {
            workspace: workspace.for_one_call(),
            files: Memo::default(),
            temporary: OnceLock::new(),
        }
    }

    /// The decoded audio that was kept under `key`.
    pub fn decoded(&self, key: Digest) -> Option<Vec<u8>> {
        let get = |cache: &Cache| cache.get(CacheKind::Decoded, key);
        let cached = self.workspace.cache().and_then(get);
        cached.or_else(|| get(&Cache::at(self.temporary.get()?.as_ref().ok()?.path())))
    }

    /// Keeps decoded audio in the cache or, if that has no room, until the call ends.
    pub fn keep_decoded(&self, key: Digest, packed: &[u8]) -> Result<()> {
        let put = |cache: &Cache| cache.put(CacheKind::Decoded, key, packed);
        if self.workspace.cache().map_or(Ok(false), put)? {
            return Ok(());
        }
        let folder = self.temporary.get_or_init(|| {
            phonoprint_process::scratch_folder()
                .map_err(|cause| Error::setup(format!("no temporary folder: {cause}")))
        });
        let folder = folder.as_ref().map_err(Clone::clone)?.path();
        put(&Cache::at(folder).with_limit(CacheLimit::NONE)).map(drop)
    }

    /// The digest of the bytes of the input's files.
    pub fn digest(&self, input: &Input) -> Result<Digest> {
        let mut digest = Digest::of("files");
        for file in input.files()? {
            let own = match file.bytes_in_memory() {
                Some(bytes) => Digest::of(bytes),
                None => self.watched(file)?.digest()?,
            };
            digest = digest.and(own.as_bytes());
        }
        Ok(digest)
    }

    /// The result of `read`, unless a file of the `inputs` has changed since this call first saw it.
    pub fn reading<T>(&self, inputs: &[Input], read: impl FnOnce() -> Result<T>) -> Result<T> {
        // What is wrong with a file that cannot be watched is reported by its reader.
        let files = inputs
            .iter()
            .flat_map(|input| input.files().unwrap_or_default());
        let on_disk = files.filter(|file| file.bytes_in_memory().is_none() && file.is_repeatable());
        let watched = Vec::from_iter(on_disk.filter_map(|file| self.watched(file).ok()));
        let result = read();
        watched
            .iter()
            .try_for_each(|file| file.confirm_unchanged())?;
        result
    }

    fn watched(&self, file: &DataFile) -> Result<Arc<WatchedFile>> {
        let path = file.path();
        (self.files).get(path.into(), || WatchedFile::new(path).map(Arc::new))
    }
}
