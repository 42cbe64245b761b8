//! Whether a recording's channels are copies of one sound.
//!
//! A lossy coding or dither leaves copies a little apart. They still count as copies if, in every
//! second, their difference is 25 dB below the mean level of the sound.

use crate::Problem;

/// The power of the difference over that of the sound: −25 dB.
const LARGEST_DIFFERENCE: f64 = 3.16e-3;

/// A weaker difference (−40 dB of full scale) is judged only at the end, since the sound may not have
/// started yet.
const LOUD_POWER: f64 = 1e-4;

/// Compares each channel with the first, as the frames are read. An energy is a sum of squares.
#[derive(Default)]
pub(crate) struct Comparison {
    rate: u64,
    channels: usize,
    frames: u64,
    /// The energy of the first channel so far.
    sound: f64,
    /// The energy of the difference in the current second, and the most that any second has had.
    difference: f64,
    worst_difference: f64,
}

impl Comparison {
    pub(crate) fn new(rate: u32, channels: usize) -> Self {
        Self {
            rate: rate.into(),
            channels,
            ..Self::default()
        }
    }

    /// Takes in more frames, and fails as soon as the channels plainly differ.
    pub(crate) fn watch(&mut self, interleaved: &[f32]) -> Result<(), Problem> {
        for frame in interleaved.chunks_exact(self.channels) {
            let apart = |sample: &f32| f64::from(sample - frame[0]).powi(2);
            self.sound += f64::from(frame[0]).powi(2);
            self.difference += frame[1..].iter().map(apart).sum::<f64>();
            self.worst_difference = self.worst_difference.max(self.difference);
            self.frames += 1;
            if self.frames.is_multiple_of(self.rate) {
                self.difference = 0.0;
                if self.worst_difference > LOUD_POWER * self.rate as f64 {
                    self.judge()?;
                }
            }
        }
        Ok(())
    }

    /// Fails unless the channels have been copies so far.
    pub(crate) fn judge(&self) -> Result<(), Problem> {
        let seconds = (self.frames as f64 / self.rate as f64).max(1.0);
        if self.worst_difference > LARGEST_DIFFERENCE * self.sound / seconds {
            return Err(Problem::ChannelsDiffer(self.channels));
        }
        Ok(())
    }
}
