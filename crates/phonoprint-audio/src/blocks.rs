//! A long recording in AAC or Opus, of which only the parts that are read get decoded.
//!
//! A decoder that starts midway does not give exactly the samples of one that starts at the beginning. So the packets
//! are divided into fixed blocks, and each block is always decoded alone, after a run-up. A stretch then has the same
//! samples however much else is read.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use tempfile::SpooledTempFile;

use crate::Problem;
use crate::coding::Coding;
use crate::level::Peaks;
use crate::raw::RawSamples;
use crate::source::Shape;
use crate::spool::{BYTES_IN_MEMORY, no_room};

/// A recording is long from this many seconds.
pub(crate) const LONG_SECONDS: f64 = 300.0;
/// A packet usually lasts about 20 ms, so a block lasts about 20 s and its run-up one second.
const BLOCK_PACKETS: usize = 1_000;
const RUN_UP_PACKETS: usize = 50;

/// Replaces some samples with those of the next packet.
pub(crate) type Decode = Box<dyn FnMut(&[u8], &mut Vec<f32>) -> Result<(), Problem>>;

/// The packets of a recording. Once they are all there, it reads as a file of samples in [`Coding::Float`].
pub(crate) struct Blocks {
    shape: Shape,
    new_decoder: Box<dyn Fn() -> Result<Decode, Problem> + Send>,
    packets: SpooledTempFile,
    /// Where each packet starts in `packets`, and last where they end.
    packet_starts: Vec<u64>,
    blocks: Vec<Block>,
    /// The blocks that have been decoded, in the order in which they were first read.
    decoded: SpooledTempFile,
    /// The next byte to read.
    position: u64,
}

struct Block {
    frames: Range<u64>,
    /// Where it starts in `decoded`, once it is there.
    place: Option<u64>,
}

impl Blocks {
    pub(crate) fn new(
        shape: Shape,
        new_decoder: impl Fn() -> Result<Decode, Problem> + Send + 'static,
    ) -> Self {
        Self {
            shape,
            new_decoder: Box::new(new_decoder),
            packets: SpooledTempFile::new(BYTES_IN_MEMORY),
            packet_starts: vec![0],
            blocks: Vec::new(),
            decoded: SpooledTempFile::new(BYTES_IN_MEMORY),
            position: 0,
        }
    }

    /// Adds the next packet, which holds so many `frames`.
    pub(crate) fn push(&mut self, packet: &[u8], frames: u64) -> Result<(), Problem> {
        self.packets.write_all(packet).map_err(no_room)?;
        let (before, end) = (self.packet_starts.len() - 1, self.frames());
        self.packet_starts
            .push(self.packet_starts[before] + packet.len() as u64);
        match self
            .blocks
            .last_mut()
            .filter(|_| before % BLOCK_PACKETS > 0)
        {
            Some(last) => last.frames.end += frames,
            None => self.blocks.push(Block {
                frames: end..end + frames,
                place: None,
            }),
        }
        Ok(())
    }

    pub(crate) fn frames(&self) -> u64 {
        self.blocks.last().map_or(0, |last| last.frames.end)
    }

    /// The frames that are `played`. Their peak is not known, so they are never scaled.
    pub(crate) fn finish(self, played: Range<u64>) -> RawSamples {
        RawSamples {
            start: played.start.min(self.frames()) * self.frame_bytes(),
            coding: Coding::Float,
            shape: self.shape,
            frames: played.end.min(self.frames()).saturating_sub(played.start),
            position: 0,
            peaks: Peaks::default(),
            file: Arc::new(Mutex::new(self)),
        }
    }

    fn frame_bytes(&self) -> u64 {
        (self.shape.channels * size_of::<f32>()) as u64
    }

    /// Where a block starts in `decoded`. It is decoded now if it has not been.
    fn place_of(&mut self, block: usize) -> Result<u64, Problem> {
        if let Some(place) = self.blocks[block].place {
            return Ok(place);
        }
        let first = block * BLOCK_PACKETS;
        let run_up = first.min(RUN_UP_PACKETS);
        let starts = &self.packet_starts
            [first - run_up..self.packet_starts.len().min(first + BLOCK_PACKETS + 1)];
        let (mut decode, mut packet, mut samples) = ((self.new_decoder)()?, Vec::new(), Vec::new());
        self.packets.seek(SeekFrom::Start(starts[0]))?;
        let mut bytes = Vec::new();
        for (number, [start, end]) in starts.array_windows().enumerate() {
            packet.resize((end - start) as usize, 0);
            self.packets.read_exact(&mut packet)?;
            decode(&packet, &mut samples)?;
            if number >= run_up {
                bytes.extend(samples.iter().flat_map(|sample| sample.to_be_bytes()));
            }
        }
        let frames = &self.blocks[block].frames;
        if bytes.len() as u64 != (frames.end - frames.start) * self.frame_bytes() {
            return Err(Problem::unsupported(
                "audio whose packets do not have their stated lengths",
            ));
        }
        let place = self.decoded.seek(SeekFrom::End(0))?;
        self.decoded.write_all(&bytes).map_err(no_room)?;
        Ok(*self.blocks[block].place.insert(place))
    }
}

/// An error of decoding holds its [`Problem`].
impl Read for Blocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let width = self.frame_bytes();
        let block = self
            .blocks
            .partition_point(|own| own.frames.end * width <= self.position);
        let Some(frames) = self.blocks.get(block).map(|own| own.frames.clone()) else {
            return Ok(0);
        };
        let place = self.place_of(block).map_err(io::Error::other)?;
        self.decoded.seek(SeekFrom::Start(
            place + self.position - frames.start * width,
        ))?;
        let count = (&mut self.decoded)
            .take(frames.end * width - self.position)
            .read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Blocks {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(step) => self.position.saturating_add_signed(step),
            SeekFrom::End(step) => (self.frames() * self.frame_bytes()).saturating_add_signed(step),
        };
        Ok(self.position)
    }
}
