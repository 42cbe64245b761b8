//! A file whose first bytes have been read, so that its kind can be told even if it is a pipe.

use std::io::{Cursor, Read};
use std::path::Path;

use phonoprint_corpus::DataFile;
use phonoprint_corpus::limits::MAX_WHOLE_FILE_BYTES;

use crate::{Error, Result};

/// Enough of a file to tell its kind, and all of most lattices and transcripts.
const HEAD_BYTES: usize = 1 << 17;

pub(crate) struct OpenFile {
    file: DataFile,
    head: Vec<u8>,
    rest: Box<dyn Read + Send>,
}

/// What a file is, by its content.
pub(crate) enum FileKind {
    Recording,
    Lattices(htk_lattice::Format),
    Other,
}

impl OpenFile {
    pub fn new(file: &DataFile) -> Result<Self> {
        let unreadable = |cause| Error::unreadable(file.path(), &cause);
        let mut rest = file.open().map_err(unreadable)?;
        let mut head = Vec::with_capacity(HEAD_BYTES);
        let mut start = rest.by_ref().take(HEAD_BYTES as u64);
        start.read_to_end(&mut head).map_err(unreadable)?;
        let file = file.clone();
        Ok(Self { file, head, rest })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn kind(&self) -> FileKind {
        if self.is_recording() {
            return FileKind::Recording;
        }
        htk_lattice::Format::detect(&self.head).map_or(FileKind::Other, FileKind::Lattices)
    }

    /// Quicker than [`kind`](Self::kind), since nothing is unpacked.
    pub fn is_recording(&self) -> bool {
        phonoprint_audio::is_audio(&self.head)
    }

    /// All its bytes, if the head holds them.
    pub fn whole(&self) -> Option<&[u8]> {
        (self.head.len() < HEAD_BYTES).then_some(&self.head)
    }

    pub fn into_reader(self) -> impl Read + Send {
        Cursor::new(self.head).chain(self.rest)
    }

    /// The file, ready to be read from its start again.
    pub fn into_data(mut self) -> Result<DataFile> {
        if self.whole().is_none() {
            if self.file.is_repeatable() {
                return Ok(self.file);
            }
            // One byte more than the limit, so that the reader refuses what is too long.
            let mut rest = self.rest.take(MAX_WHOLE_FILE_BYTES + 1);
            let read = rest.read_to_end(&mut self.head);
            read.map_err(|cause| Error::unreadable(self.file.path(), &cause))?;
        }
        Ok(DataFile::in_memory(
            &self.file.path().to_string_lossy(),
            self.head,
        ))
    }
}
