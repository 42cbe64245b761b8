//! The interface that every format's decoder offers.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::ops::RangeInclusive;

use phonoprint_corpus::DataFile;
use symphonia::core::io::MediaSource;

use crate::container::Container;
use crate::format::Format;
use crate::sphere::Sphere;
use crate::{Problem, SIGNATURE_BYTES};

/// The sample rates, in hertz, that can be read or asked for.
pub const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=768_000;

/// The most channels that a recording may have.
pub const MAX_CHANNELS: usize = 256;

/// A decoder. A frame is one sample of every channel.
pub(crate) trait Source: Send {
    fn rate(&self) -> u32;

    fn channels(&self) -> usize;

    /// Moves forward to `frame` or somewhat before it, without decoding what lies between.
    fn skip_towards(&mut self, frame: u64) -> Result<(), Problem>;

    /// Replaces `samples` with the next frames, interleaved, and returns the first one's number.
    /// `None` is the proper end of the recording.
    fn read(&mut self, samples: &mut Vec<f32>) -> Result<Option<u64>, Problem>;
}

pub(crate) fn open(recording: &DataFile) -> Result<Box<dyn Source>, Problem> {
    let mut file: Box<dyn MediaSource> = match recording.bytes_in_memory() {
        Some(bytes) => Box::new(Cursor::new(bytes.clone())),
        None if recording.is_standard_input() => {
            let fault = "a recording cannot come from standard input; save it to a file";
            return Err(io::Error::other(fault).into());
        }
        None => Box::new(File::open(recording.path())?),
    };
    let mut head = Vec::new();
    file.by_ref()
        .take(SIGNATURE_BYTES as u64)
        .read_to_end(&mut head)?;
    file.rewind()?;
    let source: Box<dyn Source> = match Format::recognise(&head) {
        None if head.is_empty() => return Err(Problem::Empty),
        None => return Err(Problem::NotAudio),
        Some(Format::Unsupported(name)) => return Err(Problem::Unsupported(name.to_owned())),
        Some(Format::Sphere) => Box::new(Sphere::open(file)?),
        Some(format) => Box::new(Container::open(file, format)?),
    };
    check_shape(source.rate(), source.channels())?;
    Ok(source)
}

pub(crate) fn check_shape(rate: u32, channels: usize) -> Result<(), Problem> {
    if !SAMPLE_RATES.contains(&rate) {
        return Err(Problem::Unsupported(format!("a sample rate of {rate} Hz")));
    }
    if !(1..=MAX_CHANNELS).contains(&channels) {
        return Err(Problem::Unsupported(format!(
            "audio with {channels} channels"
        )));
    }
    Ok(())
}
