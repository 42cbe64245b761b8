//! Holding a recording that is decoded whole, for formats in which seeking would not give the same
//! samples.
//!
//! Long ones go to a temporary file without a name, which vanishes however the process ends.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use tempfile::SpooledTempFile;

use crate::Problem;
use crate::coding::Coding;
use crate::level::Peaks;
use crate::raw::RawSamples;
use crate::source::Shape;

pub(crate) const BYTES_IN_MEMORY: usize = 8 << 20;

/// The samples decoded so far.
pub(crate) struct Spool {
    file: SpooledTempFile,
    shape: Shape,
    frames: u64,
    peaks: Peaks,
}

impl Spool {
    pub(crate) fn new(shape: Shape) -> Self {
        Self {
            file: SpooledTempFile::new(BYTES_IN_MEMORY),
            shape,
            frames: 0,
            peaks: Peaks::default(),
        }
    }

    pub(crate) fn push(&mut self, interleaved: &[f32]) -> Result<(), Problem> {
        self.peaks.watch(interleaved, self.shape.channels);
        self.frames += (interleaved.len() / self.shape.channels) as u64;
        let bytes = Vec::from_iter(interleaved.iter().flat_map(|sample| sample.to_be_bytes()));
        self.file.write_all(&bytes).map_err(no_room)
    }

    pub(crate) fn finish(self) -> RawSamples {
        RawSamples {
            file: Arc::new(Mutex::new(self.file)),
            start: 0,
            coding: Coding::Float,
            shape: self.shape,
            frames: self.frames,
            position: 0,
            peaks: self.peaks,
        }
    }
}

pub(crate) fn no_room(cause: io::Error) -> Problem {
    Problem::Io(io::Error::other(format!(
        "decoding needs a temporary file ({cause}); make room in {}, or set TMPDIR",
        std::env::temp_dir().display()
    )))
}
