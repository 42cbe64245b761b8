//! A short recording, decoded once and held in memory.

use std::sync::Arc;

use crate::Problem;
use crate::container::Container;
use crate::level::Peaks;
use crate::source::{Shape, Source};

/// A recording is short if it has at most this many samples: 8 MB, or two minutes at 16 kHz.
const MOST_SAMPLES: usize = 2 << 20;
const BLOCK_FRAMES: usize = 4_096;

/// Interleaved samples. Clones share them, and each has its own position.
#[derive(Clone)]
pub(crate) struct Decoded {
    samples: Arc<Vec<f32>>,
    shape: Shape,
    /// The next frame to read.
    position: usize,
    /// Empty for formats that are never scaled.
    pub peaks: Peaks,
}

impl Decoded {
    /// Decodes all of a recording whose header says that it is short.
    pub(crate) fn if_short(mut container: Container) -> Result<Self, Problem> {
        let (shape, not_short) = (container.shape(), || {
            Problem::unsupported("holding so much audio")
        });
        let declared = container.declared_frames.filter(|_| !container.is_aac());
        let frames = declared.filter(|&frames| frames <= (MOST_SAMPLES / shape.channels) as u64);
        let mut samples =
            Vec::with_capacity(frames.ok_or_else(not_short)? as usize * shape.channels);
        let (mut block, mut peaks) = (Vec::new(), Peaks::default());
        while container.read(&mut block)?.is_some() {
            if container.holds_floats() {
                peaks.watch(&block, shape.channels);
            }
            samples.extend_from_slice(&block);
            if samples.len() > MOST_SAMPLES {
                return Err(not_short());
            }
        }
        Ok(Self {
            samples: Arc::new(samples),
            shape,
            position: 0,
            peaks,
        })
    }

    fn frames(&self) -> usize {
        self.samples.len() / self.shape.channels
    }
}

impl Source for Decoded {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn skip_towards(&mut self, frame: u64) -> Result<(), Problem> {
        self.position = frame.clamp(self.position as u64, self.frames() as u64) as usize;
        Ok(())
    }

    fn read(&mut self, samples: &mut Vec<f32>) -> Result<Option<u64>, Problem> {
        let (first, channels) = (self.position, self.shape.channels);
        self.position = self.frames().min(first + BLOCK_FRAMES);
        samples.clear();
        samples.extend_from_slice(&self.samples[first * channels..self.position * channels]);
        Ok((self.position > first).then_some(first as u64))
    }
}
