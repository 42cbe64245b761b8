//! Lining up the phones that words call for with those that a recogniser hears.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::error::Error;

const FRAMES_PER_SECOND: f64 = 100.0;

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
    fn frames(&self) -> Range<f64> {
        (self.start * FRAMES_PER_SECOND).round()..(self.end * FRAMES_PER_SECOND).round()
    }
}

/// How many 10 ms frames each intended phone shares with each heard phone.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PhonePairs {
    /// Intended phone, then heard phone, to a whole number of frames above 0.
    pub(crate) frames: BTreeMap<String, BTreeMap<String, f64>>,
}

impl PhonePairs {
    /// Counts one utterance. Both streams are in time order; leave silence out of `intended`.
    ///
    /// # Errors
    /// A time that is NaN, or an infinite one in `intended`. Nothing is then counted.
    pub fn add_utterance(&mut self, intended: &[Phone], heard: &[Phone]) -> Result<(), Error> {
        let is_unbounded =
            |phone: &&Phone| !((phone.end - phone.start) * FRAMES_PER_SECOND).is_finite();
        let is_undefined = |phone: &&Phone| phone.start.is_nan() || phone.end.is_nan();
        if let Some(phone) = intended
            .iter()
            .find(is_unbounded)
            .or(heard.iter().find(is_undefined))
        {
            return Err(Error::Time(phone.label.into()));
        }
        let mut first = 0;
        for phone in intended {
            let Range { start, end } = phone.frames();
            while first < heard.len() && heard[first].frames().end <= start {
                first += 1;
            }
            for other in &heard[first..] {
                let frames = other.frames();
                if frames.start >= end {
                    break;
                }
                let shared = frames.end.min(end) - frames.start.max(start);
                if shared > 0.0 {
                    self.count(phone.label, other.label, shared);
                }
            }
        }
        Ok(())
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
    use crate::{PronunciationBackground, Smoothing};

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
        pairs
            .add_utterance(&phones(intended), &phones(heard))
            .unwrap();
        pairs
    }

    #[test]
    fn scores_a_case_worked_by_hand() {
        // The background hears a as a or b equally; the speaker always as b, and never intends c.
        let background = pairs(&[(0, 10), (2, 4)], &[(0, 5), (1, 5), (2, 4)]);
        let background = PronunciationBackground::fit(&background).unwrap();
        let speaker = background.count(&pairs(&[(0, 8)], &[(1, 8)]));
        let speaker = background.adapt(&speaker, Smoothing(0.5)).unwrap();
        let test = background.count(&pairs(&[(0, 4), (2, 4)], &[(0, 1), (1, 3), (2, 4)]));
        let expected = (0.5_f64.ln() + 3.0 * 1.5_f64.ln()) / 8.0;
        assert!((speaker.score(&test).unwrap() - expected).abs() < 1e-12);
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
