//! Samples that lie uncompressed in a file, so that any of them can be read directly.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use crate::Problem;
use crate::coding::Coding;
use crate::level::Peaks;
use crate::source::{Shape, Source};

const BLOCK_FRAMES: u64 = 4_096;

/// A file that can be read from any place.
pub(crate) trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

/// Interleaved samples. Clones share the file, and each has its own position.
#[derive(Clone)]
pub(crate) struct RawSamples {
    pub file: Arc<Mutex<dyn Seekable>>,
    /// Where the samples start, in bytes.
    pub start: u64,
    pub coding: Coding,
    pub shape: Shape,
    pub frames: u64,
    /// The next frame to read.
    pub position: u64,
    /// Empty for formats that are never scaled.
    pub peaks: Peaks,
}

impl RawSamples {
    /// Replaces `samples` with the next `count` frames, or with as many as are left.
    pub(crate) fn read_frames(&mut self, count: u64, samples: &mut Vec<f32>) -> io::Result<()> {
        let frames = count.min(self.frames - self.position);
        let frame_bytes = (self.shape.channels * self.coding.width()) as u64;
        let mut bytes = vec![0; (frames * frame_bytes) as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.start + self.position * frame_bytes))?;
        file.read_exact(&mut bytes)?;
        *samples = self.coding.decode(&bytes);
        self.position += frames;
        Ok(())
    }
}

impl Source for RawSamples {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn skip_towards(&mut self, frame: u64) -> Result<(), Problem> {
        self.position = frame.clamp(self.position, self.frames);
        Ok(())
    }

    fn read(&mut self, samples: &mut Vec<f32>) -> Result<Option<u64>, Problem> {
        let first = self.position;
        let read = self.read_frames(BLOCK_FRAMES, samples);
        read.map_err(|error| error.downcast().unwrap_or_else(Problem::from))?;
        Ok((self.position > first).then_some(first))
    }
}
