//! How each state of each phone sounds in one side.

use serde::{Deserialize, Serialize};

use crate::lanes::vectorised;
use crate::spectrum::FRAME_SECONDS;

/// Posterior-weighted sums of a side's features, for each state of each speech phone.
///
/// The features are taken about their mean over all the side's speech, which removes a fixed
/// filter such as a microphone's. Its serialised form is stable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SideTraits {
    /// The phones. Each has the same number of states, which lie together.
    pub phones: Vec<String>,
    /// The expected number of frames in each state.
    pub frames: Vec<f32>,
    /// For each state, the sum of each feature.
    pub sums: Vec<f32>,
}

/// Sums frames into [`SideTraits`].
pub struct TraitsBuilder {
    phones: Vec<String>,
    dimension: usize,
    frames: Vec<f64>,
    sums: Vec<f64>,
}

impl SideTraits {
    /// The expected length of the speech.
    pub fn speech_seconds(&self) -> f64 {
        self.frames.iter().copied().map(f64::from).sum::<f64>() * FRAME_SECONDS
    }
}

impl TraitsBuilder {
    /// A builder for frames of `dimension` features, which is at least 1.
    pub fn new(phones: Vec<String>, states_per_phone: usize, dimension: usize) -> Self {
        let states = phones.len() * states_per_phone;
        Self {
            phones,
            dimension,
            frames: vec![0.0; states],
            sums: vec![0.0; states * dimension],
        }
    }

    /// Adds the frames of one piece, with an equal number of posteriors for each. Those beyond the
    /// builder's states, as of pauses, are ignored.
    pub fn add(&mut self, features: &[f32], posteriors: &[f32]) {
        let frames = features.chunks_exact(self.dimension);
        let Some(per_frame @ 1..) = posteriors.len().checked_div(frames.len()) else {
            return;
        };
        // Single precision is twice as fast, and enough for one piece.
        let mut sums = vec![0.0; self.sums.len()];
        vectorised(
            #[inline(always)]
            || {
                for (features, posteriors) in frames.zip(posteriors.chunks(per_frame)) {
                    let states =
                        (self.frames.iter_mut()).zip(sums.chunks_exact_mut(self.dimension));
                    for ((frames, sums), &posterior) in states.zip(posteriors) {
                        *frames += f64::from(posterior);
                        for (sum, feature) in sums.iter_mut().zip(features) {
                            *sum += posterior * feature;
                        }
                    }
                }
            },
        );
        for (total, sum) in self.sums.iter_mut().zip(sums) {
            *total += f64::from(sum);
        }
    }

    /// The side.
    pub fn finish(mut self) -> SideTraits {
        let speech = self.frames.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        for feature in 0..self.dimension {
            let total: f64 = self.sums.iter().skip(feature).step_by(self.dimension).sum();
            let sums = self.sums.iter_mut().skip(feature).step_by(self.dimension);
            for (sum, frames) in sums.zip(&self.frames) {
                *sum -= frames * total / speech;
            }
        }
        let narrow = |values: Vec<f64>| values.into_iter().map(|value| value as f32).collect();
        SideTraits {
            phones: self.phones,
            frames: narrow(self.frames),
            sums: narrow(self.sums),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_are_about_the_mean_of_the_speech() {
        let mut builder = TraitsBuilder::new(vec!["a".into(), "b".into()], 1, 1);
        builder.add(&[1.0], &[1.0, 0.0, 0.0]);
        builder.add(&[4.0, 99.0], &[0.25, 0.25, 0.5, 0.0, 0.0, 1.0]);
        // The speech has 1.5 frames that sum to 3, so its mean is 2.
        let side = builder.finish();
        assert_eq!(
            (side.frames, side.sums),
            (vec![1.25, 0.25], vec![-0.5, 0.5])
        );
    }
}
