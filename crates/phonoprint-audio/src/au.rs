//! Sun AU with floating-point samples: the plainest form in which ffmpeg hands audio over.

use std::io::{self, Read};

use crate::Problem;
use crate::source::{Source, check_shape};

const HEADER_BYTES: usize = 24;
const FLOAT_CODING: u32 = 6;
const UNKNOWN_LENGTH: u32 = u32::MAX;
const BLOCK_FRAMES: usize = 4_096;

pub(crate) struct Au<R> {
    stream: R,
    rate: u32,
    channels: usize,
    position: u64,
}

impl<R: Read> Au<R> {
    /// Reads the header of a stream as it is written to a pipe: one that states no length.
    pub(crate) fn open(mut stream: R) -> Result<Self, Problem> {
        let mut header = [0; HEADER_BYTES];
        stream
            .read_exact(&mut header)
            .map_err(|_| Problem::cut_short())?;
        let [_magic, start, length, coding, rate, channels] =
            std::array::from_fn(|index| u32::from_be_bytes(header.as_chunks().0[index]));
        if coding != FLOAT_CODING || length != UNKNOWN_LENGTH {
            return Err(Problem::Unsupported("AU audio".to_owned()));
        }
        let channels = channels as usize;
        check_shape(rate, channels)?;
        let annotation = u64::from(start).saturating_sub(HEADER_BYTES as u64);
        io::copy(&mut stream.by_ref().take(annotation), &mut io::sink())?;
        Ok(Self {
            stream,
            rate,
            channels,
            position: 0,
        })
    }
}

impl<R: Read + Send> Source for Au<R> {
    fn rate(&self) -> u32 {
        self.rate
    }

    fn channels(&self) -> usize {
        self.channels
    }

    fn read(&mut self, samples: &mut Vec<f32>) -> Result<Option<u64>, Problem> {
        let frame_bytes = self.channels * size_of::<f32>();
        let mut bytes = Vec::new();
        let mut block = self
            .stream
            .by_ref()
            .take((BLOCK_FRAMES * frame_bytes) as u64);
        if block.read_to_end(&mut bytes)? % frame_bytes != 0 {
            return Err(Problem::cut_short());
        }
        samples.clear();
        samples.extend(
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&bytes| f32::from_be_bytes(bytes)),
        );
        let first = self.position;
        self.position += (bytes.len() / frame_bytes) as u64;
        Ok((self.position > first).then_some(first))
    }
}
