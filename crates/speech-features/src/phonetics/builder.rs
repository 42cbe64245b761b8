//! The second pass over a sample, which measures it with settings that suit its voice and its band.

use super::content::{Formants, LeftOut, Phonetics, Pitch, PitchBin, Point, Sibilants, TimedPhone};
use super::figure::{Figure, Values};
use super::formants::{Analysis, FormantMeter};
use super::quality::QualityMeter;
use super::segments::{self, LEAST_TOKENS, Tempo};
use super::survey::Survey;
use crate::spectrum::frames_between;
use crate::{Error, Phone, SAMPLE_RATE, frame_time};

/// A long-term figure needs this many voiced frames.
const LEAST_FRAMES: usize = 20;
/// A voice whose median pitch is above this many hertz is taken to have a short vocal tract.
const HIGH_VOICE: f64 = 160.0;
/// The least bandwidth, in hertz, that carries F3, F4 and the sibilants.
const FOR_F3: f64 = 2500.0;
const FOR_F4: f64 = 4200.0;
const FOR_SIBILANTS: f64 = 6500.0;
const BASELINE: f64 = 0.0764;

const NOT_CARRIED: &str = "the recording does not carry frequencies so high";
const RAISED: &str = "the telephone band cuts off the lowest frequencies, which would make so low an F1 read too high";
const TOO_LITTLE: &str = "there is too little of it";
const NO_PHONES: &str = "no phone recogniser is installed to find them";

/// One piece of a sample.
#[derive(Debug, Clone, Copy)]
pub struct Heard<'a> {
    /// Its sound.
    pub samples: &'a [f32],
    /// Which of the sample's files it is from, counted from 0.
    pub file: usize,
    /// Where it starts in that file, in seconds.
    pub offset: f64,
    /// Its phones in ARPAbet, in order, if there is a recogniser.
    pub phones: Option<&'a [Phone<'a>]>,
}

/// Takes the pieces that a [`Survey`] has taken, in the same order.
pub struct PhoneticsBuilder {
    found: Phonetics,
    tracks: std::vec::IntoIter<Vec<Option<f32>>>,
    analysis: Analysis,
    formants: [Values; 4],
    prominence: Values,
    tempo: Tempo,
    has_phones: bool,
}

impl PhoneticsBuilder {
    /// Starts from what the `survey` has found.
    pub fn new(survey: Survey) -> Self {
        let survey = survey.finish();
        let f0 = pitch(&survey.tracks);
        let analysis = match &f0 {
            _ if survey.bandwidth < FOR_F4 && survey.has_lows => Analysis::NARROW_BAND,
            _ if survey.bandwidth < FOR_F4 => Analysis::TELEPHONE,
            Some(pitch) if pitch.middle.median > HIGH_VOICE => Analysis::HIGH_VOICE,
            _ => Analysis::LOW_VOICE,
        };
        Self {
            found: Phonetics {
                net_speech_seconds: survey.net_speech_seconds,
                bandwidth: survey.bandwidth,
                above_noise: survey.above_noise,
                f0,
                ..Phonetics::default()
            },
            tracks: survey.tracks.into_iter(),
            analysis,
            formants: Default::default(),
            prominence: Values::default(),
            tempo: Tempo::default(),
            has_phones: false,
        }
    }

    /// Adds the next piece.
    ///
    /// # Errors
    /// If a sample is not a usable number.
    pub fn add(&mut self, piece: Heard) -> Result<(), Error> {
        let (track, samples) = (self.tracks.next().unwrap_or_default(), piece.samples);
        let (meter, quality) = (
            FormantMeter::new(samples, self.analysis),
            QualityMeter::new(),
        );
        self.found.seconds += samples.len() as f64 / SAMPLE_RATE as f64;
        let frames = Vec::from_iter(
            track
                .iter()
                .enumerate()
                .filter_map(|(at, pitch)| Some((at, (*pitch)?))),
        );
        for stretch in frames.chunk_by(|(one, _), (next, _)| one + 1 == *next) {
            let formants = Vec::from_iter(stretch.iter().map(|&(at, _)| meter.at(frame_time(at))));
            for (number, values) in self.formants.iter_mut().enumerate() {
                values.add_cluster(formants.iter().filter_map(|own| own.get(number).copied()));
            }
            let prominence =
                |&(at, pitch): &(usize, f32)| quality.at(samples, frame_time(at), pitch);
            self.prominence
                .add_cluster(stretch.iter().filter_map(prominence));
        }
        let Some(phones) = piece.phones else {
            return Ok(());
        };
        self.has_phones = true;
        self.tempo.add(phones);
        for phone in phones {
            let middle = phone.start.midpoint(phone.end);
            let is_voiced = track[frames_between(middle - 0.005, middle + 0.005, track.len())]
                .iter()
                .any(Option::is_some);
            let hertz = if segments::is_vowel(phone) && is_voiced && self.found.bandwidth >= FOR_F3
            {
                meter.at(middle).get(..3).map(Vec::from)
            } else if segments::is_sibilant(phone)
                && !is_voiced
                && self.found.bandwidth >= FOR_SIBILANTS
            {
                segments::centre(samples, phone)?.map(|centre| vec![centre])
            } else {
                None
            };
            let phone = TimedPhone {
                file: piece.file,
                label: phone.label.into(),
                start: piece.offset + phone.start,
                end: piece.offset + phone.end,
            };
            self.found.points.extend(hertz.map(|hertz| Point {
                phone: phone.clone(),
                time: piece.offset + middle,
                hertz,
            }));
            self.found.phones.push(phone);
        }
        Ok(())
    }

    /// All the figures.
    pub fn finish(self) -> Phonetics {
        let (found, mut left_out) = (self.found, Vec::new());
        let mut explain = |measure: &str, is_found: bool, least_band: f64, needs_phones: bool| {
            let reason = match is_found {
                _ if found.bandwidth < least_band => NOT_CARRIED,
                true => return true,
                false if needs_phones && !self.has_phones => NO_PHONES,
                false => TOO_LITTLE,
            };
            left_out.push(LeftOut {
                measure: measure.into(),
                reason,
            });
            false
        };
        explain("Pitch", found.f0.is_some(), 0.0, false);
        let mut vowels = segments::vowels(&found.points);
        explain("Formants of each vowel", !vowels.is_empty(), FOR_F3, true);
        let mut checked =
            |measure: &str, figure: Option<Figure>, least_band: f64, needs_phones: bool| {
                explain(measure, figure.is_some(), least_band, needs_phones)
                    .then_some(figure)
                    .flatten()
            };
        let [mut f1, f2, f3, f4] =
            [(0, 0.0), (1, 0.0), (2, FOR_F3), (3, FOR_F4)].map(|(at, band): (usize, f64)| {
                checked(
                    &format!("Long-term F{}", at + 1),
                    self.formants[at].figure(LEAST_FRAMES),
                    band,
                    false,
                )
            });
        let [s, sh] = [("S", "s"), ("SH", "ʃ")].map(|(label, ipa)| {
            checked(
                &format!("Centre of /{ipa}/"),
                segments::figure_of(&found.points, label, 0),
                FOR_SIBILANTS,
                true,
            )
        });
        let Tempo {
            rates,
            pauses,
            pause_rates,
        } = self.tempo;
        let [articulation_rate, pauses, pause_rate] = [
            ("Articulation rate", rates),
            ("Pause length", pauses),
            ("Pause rate", pause_rates),
        ]
        .map(|(name, values)| {
            checked(
                name,
                Values::of_tokens(values).figure(LEAST_TOKENS),
                0.0,
                true,
            )
        });
        let prominence = checked(
            "Cepstral peak prominence",
            self.prominence.figure(LEAST_FRAMES),
            0.0,
            false,
        );
        let of_vowels = vowels
            .iter_mut()
            .map(|vowel| (format!("F1 of /{}/", vowel.ipa), &mut vowel.f1));
        for (measure, figure) in of_vowels.chain([("Long-term F1".into(), &mut f1)]) {
            if figure
                .take_if(|own| own.median < self.analysis.lowest_f1)
                .is_some()
            {
                left_out.push(LeftOut {
                    measure,
                    reason: RAISED,
                });
            }
        }
        Phonetics {
            formants: Formants {
                f1,
                f2,
                f3,
                f4,
                ceiling: self.analysis.ceiling as f64,
                count: self.analysis.poles as f64 / 2.0,
                emphasis_from: self.analysis.emphasis_from,
                lowest_f1: self.analysis.lowest_f1,
            },
            vowels,
            sibilants: Sibilants { s, sh },
            articulation_rate,
            pauses,
            pause_rate,
            cepstral_peak_prominence: prominence,
            left_out,
            ..found
        }
    }
}

fn pitch(tracks: &[Vec<Option<f32>>]) -> Option<Pitch> {
    let mut values = Values::default();
    for stretch in tracks.iter().flat_map(|track| track.split(Option::is_none)) {
        values.add_cluster(stretch.iter().flatten().copied().map(f64::from));
    }
    let middle = values.figure(LEAST_FRAMES)?;
    let semitones = Vec::from_iter(
        values
            .all()
            .map(|hertz| (12.0 * (hertz / 100.0).log2()).round() as i32),
    );
    let bin = |semitone: i32| PitchBin {
        hertz: 100.0 * (f64::from(semitone) / 12.0).exp2(),
        share: semitones.iter().filter(|&&own| own == semitone).count() as f64
            / middle.tokens as f64,
    };
    Some(Pitch {
        middle,
        baseline: values.percentile(BASELINE),
        low: values.percentile(0.05),
        high: values.percentile(0.95),
        distribution: (*semitones.iter().min()?..=*semitones.iter().max()?)
            .map(bin)
            .collect(),
    })
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{PI, TAU};

    use super::*;

    /// A second of a vowel on a pitch that wavers about 110 Hz, with only the harmonics within a `band`.
    /// It has `count` resonances. With five, little is left above 5 kHz.
    fn vowel(formants: [f64; 3], count: usize, band: [f64; 2]) -> Vec<f32> {
        let resonances = formants
            .into_iter()
            // A vocal tract has a resonance in every kilohertz.
            .chain([3500.0, 4500.0, 5500.0, 6500.0, 7500.0])
            .zip([60.0, 90.0, 120.0, 150.0, 200.0, 400.0, 500.0, 600.0])
            .take(count);
        let gain = |hertz: f64| {
            let angle = TAU * hertz / 16_000.0;
            let of_pole = |radius: f64, at: f64| {
                (1.0 - 2.0 * radius * (angle - at).cos() + radius * radius).sqrt()
            };
            let resonance = |(centre, width): (f64, f64)| {
                let (radius, at) = ((-PI * width / 16_000.0).exp(), TAU * centre / 16_000.0);
                of_pole(radius, at) * of_pole(radius, -at)
            };
            f64::from(hertz > band[0] && hertz < band[1])
                / resonances.clone().map(resonance).product::<f64>()
                / of_pole(0.97, 0.0)
        };
        let (mut phase, mut samples) = (0.0, Vec::new());
        for at in 0..16_000 {
            let pitch = 110.0 * (1.0 + 0.06 * (TAU * 2.0 * f64::from(at) / 16_000.0).sin());
            phase += TAU * pitch / 16_000.0;
            samples.push(
                (1..68)
                    .map(f64::from)
                    .map(|harmonic| gain(harmonic * pitch) * (harmonic * phase).cos())
                    .sum::<f64>(),
            );
        }
        let peak = samples.iter().fold(0.0, |peak, own| own.abs().max(peak));
        samples
            .iter()
            .map(|own| (own / peak / 2.0) as f32)
            .collect()
    }

    fn measure(samples: &[f32]) -> Phonetics {
        let mut survey = Survey::default();
        survey.add(samples).unwrap();
        let mut builder = PhoneticsBuilder::new(survey);
        let piece = Heard {
            samples,
            file: 0,
            offset: 0.0,
            phones: None,
        };
        builder.add(piece).unwrap();
        builder.finish()
    }

    const WHOLE: [f64; 2] = [0.0, 8000.0];
    const TELEPHONE: [f64; 2] = [300.0, 3400.0];
    const CLOSE: [[f64; 3]; 3] = [
        [270.0, 2290.0, 3010.0],
        [300.0, 870.0, 2240.0],
        [390.0, 1990.0, 2550.0],
    ];
    const OTHERS: [[f64; 3]; 5] = [
        [530.0, 1840.0, 2480.0],
        [660.0, 1720.0, 2410.0],
        [730.0, 1090.0, 2440.0],
        [570.0, 840.0, 2410.0],
        [500.0, 1500.0, 2500.0],
    ];

    fn reason(found: &Phonetics, measure: &str) -> Option<&'static str> {
        found
            .left_out
            .iter()
            .find(|own| own.measure == measure)
            .map(|own| own.reason)
    }

    #[test]
    fn synthetic_vowels_have_their_formants_clean_and_through_the_telephone_band() {
        for formants in CLOSE.into_iter().chain(OTHERS) {
            for (count, band) in [(5, WHOLE), (8, WHOLE), (5, TELEPHONE), (8, TELEPHONE)] {
                let found = measure(&vowel(formants, count, band));
                let error = |figure: Option<Figure>, expected: f64| {
                    (figure.unwrap().median / expected - 1.0).abs()
                };
                let Formants { f1, f2, f3, .. } = found.formants;
                let case = format!(
                    "{formants:?} with {count} in {band:?}: {:?}",
                    found.formants
                );
                assert!(
                    error(f2, formants[1]).max(error(f3, formants[2])) < 0.03,
                    "{case}"
                );
                assert!(
                    error(found.f0.as_ref().map(|own| own.middle), 110.0) < 0.03,
                    "{case}"
                );
                match (CLOSE.contains(&formants), band == TELEPHONE) {
                    (false, _) => assert!(error(f1, formants[0]) < 0.03, "{case}"),
                    // Linear prediction draws so low an F1 towards the nearest harmonic, in Praat too.
                    (true, false) => assert!(error(f1, formants[0]) < 0.05, "{case}"),
                    (true, true) => {
                        assert_eq!((f1, reason(&found, "Long-term F1")), (None, Some(RAISED)))
                    }
                }
                if band == TELEPHONE {
                    assert_eq!(reason(&found, "Long-term F4"), Some(NOT_CARRIED));
                } else if count == 8 {
                    assert!(found.formants.f4.is_some(), "{case}");
                }
            }
        }
    }

    #[test]
    fn noise_lowers_the_cepstral_peak_and_silence_has_no_figure() {
        let clear = vowel([500.0, 1500.0, 2500.0], 8, [0.0, 8000.0]);
        let hiss = |(at, own): (usize, &f32)| own + 0.05 * (at as f32).powi(2).sin();
        let prominence =
            |samples: &[f32]| measure(samples).cepstral_peak_prominence.unwrap().median;
        assert!(
            prominence(&clear)
                > prominence(&Vec::from_iter(clear.iter().enumerate().map(hiss))) + 3.0
        );
        for length in [0, 100, 16_000] {
            let silent = measure(&vec![0.0; length]);
            assert!(silent.rows().is_empty() && silent.left_out.len() == 12);
        }
    }
}
