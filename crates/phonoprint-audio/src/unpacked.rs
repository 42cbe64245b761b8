//! A recording decoded whole, for formats in which seeking would not give the same samples.
//!
//! Long ones go to a temporary file without a name, which vanishes however the process ends.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

use crate::Problem;
use crate::level::Peaks;
use crate::source::{Source, check_shape};

const BYTES_IN_MEMORY: usize = 8 << 20;
const BLOCK_FRAMES: u64 = 4_096;

/// Clones share the samples, and each has its own position.
#[derive(Clone)]
pub(crate) struct Unpacked {
    samples: Arc<Mutex<SpooledTempFile>>,
    rate: u32,
    channels: usize,
    frames: u64,
    position: u64,
    pub peaks: Peaks,
}

impl Unpacked {
    pub(crate) fn of(mut source: impl Source) -> Result<Self, Problem> {
        let (rate, channels) = (source.rate(), source.channels());
        check_shape(rate, channels)?;
        let mut file = SpooledTempFile::new(BYTES_IN_MEMORY);
        let (mut block, mut peaks, mut frames) = (Vec::new(), Peaks::default(), 0);
        while source.read(&mut block)?.is_some() {
            peaks.watch(&block, channels);
            frames += (block.len() / channels) as u64;
            let bytes = Vec::from_iter(block.iter().flat_map(|sample| sample.to_le_bytes()));
            file.write_all(&bytes).map_err(no_room)?;
        }
        Ok(Self {
            samples: Arc::new(Mutex::new(file)),
            rate,
            channels,
            frames,
            position: 0,
            peaks,
        })
    }

    /// Replaces `samples` with the next `count` frames, or with as many as are left.
    pub(crate) fn read_frames(&mut self, count: u64, samples: &mut Vec<f32>) -> io::Result<()> {
        let frames = count.min(self.frames - self.position);
        let frame_bytes = (self.channels * size_of::<f32>()) as u64;
        let mut bytes = vec![0; (frames * frame_bytes) as usize];
        let mut file = self.samples.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position * frame_bytes))?;
        file.read_exact(&mut bytes)?;
        samples.clear();
        let floats = bytes.as_chunks().0.iter();
        samples.extend(floats.map(|&bytes| f32::from_le_bytes(bytes)));
        self.position += frames;
        Ok(())
    }
}

impl Source for Unpacked {
    fn rate(&self) -> u32 {
        self.rate
    }

    fn channels(&self) -> usize {
        self.channels
    }

    fn skip_towards(&mut self, frame: u64) -> Result<(), Problem> {
        self.position = frame.clamp(self.position, self.frames);
        Ok(())
    }

    fn read(&mut self, samples: &mut Vec<f32>) -> Result<Option<u64>, Problem> {
        let first = self.position;
        self.read_frames(BLOCK_FRAMES, samples)?;
        Ok((self.position > first).then_some(first))
    }
}

pub(crate) fn no_room(cause: io::Error) -> Problem {
    Problem::Io(io::Error::other(format!(
        "decoding needs a temporary file ({cause}); make room in {}, or set TMPDIR",
        std::env::temp_dir().display()
    )))
}
