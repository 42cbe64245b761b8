//! What is remembered for the length of one call: the files that it has seen, and its decoded audio.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use phonoprint_corpus::DataFile;

use super::spill::{SpillFile, Spilled};
use super::watched::WatchedFile;
use crate::{Cache, CacheKind, Digest, Input, Memo, Result, Workspace};

pub(crate) struct Call {
    pub workspace: Workspace,
    files: Memo<PathBuf, Arc<WatchedFile>>,
    /// The decoded audio that no cache takes, and where in that file each entry is.
    temporary: SpillFile,
    in_temporary: Mutex<HashMap<Digest, Spilled>>,
}

impl Call {
    pub fn new(workspace: &Workspace) -> Self {
        Self {
            workspace: workspace.for_one_call(),
            files: Memo::default(),
            temporary: SpillFile::default(),
            in_temporary: Mutex::default(),
        }
    }

    /// The decoded audio that was kept under `key`.
    pub fn decoded(&self, key: Digest) -> Option<Vec<u8>> {
        let get = |cache: &Cache| cache.get(CacheKind::Decoded, key);
        let cached = self.workspace.cache().and_then(get);
        cached.or_else(|| {
            let spilled = self.in_temporary().get(&key)?.clone();
            spilled.read(|bytes| Some(bytes.to_vec())).ok()
        })
    }

    /// Keeps decoded audio in the cache or, if that has no room, until the call ends.
    pub fn keep_decoded(&self, key: Digest, packed: &[u8]) -> Result<()> {
        let put = |cache: &Cache| cache.put(CacheKind::Decoded, key, packed);
        if self.workspace.cache().map_or(Ok(false), put)? {
            return Ok(());
        }
        let spilled = self.temporary.append(packed)?;
        self.in_temporary().insert(key, spilled);
        Ok(())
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

    fn in_temporary(&self) -> MutexGuard<'_, HashMap<Digest, Spilled>> {
        self.in_temporary
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn watched(&self, file: &DataFile) -> Result<Arc<WatchedFile>> {
        let path = file.path();
        (self.files).get(path.into(), || WatchedFile::new(path).map(Arc::new))
    }
}
