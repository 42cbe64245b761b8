//! The syllable measures that the prosodic system models.

use serde::{Deserialize, Serialize};
use speech_features::{SideSyllables, Syllable};

/// One number that a syllable may have.
///
/// Durations, pitch ranges, steps and slopes are compressed, so that a few Gaussians cover their long tails.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// Mean pitch.
    PitchMean,
    /// Highest pitch.
    PitchMax,
    /// Lowest pitch.
    PitchMin,
    /// Mean pitch less the side's median.
    PitchRelative,
    /// Highest pitch less lowest.
    PitchRange,
    /// Slope of the pitch.
    PitchSlope,
    /// Typical change of pitch between frames.
    PitchStep,
    /// Where in the syllable pitch peaks.
    PitchPeak,
    /// The share of voiced frames.
    Voicing,
    /// Mean energy.
    EnergyMean,
    /// Highest energy.
    EnergyMax,
    /// Highest energy less lowest.
    EnergyRange,
    /// Slope of the energy.
    EnergySlope,
    /// Typical change of energy between frames.
    EnergyStep,
    /// Where in the syllable energy peaks.
    EnergyPeak,
    /// Duration of the syllable.
    Duration,
    /// Duration of the consonants before the vowel.
    Onset,
    /// Duration of the vowel.
    Nucleus,
    /// Duration of the consonants after the vowel.
    Coda,
    /// Duration of the pause that follows.
    Pause,
}

impl Measure {
    /// Every measure.
    pub const ALL: [Self; 20] = [
        Self::PitchMean,
        Self::PitchMax,
        Self::PitchMin,
        Self::PitchRelative,
        Self::PitchRange,
        Self::PitchSlope,
        Self::PitchStep,
        Self::PitchPeak,
        Self::Voicing,
        Self::EnergyMean,
        Self::EnergyMax,
        Self::EnergyRange,
        Self::EnergySlope,
        Self::EnergyStep,
        Self::EnergyPeak,
        Self::Duration,
        Self::Onset,
        Self::Nucleus,
        Self::Coda,
        Self::Pause,
    ];

    /// The measure over every run of `length` syllables within a piece, one run after another, with NaN
    /// where a syllable lacks it.
    pub(crate) fn runs(self, side: &SideSyllables, length: usize) -> Vec<f32> {
        let runs = side.pieces.iter().flat_map(|piece| piece.windows(length));
        runs.flatten()
            .map(|syllable| self.of(syllable, side).unwrap_or(f32::NAN))
            .collect()
    }

    fn of(self, syllable: &Syllable, side: &SideSyllables) -> Option<f32> {
        let (pitch, energy) = (syllable.pitch, syllable.energy);
        let log_duration = |seconds: f32| (seconds > 0.0).then(|| seconds.ln());
        // Linear near zero and logarithmic beyond `knee`, which is in the measure's own unit.
        let compress = |value: f32, knee: f32| (value / knee).asinh();
        Some(match self {
            Self::PitchMean => pitch?.mean,
            Self::PitchMax => pitch?.max,
            Self::PitchMin => pitch?.min,
            Self::PitchRelative => compress(pitch?.mean - side.median_pitch?, 2.0),
            Self::PitchRange => compress(pitch?.max - pitch?.min, 1.0),
            Self::PitchSlope => compress(pitch?.slope, 10.0),
            Self::PitchStep => compress(pitch?.step, 0.05),
            Self::PitchPeak => pitch?.peak_position,
            Self::Voicing => syllable.voicing,
            Self::EnergyMean => energy?.mean,
            Self::EnergyMax => energy?.max,
            Self::EnergyRange => energy?.max - energy?.min,
            Self::EnergySlope => compress(energy?.slope, 50.0),
            Self::EnergyStep => compress(energy?.step, 0.5),
            Self::EnergyPeak => energy?.peak_position,
            Self::Duration => log_duration(syllable.onset + syllable.nucleus + syllable.coda)?,
            Self::Onset => log_duration(syllable.onset)?,
            Self::Nucleus => log_duration(syllable.nucleus)?,
            Self::Coda => log_duration(syllable.coda)?,
            Self::Pause => log_duration(syllable.pause?)?,
        })
    }
}
