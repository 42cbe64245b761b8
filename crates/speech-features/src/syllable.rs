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
        let (mut voiced, mut energy) = (Vec::new(), Vec::with_capacity(frames.len()));
        for frame in frames {
            let point = |value| Point { frame, value };
            if let Some(hz) = pitch[frame] {
                voiced.push(point(12.0 * (hz / 100.0).log2()));
            }
            energy.push(point(levels[frame]));
        }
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

/// Pitch or energy in one frame.
struct Point {
    frame: usize,
    value: f32,
}

impl Contour {
    /// Summarises points that are in time order.
    fn through(points: &[Point]) -> Option<Self> {
        if points.len() < MIN_FRAMES {
            return None;
        }
        let time = |point: &Point| (point.frame - points[0].frame) as f32 * FRAME_SECONDS as f32;
        let sum = |term: &dyn Fn(&Point) -> f32| points.iter().map(term).sum::<f32>();
        let mean = sum(&|point| point.value) / points.len() as f32;
        let middle = sum(&time) / points.len() as f32;
        let covariance = sum(&|point| (time(point) - middle) * (point.value - mean));
        let spread = sum(&|point| (time(point) - middle).powi(2));
        let peak = points.iter().max_by(|a, b| a.value.total_cmp(&b.value))?;
        let mut steps: Vec<f32> = points
            .windows(2)
            .map(|pair| (pair[1].value - pair[0].value).abs())
            .collect();
        Some(Self {
            mean,
            min: points.iter().map(|p| p.value).fold(peak.value, f32::min),
            max: peak.value,
            slope: covariance / spread,
            step: crate::activity::quantile(&mut steps, 0.5)?,
            peak_position: time(peak) / time(points.last()?),
        })
    }

    pub(crate) fn lower(&mut self, amount: f32) {
        self.mean -= amount;
        self.min -= amount;
        self.max -= amount;
    }
}
