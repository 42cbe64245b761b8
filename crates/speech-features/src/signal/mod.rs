//! Measures of the condition that a recording is in, which say little of its speaker.
//!
//! Stores hold models of these measures, so their order and their definitions must not change.

mod bands;
mod envelope;
mod frame;
mod statistics;
mod texture;

use self::frame::Frame;
use crate::Error;

/// Fewer frames of sound than this cannot be measured.
const LEAST_FRAMES: usize = 100;
/// Whenever there are more frames than this, which is half an hour, every other piece is left out.
const MOST_FRAMES: usize = 180_000;

/// What a measure describes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SignalAspect {
    /// The level of speech in each band.
    Spectrum,
    /// How far each band falls between words.
    Noise,
    /// How much the spectrum's shape varies, and how fast.
    Variation,
    /// How the level rises and falls.
    Envelope,
    /// Harmonics, tones, echoes and the peaks of the waveform.
    Texture,
}

/// One aspect, and the function that gives its measures.
struct Group {
    aspect: SignalAspect,
    count: usize,
    measure: fn(&[Frame]) -> Vec<f32>,
}

const GROUPS: [Group; 5] = [
    Group {
        aspect: SignalAspect::Spectrum,
        count: 12,
        measure: bands::spectrum,
    },
    Group {
        aspect: SignalAspect::Noise,
        count: 8,
        measure: bands::falls,
    },
    Group {
        aspect: SignalAspect::Variation,
        count: 18,
        measure: bands::variation,
    },
    Group {
        aspect: SignalAspect::Envelope,
        count: 12,
        measure: envelope::measure,
    },
    Group {
        aspect: SignalAspect::Texture,
        count: 18,
        measure: texture::measure,
    },
];

/// A measure in decibels that a reader can judge.
#[derive(Debug, Clone, Copy)]
pub struct PlainMeasure {
    /// Its place among a side's measures.
    pub index: usize,
    /// What it is.
    pub name: &'static str,
}

/// The measures that show a recording's band and its noise.
pub const PLAIN_MEASURES: [PlainMeasure; 5] = [
    PlainMeasure {
        index: 0,
        name: "Relative level at 60 to 250 Hz",
    },
    PlainMeasure {
        index: 7,
        name: "Relative level at 2,650 to 3,400 Hz",
    },
    PlainMeasure {
        index: 9,
        name: "Relative level at 4,600 to 5,650 Hz",
    },
    PlainMeasure {
        index: 14,
        name: "Speech above noise at 750 to 1,275 Hz",
    },
    PlainMeasure {
        index: 16,
        name: "Speech above noise at 2,025 to 3,000 Hz",
    },
];

/// A band is carried if its level is within this many decibels of the loudest band's.
const CARRIED_WITHIN: f64 = 30.0;

/// The top of the highest band that a recording with these `measures` carries, in hertz. Bands are up to
/// 1,200 Hz wide, and the last ends at 7,600 Hz.
pub fn highest_frequency(measures: &[f64]) -> Option<f64> {
    let levels = measures.get(..GROUPS[0].count)?;
    let loudest = levels.iter().copied().fold(f64::MIN, f64::max);
    let pair = levels
        .iter()
        .rposition(|level| loudest - level < CARRIED_WITHIN)?;
    Some(frame::EDGES[(2 * pair + 2).min(frame::BANDS)].into())
}

/// The frames of one side, from which its measures are taken.
#[derive(Default)]
pub struct SignalMeter {
    pieces: Vec<Vec<Frame>>,
    frames: usize,
    /// How many pieces have been added, and how often half of them have been left out.
    added: usize,
    halvings: u32,
}

impl SignalAspect {
    /// The aspect of each measure, in order.
    pub fn of_each() -> impl Iterator<Item = Self> {
        GROUPS
            .iter()
            .flat_map(|group| std::iter::repeat_n(group.aspect, group.count))
    }
}

impl SignalMeter {
    /// Adds one piece. Of more than half an hour, only pieces at even steps are measured.
    ///
    /// # Errors
    /// If the piece is too long or a sample is not a usable number.
    pub fn add(&mut self, samples: &[f32]) -> Result<(), Error> {
        if self.added.is_multiple_of(1 << self.halvings) {
            let mut frames = frame::sounding(samples)?;
            frames.shrink_to_fit();
            self.frames += frames.len();
            self.pieces.push(frames);
        }
        self.added += 1;
        if self.frames > MOST_FRAMES {
            self.pieces = self.pieces.drain(..).step_by(2).collect();
            self.frames = self.pieces.iter().map(Vec::len).sum();
            self.halvings += 1;
        }
        Ok(())
    }

    /// The measures, unless there is under a second of sound. None depends on the gain.
    pub fn finish(self) -> Option<Vec<f32>> {
        if self.frames < LEAST_FRAMES {
            return None;
        }
        let mut frames = Vec::with_capacity(self.frames);
        frames.extend(self.pieces.into_iter().flatten());
        bands::raise_empty(&mut frames);
        Some(
            GROUPS
                .iter()
                .flat_map(|group| (group.measure)(&frames))
                .collect(),
        )
    }
}
