//! Conditional pronunciation, after Klusacek, Navrátil, Reynolds and Campbell (2003).
//!
//! With c the phone that the word calls for and o the phone that a free recogniser hears in the same
//! 10 ms frame, the score is the mean over test frames of
//! ln(((1 − α) · P(o | c, speaker) + α · P(o | c)) / P(o | c)).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::cells::{Cell, Cells};
use crate::error::{Error, positive};
use crate::phone_pairs::PhonePairs;
use crate::smoothing::Smoothing;

/// P(heard phone | intended phone) in the pooled background.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct PronunciationBackground {
    /// Intended phone, then heard phone, to the pair's position in `probabilities`.
    positions: BTreeMap<String, BTreeMap<String, u32>>,
    probabilities: Vec<f64>,
}

impl PronunciationBackground {
    /// Estimates the conditional distributions from pooled frame counts.
    pub fn fit(pairs: &PhonePairs) -> Result<Self, Error> {
        let mut positions: BTreeMap<String, BTreeMap<String, u32>> = BTreeMap::new();
        let mut probabilities = Vec::new();
        for (intended, heard) in &pairs.frames {
            let total: f64 = heard.values().sum();
            let row = positions.entry(intended.clone()).or_default();
            for (phone, frames) in heard {
                row.insert(phone.clone(), probabilities.len() as u32);
                probabilities.push(frames / total);
            }
        }
        if probabilities.is_empty() {
            return Err(Error::EmptyBackground);
        }
        Ok(Self {
            positions,
            probabilities,
        })
    }

    /// Prepares a side for adapting or scoring. Pairs that the background never saw are not scored.
    pub fn count(&self, side: &PhonePairs) -> PairCounts {
        let mut used = Vec::new();
        let mut intended_frames = vec![0.0; self.positions.len()];
        for ((intended, row), total) in self.positions.iter().zip(&mut intended_frames) {
            let Some(heard) = side.frames.get(intended) else {
                continue;
            };
            for (phone, &frames) in heard {
                *total += frames;
                if let Some(&position) = row.get(phone) {
                    used.push(Cell::new(position as usize, frames));
                }
            }
        }
        PairCounts {
            pairs: Cells::new(self.probabilities.len(), used),
            intended_frames,
        }
    }

    /// Smooths a speaker towards the background. A phone that the speaker never intended tells
    /// nothing either way.
    pub fn adapt(
        &self,
        speaker: &PairCounts,
        alpha: Smoothing,
    ) -> Result<PronunciationSpeaker, Error> {
        let Smoothing(alpha) = alpha;
        let mut frames = vec![0.0; self.probabilities.len()];
        speaker.pairs.add_to(&mut frames)?;
        let mut log_ratios = vec![0.0; frames.len()];
        for (row, &total) in self.positions.values().zip(&speaker.intended_frames) {
            if total == 0.0 {
                continue;
            }
            for &position in row.values() {
                let position = position as usize;
                let ratio = frames[position] / total / self.probabilities[position];
                log_ratios[position] = ((1.0 - alpha) * ratio + alpha).ln();
            }
        }
        Ok(PronunciationSpeaker { log_ratios })
    }
}

/// One side's frames in each pair of phones that one background knows.
#[derive(Debug, Clone)]
pub struct PairCounts {
    pairs: Cells,
    /// For each intended phone of the background, all its frames, whatever was heard in them.
    intended_frames: Vec<f64>,
}

impl PairCounts {
    /// The sum of one or more sides.
    pub fn pool<'a>(sides: impl IntoIterator<Item = &'a Self>) -> Result<Self, Error> {
        let mut pairs = Vec::new();
        let mut intended_frames = Vec::new();
        for side in sides {
            pairs.push(&side.pairs);
            intended_frames.resize(side.intended_frames.len(), 0.0);
            for (total, frames) in intended_frames.iter_mut().zip(&side.intended_frames) {
                *total += frames;
            }
        }
        Ok(Self {
            pairs: Cells::pool(&pairs)?,
            intended_frames,
        })
    }
}

/// A speaker's log ratio to the background for every pair of phones.
#[derive(Debug, Clone)]
pub struct PronunciationSpeaker {
    log_ratios: Vec<f64>,
}

impl PronunciationSpeaker {
    /// The mean log ratio per frame of a test counted by the same background; 0 for an empty test.
    pub fn score(&self, test: &PairCounts) -> Result<f64, Error> {
        test.pairs.mean_of(&self.log_ratios)
    }
}

#[derive(Deserialize)]
struct Unchecked {
    positions: BTreeMap<String, BTreeMap<String, u32>>,
    probabilities: Vec<f64>,
}

impl TryFrom<Unchecked> for PronunciationBackground {
    type Error = Error;

    fn try_from(stored: Unchecked) -> Result<Self, Error> {
        for &position in stored.positions.values().flat_map(BTreeMap::values) {
            let Some(&probability) = stored.probabilities.get(position as usize) else {
                return Err(Error::Damaged("a pair of phones has no probability"));
            };
            positive("a background probability", probability)?;
        }
        Ok(Self {
            positions: stored.positions,
            probabilities: stored.probabilities,
        })
    }
}
