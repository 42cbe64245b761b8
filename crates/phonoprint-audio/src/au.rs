//! Sun AU with floating-point samples: the plainest form in which ffmpeg hands audio over.

use std::io::{self, Read};

use crate::Problem;
use crate::coding::Coding;
use crate::raw::RawSamples;
use crate::source::Shape;
use crate::spool::Spool;

const HEADER_BYTES: usize = 24;
const FLOAT_CODING: u32 = 6;
const UNKNOWN_LENGTH: u32 = u32::MAX;
const BLOCK_FRAMES: usize = 4_096;

/// Reads a stream as it is written to a pipe: one that states no length.
pub(crate) fn decode(mut stream: impl Read) -> Result<RawSamples, Problem> {
    let shape = read_header(&mut stream)?;
    let frame_bytes = shape.channels * Coding::Float.width();
    let mut spool = Spool::new(shape);
    loop {
        let mut bytes = Vec::new();
        let mut block = stream.by_ref().take((BLOCK_FRAMES * frame_bytes) as u64);
        match block.read_to_end(&mut bytes)? {
            0 => return Ok(spool.finish()),
            length if length % frame_bytes != 0 => return Err(Problem::cut_short()),
            _ => spool.push(&Coding::Float.decode(&bytes))?,
        }
    }
}

fn read_header(stream: &mut impl Read) -> Result<Shape, Problem> {
    let mut header = [0; HEADER_BYTES];
    stream
        .read_exact(&mut header)
        .map_err(|_| Problem::cut_short())?;
    let [_magic, start, length, coding, rate, channels] =
        std::array::from_fn(|index| u32::from_be_bytes(header.as_chunks().0[index]));
    if coding != FLOAT_CODING || length != UNKNOWN_LENGTH {
        return Err(Problem::unsupported("AU audio"));
    }
    let shape = Shape::checked(rate, channels as usize)?;
    let annotation = u64::from(start).saturating_sub(HEADER_BYTES as u64);
    io::copy(&mut stream.take(annotation), &mut io::sink())?;
    Ok(shape)
}
