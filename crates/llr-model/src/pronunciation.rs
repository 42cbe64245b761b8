//! Conditional pronunciation, after Klusacek, Navrátil, Reynolds and Campbell (2003).
//!
//! With c the phone that the word calls for and o the phone that a free recogniser hears in the same
//! 10 ms frame, the score is the mean over test frames of
//! ln(((1 − α) · P(o | c, speaker) + α · P(o | c)) / P(o | c)).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Error, Smoothing};

const FRAMES_PER_SECOND: f64 = 100.0;

/// P(heard phone | intended phone) in the pooled background.
#[derive(Debug, Clone, Serialize, Deserialize)]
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

    /// Smooths a speaker towards the background. A phone that the speaker never intended tells
    /// nothing either way.
    pub fn adapt(&self, speaker: &PhonePairs, alpha: Smoothing) -> PronunciationSpeaker {
        let Smoothing(alpha) = alpha;
        let mut log_ratios = vec![0.0; self.probabilities.len()];
        for (intended, heard) in &speaker.frames {
            let total: f64 = heard.values().sum();
            for (phone, &position) in self.positions.get(intended).into_iter().flatten() {
                let p = heard.get(phone).map_or(0.0, |frames| frames / total);
                let ratio = p / self.probabilities[position as usize];
                log_ratios[position as usize] = ((1.0 - alpha) * ratio + alpha).ln();
            }
        }
        PronunciationSpeaker { log_ratios }
    }

    /// Prepares a test for [`PronunciationSpeaker::score`]: each pair's share of the frames.
    /// Pairs that the background never saw are left out.
    pub fn shares(&self, test: &PhonePairs) -> Vec<(u32, f64)> {
        let mut shares = Vec::new();
        for (intended, heard) in &test.frames {
            let Some(row) = self.positions.get(intended) else {
                continue;
            };
            shares.extend(
                heard
                    .iter()
                    .filter_map(|(phone, &frames)| Some((*row.get(phone)?, frames))),
            );
        }
        let total: f64 = shares.iter().map(|share| share.1).sum();
        shares.iter_mut().for_each(|share| share.1 /= total);
        shares
    }
}

/// A speaker's log ratio to the background for every pair of phones.
#[derive(Debug, Clone)]
pub struct PronunciationSpeaker {
    log_ratios: Vec<f64>,
}

impl PronunciationSpeaker {
    /// The mean log ratio per frame of a test prepared by the same background.
    pub fn score(&self, shares: &[(u32, f64)]) -> f64 {
        shares
            .iter()
            .map(|&(position, share)| share * self.log_ratios[position as usize])
            .sum()
    }
}

/// A phone with its times in seconds.
#[derive(Debug, Clone, Copy)]
pub struct Phone<'a> {
    /// The label.
    pub label: &'a str,
    /// When it starts.
    pub start: f64,
    /// When it ends.
    pub end: f64,
}

impl Phone<'_> {
    fn frames(&self) -> (f64, f64) {
        (
            (self.start * FRAMES_PER_SECOND).round(),
            (self.end * FRAMES_PER_SECOND).round(),
        )
    }
}

/// How many 10 ms frames each intended phone shares with each heard phone.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PhonePairs {
    frames: BTreeMap<String, BTreeMap<String, f64>>,
}

impl PhonePairs {
    /// Counts one utterance. Both streams are in time order; leave silence out of `intended`.
    pub fn add_utterance(&mut self, intended: &[Phone], heard: &[Phone]) {
        let mut first = 0;
        for phone in intended {
            let (start, end) = phone.frames();
            while heard
                .get(first)
                .is_some_and(|other| other.frames().1 <= start)
            {
                first += 1;
            }
            for other in heard[first..]
                .iter()
                .take_while(|other| other.frames().0 < end)
            {
                let shared = other.frames().1.min(end) - other.frames().0.max(start);
                if shared > 0.0 {
                    self.count(phone.label, other.label, shared);
                }
            }
        }
    }

    /// Pools another side's counts with these.
    pub fn add(&mut self, other: &Self) {
        for (intended, heard) in &other.frames {
            for (phone, &frames) in heard {
                self.count(intended, phone, frames);
            }
        }
    }

    fn count(&mut self, intended: &str, heard: &str, frames: f64) {
        if let Some(total) = self
            .frames
            .get_mut(intended)
            .and_then(|row| row.get_mut(heard))
        {
            *total += frames;
        } else {
            self.frames
                .entry(intended.into())
                .or_default()
                .insert(heard.into(), frames);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LABELS: [&str; 3] = ["a", "b", "c"];

    /// Phones of the given labels and lengths in frames, end to end.
    fn phones(runs: &[(usize, usize)]) -> Vec<Phone<'static>> {
        let mut frame = 0;
        let phone = |&(label, length): &(usize, usize)| {
            frame += length;
            Phone {
                label: LABELS[label],
                start: (frame - length) as f64 * 0.01,
                end: frame as f64 * 0.01,
            }
        };
        runs.iter().map(phone).collect()
    }

    fn pairs(intended: &[(usize, usize)], heard: &[(usize, usize)]) -> PhonePairs {
        let mut pairs = PhonePairs::default();
        pairs.add_utterance(&phones(intended), &phones(heard));
        pairs
    }

    #[test]
    fn scores_a_case_worked_by_hand() {
        // The background hears a as a or b equally; the speaker always as b, and never intends c.
        let background = pairs(&[(0, 10), (2, 4)], &[(0, 5), (1, 5), (2, 4)]);
        let background = PronunciationBackground::fit(&background).unwrap();
        let speaker = background.adapt(&pairs(&[(0, 8)], &[(1, 8)]), Smoothing(0.5));
        let test = background.shares(&pairs(&[(0, 4), (2, 4)], &[(0, 1), (1, 3), (2, 4)]));
        let expected = (0.5_f64.ln() + 3.0 * 1.5_f64.ln()) / 8.0;
        assert!((speaker.score(&test) - expected).abs() < 1e-12);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(2), ..Default::default() })]
        #[test]
        fn overlaps_equal_a_walk_over_frames(
            intended in prop::collection::vec((0..3_usize, 0..9_usize), 0..20),
            heard in prop::collection::vec((0..3_usize, 0..9_usize), 0..20),
        ) {
            let frames = |runs: &[(usize, usize)]| -> Vec<&str> {
                runs.iter().flat_map(|&(label, length)| std::iter::repeat_n(LABELS[label], length)).collect()
            };
            let mut expected = PhonePairs::default();
            for (c, o) in frames(&intended).into_iter().zip(frames(&heard)) {
                expected.count(c, o, 1.0);
            }
            prop_assert_eq!(pairs(&intended, &heard), expected);
        }
    }
}
