//! The interface that every format's decoder offers.

use std::ops::RangeInclusive;

use crate::Problem;

/// The sample rates, in hertz, that can be read or asked for.
pub const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=768_000;

/// The most channels that a recording may have.
pub const MAX_CHANNELS: usize = 256;

/// A decoder. A frame is one sample of every channel.
pub(crate) trait Source: Send {
    fn rate(&self) -> u32;

    fn channels(&self) -> usize;

    /// Moves forward to `frame` or somewhat before it, without decoding what lies between.
    /// A decoder that cannot skip stays where it is.
    fn skip_towards(&mut self, _frame: u64) -> Result<(), Problem> {
        Ok(())
    }

    /// Replaces `samples` with the next frames, interleaved, and returns the first one's number.
    /// `None` is the proper end of the recording.
    fn read(&mut self, samples: &mut Vec<f32>) -> Result<Option<u64>, Problem>;
}

pub(crate) fn check_shape(rate: u32, channels: usize) -> Result<(), Problem> {
    if !SAMPLE_RATES.contains(&rate) {
        return Err(Problem::Unusable(format!("a sample rate of {rate} Hz")));
    }
    if !(1..=MAX_CHANNELS).contains(&channels) {
        let what = format!("audio with {channels} channels");
        return Err(Problem::Unusable(what));
    }
    Ok(())
}
