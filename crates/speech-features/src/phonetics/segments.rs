//! The measures that need a recogniser's phones: vowels, sibilants and tempo.

use std::collections::BTreeMap;

use super::content::{Point, Vowel};
use super::figure::{Figure, Values};
use crate::phone_set::Sound;
use crate::spectrum::{BIN_HZ, emphasis, for_each_spectrum};
use crate::{Error, Phone, PhoneClass, PhoneSet, SAMPLE_RATE};

/// The vowels that are measured, round the chart. The wide diphthongs have no one value.
const VOWELS: [(&str, &str); 12] = [
    ("IY", "i"),
    ("IH", "ɪ"),
    ("EY", "eɪ"),
    ("EH", "ɛ"),
    ("AE", "æ"),
    ("AA", "ɑ"),
    ("AO", "ɔ"),
    ("OW", "oʊ"),
    ("UH", "ʊ"),
    ("UW", "u"),
    ("AH", "ʌ"),
    ("ER", "ɝ"),
];
/// A token is measured if it lasts this many seconds. Times are on a grid of 10 ms.
const SHORTEST_TOKEN: f64 = 0.055;
/// A figure needs this many tokens.
pub(super) const LEAST_TOKENS: usize = 3;
/// Voicing and hum are left out of a sibilant's centre, below this many hertz.
const SIBILANT_FROM: f32 = 1000.0;
/// A shorter silence is taken for a stop's closure, and a longer one for the end of a turn. Both are in seconds.
const PAUSE: [f64; 2] = [0.245, 2.0];
/// A stretch has a rate if it has this many syllables.
const LEAST_SYLLABLES: usize = 4;

pub(super) fn is_vowel(phone: &Phone) -> bool {
    phone.end - phone.start >= SHORTEST_TOKEN
        && VOWELS.iter().any(|(label, _)| *label == phone.label)
}

pub(super) fn is_sibilant(phone: &Phone) -> bool {
    phone.end - phone.start >= SHORTEST_TOKEN && ["S", "SH"].contains(&phone.label)
}

/// The centre of gravity of the middle half of a sibilant, or of one frame if that is longer.
pub(super) fn centre(samples: &[f32], phone: &Phone) -> Result<Option<f64>, Error> {
    let (middle, reach) = (
        phone.start.midpoint(phone.end),
        ((phone.end - phone.start) / 4.0).max(0.013),
    );
    let [start, end] = [middle - reach, middle + reach]
        .map(|time| ((time * SAMPLE_RATE as f64) as usize).min(samples.len()));
    let (mut moment, mut total) = (0.0, 0.0);
    for_each_spectrum(&samples[start..end], |power| {
        for (bin, power) in power
            .iter()
            .enumerate()
            .skip((SIBILANT_FROM / BIN_HZ) as usize)
        {
            let power = f64::from(power / emphasis(bin));
            moment += power * f64::from(bin as f32 * BIN_HZ);
            total += power;
        }
    })?;
    Ok((total > 0.0).then(|| moment / total))
}

/// The figure of one of the values at the `points` that have this `label`.
pub(super) fn figure_of(points: &[Point], label: &str, value: usize) -> Option<Figure> {
    let own = points.iter().filter(|point| point.phone.label == label);
    Values::of_tokens(own.map(|point| point.hertz[value])).figure(LEAST_TOKENS)
}

pub(super) fn vowels(points: &[Point]) -> Vec<Vowel> {
    let vowel = |(label, ipa): (&str, &'static str)| {
        Some(Vowel {
            label: label.into(),
            ipa,
            f1: figure_of(points, label, 0),
            f2: figure_of(points, label, 1)?,
            f3: figure_of(points, label, 2)?,
        })
    };
    VOWELS.into_iter().filter_map(vowel).collect()
}

/// The stretches between pauses, and those pauses.
#[derive(Default)]
pub(super) struct Tempo {
    /// Syllables a second.
    pub rates: Vec<f64>,
    /// In seconds.
    pub pauses: Vec<f64>,
    /// For each of those, the pauses that a minute would have if all were as far apart as it is from the one before.
    pub pause_rates: Vec<f64>,
}

impl Tempo {
    /// Adds the phones of one piece. Each vowel is a syllable.
    pub fn add(&mut self, phones: &[Phone]) {
        let labels = Vec::from_iter(phones.iter().map(|phone| phone.label));
        let sounds = BTreeMap::from_iter(labels.iter().zip(PhoneSet::default().sounds(&labels)));
        let spoken = Vec::from_iter(
            phones
                .iter()
                .filter(|phone| sounds[&phone.label] != Sound::Pause),
        );
        let stretches =
            Vec::from_iter(spoken.chunk_by(|one, next| next.start - one.end < PAUSE[0]));
        for (at, stretch) in stretches.iter().enumerate() {
            let (start, end) = (stretch[0].start, stretch[stretch.len() - 1].end);
            let is_nucleus = |phone: &&&Phone| {
                sounds[&phone.label]
                    .class()
                    .is_some_and(PhoneClass::is_vowel)
            };
            let syllables = stretch.iter().filter(is_nucleus).count();
            if syllables >= LEAST_SYLLABLES {
                self.rates.push(syllables as f64 / (end - start));
            }
            if let Some(next) = stretches
                .get(at + 1)
                .filter(|next| next[0].start - end <= PAUSE[1])
            {
                self.pauses.push(next[0].start - end);
                self.pause_rates.push(60.0 / (next[0].start - start));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tempo_is_as_worked_by_hand() {
        let mut phones = Vec::new();
        // Five syllables in a second, a closure, one more, a pause, two syllables, and the end of a turn.
        for start in [0.0, 0.2, 0.4, 0.6, 0.8, 1.1, 2.0, 2.2, 9.0] {
            phones.push(Phone {
                label: "T",
                start,
                end: start + 0.1,
            });
            phones.push(Phone {
                label: "AA",
                start: start + 0.1,
                end: start + 0.2,
            });
        }
        phones.insert(
            12,
            Phone {
                label: "SIL",
                start: 1.3,
                end: 2.0,
            },
        );
        let mut tempo = Tempo::default();
        tempo.add(&phones);
        let found = [tempo.rates, tempo.pauses, tempo.pause_rates].concat();
        assert_eq!(format!("{found:.3?}"), "[4.615, 0.700, 30.000]");
    }

    #[test]
    fn the_centre_of_two_tones_is_weighed_by_their_power() {
        let tone =
            |hertz: f32, at: u16| (std::f32::consts::TAU * hertz * f32::from(at) / 16_000.0).sin();
        let mixed = |at| tone(200.0, at) + 0.2 * tone(4000.0, at) + 0.1 * tone(6500.0, at);
        let phone = Phone {
            label: "S",
            start: 0.0,
            end: 0.2,
        };
        let found = centre(&Vec::from_iter((0..3200).map(mixed)), &phone)
            .unwrap()
            .unwrap();
        assert!((found - 4500.0).abs() < 20.0, "{found}");
    }
}
