//! The syllables of one side.

use serde::{Deserialize, Serialize};

use crate::activity::{band_levels, quantile, speech_from_levels};
use crate::phones::PhoneReader;
use crate::spectrum::frames_between;
use crate::syllabify::syllabify;
use crate::{Error, FRAME_SECONDS, Phone, PhoneSet, Syllable, track_pitch};

/// The measured syllables of one side.
///
/// Its serialised form is stable, field order included.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SideSyllables {
    /// Each piece's syllables in time order.
    pub pieces: Vec<Vec<Syllable>>,
    /// The median of the syllables' mean pitches, in semitones above 100 Hz, if any has one.
    pub median_pitch: Option<f32>,
    /// The number of frames detected as speech.
    pub speech_frames: usize,
    /// Labels that had no class and were taken for consonants, for the caller to warn about.
    pub unknown_phones: Vec<String>,
}

impl SideSyllables {
    /// Seconds of speech detected; 0 for a silent side.
    pub fn speech_seconds(&self) -> f64 {
        self.speech_frames as f64 * FRAME_SECONDS
    }

    /// Every syllable.
    pub fn syllables(&self) -> impl Iterator<Item = &Syllable> {
        self.pieces.iter().flatten()
    }
}

/// Collects the pieces of one side into [`SideSyllables`].
#[derive(Debug, Clone)]
pub struct SyllablesBuilder {
    reader: PhoneReader,
    pieces: Vec<Vec<Syllable>>,
    speech_frames: usize,
}

impl SyllablesBuilder {
    /// Starts a side whose vowels `set` names.
    pub fn new(set: &PhoneSet) -> Self {
        Self {
            reader: PhoneReader::new(set),
            pieces: Vec::new(),
            speech_frames: 0,
        }
    }

    /// Adds the syllables of a piece. A phone in which no speech is detected counts as a pause.
    ///
    /// # Errors
    /// If the piece is too long, a sample is not a usable number, or a phone's times do not fit the piece.
    pub fn add(&mut self, samples: &[f32], phones: &[Phone<'_>]) -> Result<(), Error> {
        let levels = band_levels(samples)?;
        let mut segments = self.reader.read(phones, samples.len())?;
        let speech = speech_from_levels(&levels);
        segments.retain(|s| speech[frames_between(s.start, s.end, speech.len())].contains(&true));
        let pitch = track_pitch(samples)?;
        let measure = |bounds| Syllable::measure(bounds, &pitch, &levels);
        self.pieces
            .push(syllabify(&segments).iter().map(measure).collect());
        self.speech_frames += speech.iter().filter(|&&is_speech| is_speech).count();
        Ok(())
    }

    /// Makes energies relative to the side's own level.
    ///
    /// # Errors
    /// If no phone was a known vowel and some were unknown.
    pub fn finish(mut self) -> Result<SideSyllables, Error> {
        let median = |measure: fn(&Syllable) -> Option<f32>| {
            let mut values: Vec<f32> = self.pieces.iter().flatten().filter_map(measure).collect();
            quantile(&mut values, 0.5)
        };
        let median_pitch = median(|syllable| Some(syllable.pitch?.mean));
        if let Some(level) = median(|syllable| Some(syllable.energy?.max)) {
            for syllable in self.pieces.iter_mut().flatten() {
                if let Some(energy) = &mut syllable.energy {
                    energy.lower(level);
                }
            }
        }
        Ok(SideSyllables {
            pieces: self.pieces,
            median_pitch,
            speech_frames: self.speech_frames,
            unknown_phones: self.reader.require_vowels()?,
        })
    }
}
