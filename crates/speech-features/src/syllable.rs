//! The measures of one syllable.

use serde::{Deserialize, Serialize};

use crate::FRAME_SECONDS;
use crate::spectrum::frames_between;
use crate::syllabify::Bounds;

/// A contour needs this many frames.
const MIN_FRAMES: usize = 3;

/// Durations, pitch and energy of one syllable. Durations are in seconds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Syllable {
    /// Duration of the consonants before the vowel; 0 if there are none.
    pub onset: f32,
    /// Duration of the vowel.
    pub nucleus: f32,
    /// Duration of the consonants after the vowel; 0 if there are none.
    pub coda: f32,
    /// Duration of the pause that follows, if there is one and speech resumes in the same piece.
    pub pause: Option<f32>,
    /// The share of its frames that are voiced.
    pub voicing: f32,
    /// Pitch in semitones above 100 Hz. Missing with fewer than three voiced frames.
    pub pitch: Option<Contour>,
    /// Energy from 300 to 3400 Hz, in dB above the side's median syllable peak. Missing with fewer than
    /// three frames.
    pub energy: Option<Contour>,
}

/// The course of pitch or energy over a syllable.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Contour {
    /// The mean value.
    pub mean: f32,
    /// The lowest value.
    pub min: f32,
    /// The highest value.
    pub max: f32,
    /// Slope of the least-squares line, per second.
    pub slope: f32,
    /// The median absolute change from one frame with a value to the next.
    pub step: f32,
    /// Where the highest value lies, from 0 (first frame with a value) to 1 (last).
    pub peak_position: f32,
}

impl Syllable {
    /// Measures the syllable at `bounds`, given each frame's pitch in Hz and level in dB.
    pub(crate) fn measure(bounds: &Bounds, pitch: &[Option<f32>], levels: &[f32]) -> Self {
        let frames = frames_between(bounds.start, bounds.end, levels.len());
        let semitones = |t: usize| Some((t, 12.0 * (pitch[t]? / 100.0).log2()));
        let voiced: Vec<_> = frames.clone().filter_map(semitones).collect();
        let energy: Vec<_> = frames.map(|t| (t, levels[t])).collect();
        Self {
            onset: (bounds.vowel_start - bounds.start) as f32,
            nucleus: (bounds.vowel_end - bounds.vowel_start) as f32,
            coda: (bounds.end - bounds.vowel_end) as f32,
            pause: bounds.pause.map(|seconds| seconds as f32),
            voicing: voiced.len() as f32 / energy.len().max(1) as f32,
            pitch: Contour::through(&voiced),
            energy: Contour::through(&energy),
        }
    }
}

impl Contour {
    /// Summarises (frame, value) pairs in time order.
    fn through(points: &[(usize, f32)]) -> Option<Self> {
        if points.len() < MIN_FRAMES {
            return None;
        }
        let (first, last, count) = (points[0].0, points[points.len() - 1].0, points.len() as f32);
        let time = |frame: usize| (frame - first) as f32 * FRAME_SECONDS as f32;
        let mean = points.iter().map(|point| point.1).sum::<f32>() / count;
        let middle = points.iter().map(|point| time(point.0)).sum::<f32>() / count;
        let covariance: f32 = points
            .iter()
            .map(|&(t, x)| (time(t) - middle) * (x - mean))
            .sum();
        let spread: f32 = points
            .iter()
            .map(|&(t, _)| (time(t) - middle).powi(2))
            .sum();
        let &(peak, max) = points.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let mut steps: Vec<f32> = points
            .windows(2)
            .map(|pair| (pair[1].1 - pair[0].1).abs())
            .collect();
        Some(Self {
            mean,
            min: points.iter().map(|point| point.1).fold(max, f32::min),
            max,
            slope: covariance / spread,
            step: crate::activity::quantile(&mut steps, 0.5)?,
            peak_position: time(peak) / time(last),
        })
    }

    pub(crate) fn lower(&mut self, amount: f32) {
        self.mean -= amount;
        self.min -= amount;
        self.max -= amount;
    }
}
