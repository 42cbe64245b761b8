//! The interface through which a recording is read, whatever its format.

use std::ops::RangeInclusive;

use crate::Problem;

/// The sample rates, in hertz, that can be read or asked for.
pub const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=768_000;

/// The most channels that a recording may have.
pub const MAX_CHANNELS: usize = 256;

/// A decoder. A frame is one sample of every channel.
pub(crate) trait Source: Send {
    fn shape(&self) -> Shape;

    /// Moves forward to `frame` or somewhat before it, without decoding what lies between.
    fn skip_towards(&mut self, frame: u64) -> Result<(), Problem>;

    /// Replaces `samples` with the next frames, interleaved, and returns the first one's number.
    /// `None` is the proper end of the recording.
    fn read(&mut self, samples: &mut Vec<f32>) -> Result<Option<u64>, Problem>;
}

/// A recording's sample rate and its number of interleaved channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub rate: u32,
    pub channels: usize,
}

impl Shape {
    pub(crate) fn checked(rate: u32, channels: usize) -> Result<Self, Problem> {
        if !SAMPLE_RATES.contains(&rate) {
            return Err(Problem::Unusable(format!("a sample rate of {rate} Hz")));
        }
        if !(1..=MAX_CHANNELS).contains(&channels) {
            return Err(Problem::Unusable(format!("audio with {channels} channels")));
        }
        Ok(Self { rate, channels })
    }

    pub(crate) fn seconds(self, frames: u64) -> f64 {
        frames as f64 / f64::from(self.rate)
    }
}
