//! The normalised speech frames of one side.

use std::iter::zip;

use serde::{Deserialize, Serialize};

use crate::activity::{band_level, speech_from_levels};
use crate::phones::PhoneReader;
use crate::spectrum::{count_frames, frames_between};
use crate::{Error, FRAME_SECONDS, FrameSettings, Mfcc, Phone, PhoneClass, PhoneSet};

/// Keeps a constant dimension from being divided by zero.
const MIN_VARIANCE: f64 = 1e-6;

/// The speech frames of one side, each dimension with mean 0 and variance 1.
///
/// Its serialised form is stable, field order included.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SideFrames {
    /// Values per frame.
    pub dimension: usize,
    /// The features, one frame after another.
    pub values: Vec<f32>,
    /// Each frame's class as an index into [`PhoneClass::ALL`], where a known phone covers it.
    /// Absent if no piece came with phones.
    pub classes: Option<Vec<Option<u8>>>,
    /// Labels that had no class, for the caller to warn about.
    pub unknown_phones: Vec<String>,
}

impl SideFrames {
    /// Seconds of speech detected; 0 for a silent side.
    pub fn speech_seconds(&self) -> f64 {
        (self.values.len() / self.dimension.max(1)) as f64 * FRAME_SECONDS
    }

    /// The frames of one class.
    pub fn frames_of(&self, class: PhoneClass) -> impl Iterator<Item = &[f32]> {
        let frames = self
            .values
            .chunks_exact(self.dimension.max(1))
            .zip(self.classes.iter().flatten());
        frames.filter_map(move |(frame, &own)| (own == Some(class as u8)).then_some(frame))
    }
}

/// Collects the pieces of one side into [`SideFrames`].
#[derive(Debug, Clone)]
pub struct FramesBuilder {
    mfcc: Mfcc,
    reader: PhoneReader,
    has_phones: bool,
    values: Vec<f32>,
    classes: Vec<Option<u8>>,
}

impl FramesBuilder {
    /// Starts a side, with the default [`PhoneSet`].
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(settings: &FrameSettings) -> Result<Self, Error> {
        Ok(Self {
            mfcc: Mfcc::new(settings)?,
            reader: PhoneReader::default(),
            has_phones: false,
            values: Vec::new(),
            classes: Vec::new(),
        })
    }

    /// Classifies phones with `set`. Call it before adding pieces.
    #[must_use]
    pub fn with_phone_set(self, set: &PhoneSet) -> Self {
        Self {
            reader: PhoneReader::new(set),
            ..self
        }
    }

    /// Adds the speech frames of a piece, without classes.
    ///
    /// # Errors
    /// If the piece is too long, a sample is not a usable number, or the frames do not fit in memory.
    pub fn add(&mut self, samples: &[f32]) -> Result<(), Error> {
        self.add_frames(samples, std::iter::repeat(None))
    }

    /// Adds the speech frames of a piece, each with the class of the phone at its centre.
    ///
    /// # Errors
    /// As [`Self::add`], or if a phone's times do not fit the piece.
    pub fn add_with_phones(&mut self, samples: &[f32], phones: &[Phone<'_>]) -> Result<(), Error> {
        let count = count_frames(samples)?;
        let mut classes = vec![None; count];
        for segment in self.reader.read(phones, samples.len())? {
            let class = segment.sound.class().map(|class| class as u8);
            classes[frames_between(segment.start, segment.end, count)].fill(class);
        }
        self.has_phones = true;
        self.add_frames(samples, classes.into_iter())
    }

    /// Normalises the frames over the whole side.
    ///
    /// # Errors
    /// If most of the phones given have no known class.
    pub fn finish(mut self) -> Result<SideFrames, Error> {
        let dimension = self.mfcc.dimension();
        normalise(&mut self.values, dimension);
        Ok(SideFrames {
            dimension,
            values: self.values,
            classes: self.has_phones.then_some(self.classes),
            unknown_phones: self.reader.require_classes()?,
        })
    }

    fn add_frames(
        &mut self,
        samples: &[f32],
        classes: impl Iterator<Item = Option<u8>>,
    ) -> Result<(), Error> {
        let mut levels = Vec::new();
        let values = self
            .mfcc
            .compute_observing(samples, |power| levels.push(band_level(power)))?;
        let minutes = (self.classes.len() as f64 * FRAME_SECONDS / 60.0) as usize;
        (self.values.try_reserve(values.len())).map_err(|_| Error::OutOfMemory { minutes })?;
        let frames = values.chunks_exact(self.mfcc.dimension()).zip(classes);
        for ((frame, class), is_speech) in frames.zip(speech_from_levels(&levels)) {
            if is_speech {
                self.values.extend_from_slice(frame);
                self.classes.push(class);
            }
        }
        Ok(())
    }
}

/// Gives each dimension mean 0 and, unless it is constant, variance 1.
fn normalise(values: &mut [f32], dimension: usize) {
    let count = (values.len() / dimension) as f64;
    let (mut sums, mut squares) = (vec![0.0; dimension], vec![0.0; dimension]);
    for frame in values.chunks_exact(dimension) {
        for (&x, (sum, square)) in zip(frame, zip(&mut sums, &mut squares)) {
            *sum += f64::from(x);
            *square += f64::from(x).powi(2);
        }
    }
    let (mut means, mut deviations) = (Vec::new(), Vec::new());
    for (sum, square) in zip(sums, squares) {
        let mean = sum / count;
        means.push(mean as f32);
        deviations.push((square / count - mean * mean).max(MIN_VARIANCE).sqrt() as f32);
    }
    for frame in values.chunks_exact_mut(dimension) {
        for (x, (mean, deviation)) in zip(frame, zip(&means, &deviations)) {
            *x = (*x - mean) / deviation;
        }
    }
}
