//! The measures of one sample.

use serde::Serialize;

use super::figure::{Figure, Percentile};

/// What is measured of one sample. A figure that is absent has its reason in `left_out`.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Phonetics {
    /// How long it is.
    pub seconds: f64,
    /// How much of that is speech.
    pub net_speech_seconds: f64,
    /// The top of the band that it carries, in hertz, up to 8,000.
    pub bandwidth: f64,
    /// How far its speech is above its noise at 750 to 1,275 Hz, in decibels.
    pub above_noise: Option<f64>,
    /// Its fundamental frequency.
    pub f0: Option<Pitch>,
    /// Its long-term formants, over all voiced frames.
    pub formants: Formants,
    /// The vowels that have enough tokens.
    pub vowels: Vec<Vowel>,
    /// The spectral centres of gravity of its sibilants.
    pub sibilants: Sibilants,
    /// Syllables a second, over the stretches between pauses.
    pub articulation_rate: Option<Figure>,
    /// The lengths of its pauses, in seconds.
    pub pauses: Option<Figure>,
    /// Pauses a minute, over the stretches that end in one.
    pub pause_rate: Option<Figure>,
    /// Its cepstral peak prominence in decibels, over all voiced frames. A breathy or rough voice has less.
    pub cepstral_peak_prominence: Option<Figure>,
    /// What was not measured, and why.
    pub left_out: Vec<LeftOut>,
    /// Every phone and pause that the recogniser heard.
    #[serde(skip)]
    pub phones: Vec<TimedPhone>,
    /// Where the vowels and sibilants were measured.
    #[serde(skip)]
    pub points: Vec<Point>,
}

/// Fundamental frequency in hertz, over all voiced frames.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pitch {
    /// Its median.
    #[serde(flatten)]
    pub middle: Figure,
    /// The value that 7.64% of the frames are under, which liveliness changes less (Lindh and Eriksson 2007).
    pub baseline: Percentile,
    /// The 5th percentile.
    pub low: Percentile,
    /// The 95th.
    pub high: Percentile,
    /// A bin for each semitone, from the lowest that has a frame to the highest.
    pub distribution: Vec<PitchBin>,
}

/// One semitone of a distribution of pitch.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct PitchBin {
    /// Its centre.
    pub hertz: f64,
    /// Its share of the voiced frames.
    pub share: f64,
}

/// Formant frequencies in hertz.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[expect(missing_docs, reason = "F1 to F4 are named by their numbers")]
pub struct Formants {
    pub f1: Option<Figure>,
    pub f2: Option<Figure>,
    pub f3: Option<Figure>,
    pub f4: Option<Figure>,
    /// The settings of Praat's “To Formant (burg)” that repeat them: its ceiling, in hertz.
    pub ceiling: f64,
    /// Its number of formants.
    pub count: f64,
    /// Its “pre-emphasis from”, in hertz.
    pub emphasis_from: f64,
    /// An F1 under this many hertz is left out. It is 0 unless the sample lacks its lowest frequencies.
    pub lowest_f1: f64,
}

/// One vowel's formants in hertz, at the middle of its tokens.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[expect(missing_docs, reason = "F1 to F3 are named by their numbers")]
pub struct Vowel {
    /// Its label in ARPAbet.
    pub label: String,
    /// Its usual sound.
    pub ipa: &'static str,
    pub f1: Option<Figure>,
    pub f2: Figure,
    pub f3: Figure,
}

/// Centres of gravity in hertz, of the power above 1,000 Hz in the middle half of each token.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Sibilants {
    /// Of /s/.
    pub s: Option<Figure>,
    /// Of /ʃ/.
    pub sh: Option<Figure>,
}

/// Something that was not measured.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct LeftOut {
    /// What.
    pub measure: String,
    /// Why, as a clause.
    pub reason: &'static str,
}

/// A phone or a pause, in seconds from the start of its file.
#[derive(Debug, Clone, PartialEq)]
pub struct TimedPhone {
    /// Which of the sample's files it is in, from 0.
    pub file: usize,
    /// The recogniser's label.
    pub label: String,
    /// Its start.
    pub start: f64,
    /// Its end.
    pub end: f64,
}

/// One measured token.
#[derive(Debug, Clone, PartialEq)]
pub struct Point {
    /// The token.
    pub phone: TimedPhone,
    /// When it was measured.
    pub time: f64,
    /// F1 to F3 of a vowel, or the one centre of a sibilant, in hertz.
    pub hertz: Vec<f64>,
}

/// One figure, as a row of a table.
#[derive(Debug, Clone, PartialEq)]
pub struct Measured {
    /// What it is. No two figures of a sample have the same name.
    pub name: String,
    /// What its value is in.
    pub unit: &'static str,
    /// The value.
    pub value: f64,
    /// Its 95% interval.
    pub interval: Option<[f64; 2]>,
    /// How many values it rests on.
    pub tokens: usize,
    /// What those are, in the plural.
    pub of: &'static str,
    /// Whether it is one vowel's.
    pub is_of_vowel: bool,
}

impl Phonetics {
    /// The name of the median pitch among its [rows](Self::rows).
    pub const MEDIAN_PITCH: &str = "Pitch, median";

    /// Every figure of the speaker, those of single vowels last.
    pub fn rows(&self) -> Vec<Measured> {
        let mut rows = Vec::new();
        let mut add = |name: &str, unit, figure: Option<Figure>, of, is_of_vowel| {
            rows.extend(figure.map(|figure| Measured {
                name: name.into(),
                unit,
                value: figure.median,
                interval: figure.interval,
                tokens: figure.tokens,
                of,
                is_of_vowel,
            }));
        };
        if let Some(pitch) = &self.f0 {
            add(
                Self::MEDIAN_PITCH,
                "Hz",
                Some(pitch.middle),
                "frames",
                false,
            );
            for (name, own) in [
                ("baseline", pitch.baseline),
                ("5th percentile", pitch.low),
                ("95th percentile", pitch.high),
            ] {
                let figure = Figure {
                    median: own.value,
                    interval: own.interval,
                    ..pitch.middle
                };
                add(
                    &format!("Pitch, {name}"),
                    "Hz",
                    Some(figure),
                    "frames",
                    false,
                );
            }
        }
        let Formants { f1, f2, f3, f4, .. } = self.formants;
        for (number, figure) in (1..).zip([f1, f2, f3, f4]) {
            add(
                &format!("Long-term F{number}"),
                "Hz",
                figure,
                "frames",
                false,
            );
        }
        add("Centre of /s/", "Hz", self.sibilants.s, "tokens", false);
        add("Centre of /ʃ/", "Hz", self.sibilants.sh, "tokens", false);
        add(
            "Articulation rate",
            "syllables a second",
            self.articulation_rate,
            "stretches",
            false,
        );
        add("Pause length", "s", self.pauses, "pauses", false);
        add(
            "Pause rate",
            "a minute",
            self.pause_rate,
            "stretches",
            false,
        );
        add(
            "Cepstral peak prominence",
            "dB",
            self.cepstral_peak_prominence,
            "frames",
            false,
        );
        for Vowel {
            ipa, f1, f2, f3, ..
        } in &self.vowels
        {
            for (number, figure) in (1..).zip([*f1, Some(*f2), Some(*f3)]) {
                add(
                    &format!("F{number} of /{ipa}/"),
                    "Hz",
                    figure,
                    "tokens",
                    true,
                );
            }
        }
        rows
    }
}
