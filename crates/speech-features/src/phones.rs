//! Timed phones: checking, classifying, and keeping count of unknown labels.

use std::collections::BTreeSet;

use crate::phone_set::Sound;
use crate::{Error, PhoneSet, SAMPLE_RATE};

/// How far a phone may start outside its piece, in seconds. Decoders pad their input a little.
const SLACK: f64 = 0.5;

/// One phone of a 1-best transcript.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Phone<'a> {
    /// Its label.
    pub label: &'a str,
    /// Its start, in seconds from the start of the piece.
    pub start: f64,
    /// Its end, likewise.
    pub end: f64,
}

/// A classified phone that is not a pause.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Segment {
    pub sound: Sound,
    pub start: f64,
    pub end: f64,
}

/// Classifies the phones of one side.
#[derive(Debug, Clone, Default)]
pub(crate) struct PhoneReader {
    set: PhoneSet,
    known: usize,
    vowels: usize,
    unknown: usize,
    unknown_labels: BTreeSet<String>,
}

impl PhoneReader {
    pub fn new(set: &PhoneSet) -> Self {
        Self {
            set: set.clone(),
            ..Self::default()
        }
    }

    /// The phones of a piece of `samples` samples in time order, without pauses and empty phones.
    pub fn read(&mut self, phones: &[Phone<'_>], samples: usize) -> Result<Vec<Segment>, Error> {
        let seconds = samples as f64 / SAMPLE_RATE as f64;
        let fits = |p: &&Phone| (-SLACK..seconds + SLACK).contains(&p.start) && p.end >= p.start;
        if let Some(&Phone { label, start, end }) = phones.iter().find(|phone| !fits(phone)) {
            return Err(Error::PhoneTimes {
                label: label.to_owned(),
                start,
                end,
                seconds,
            });
        }
        let labels: Vec<&str> = phones.iter().map(|phone| phone.label).collect();
        let mut segments = Vec::new();
        for (phone, sound) in phones.iter().zip(self.set.sounds(&labels)) {
            match sound {
                Sound::Pause => continue,
                Sound::Known(class) => {
                    self.known += 1;
                    self.vowels += usize::from(class.is_vowel());
                }
                Sound::Unknown => {
                    self.unknown += 1;
                    self.unknown_labels.insert(phone.label.to_owned());
                }
            }
            segments.push(Segment {
                sound,
                start: phone.start.max(0.0),
                end: phone.end.min(seconds),
            });
        }
        segments.retain(|segment| segment.end > segment.start);
        segments.sort_by(|a, b| a.start.total_cmp(&b.start));
        Ok(segments)
    }

    /// The unknown labels, unless they make up most of the phones.
    pub fn require_classes(self) -> Result<Vec<String>, Error> {
        if self.unknown > self.known {
            return Err(Error::UnknownPhones {
                examples: self.examples(),
            });
        }
        Ok(self.unknown_labels.into_iter().collect())
    }

    /// The unknown labels, unless all the vowels must be among them.
    pub fn require_vowels(self) -> Result<Vec<String>, Error> {
        if self.vowels == 0 && self.unknown > 0 {
            return Err(Error::NoVowels {
                examples: self.examples(),
            });
        }
        Ok(self.unknown_labels.into_iter().collect())
    }

    fn examples(&self) -> String {
        let quoted: Vec<String> = self
            .unknown_labels
            .iter()
            .take(8)
            .map(|l| format!("`{l}`"))
            .collect();
        quoted.join(", ")
    }
}
