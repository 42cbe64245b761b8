//! Bringing floating-point audio that exceeds full scale back within it.

use crate::Channel;

/// Floats are sometimes stored on the scale of 16-bit integers. Beyond that a sample is damage, and
/// scaling by it would silence all the others.
const LOUDEST_SCALE: f32 = 65_536.0;

/// The greatest magnitude in each channel of a whole recording, where that exceeds full scale.
#[derive(Clone, Debug, Default)]
pub(crate) struct Peaks(Vec<f32>);

impl Peaks {
    pub(crate) fn watch(&mut self, interleaved: &[f32], channels: usize) {
        self.0.resize(channels, 0.0);
        let counted = |sample: f32| {
            if sample.abs() <= LOUDEST_SCALE {
                sample.abs()
            } else {
                0.0
            }
        };
        // Peaks within full scale change nothing, and most blocks can be seen at a glance to have no other.
        if interleaved
            .iter()
            .fold(true, |all, &sample| all & (counted(sample) <= 1.0))
        {
            return;
        }
        for frame in interleaved.chunks_exact(channels) {
            for (peak, &sample) in self.0.iter_mut().zip(frame) {
                *peak = peak.max(counted(sample));
            }
        }
    }

    /// What the channel's samples are divided by: 1, unless some exceed full scale.
    pub(crate) fn divisor(&self, channel: Channel) -> f32 {
        match channel {
            Channel::Index(index) => self.0.get(index).map_or(1.0, |peak| peak.max(1.0)),
            Channel::Unspecified | Channel::Mix => self.0.iter().copied().fold(1.0, f32::max),
        }
    }
}
