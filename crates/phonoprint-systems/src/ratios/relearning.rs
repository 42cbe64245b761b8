//! Learning a store's ratios again from some of its speakers, quickly enough to do so many times.

use super::tried::{Assessed, Census, SampleSize, Tried, sampled};
use crate::stored::{Calibrator, Correction};

/// The trials that a calibration is learned from again, and those of a correction, which has many more
/// weights. Beyond these, the speakers are all that limits what is learned.
const FOR_CALIBRATION: SampleSize = SampleSize {
    targets: 3000,
    impostors: 6000,
};
const FOR_CORRECTION: SampleSize = SampleSize {
    targets: 6000,
    impostors: 12_000,
};

/// A sample of the trials that a store has learned from.
pub(super) struct Lessons<'a> {
    pub own: Vec<Tried<'a>>,
    /// There are none if the store has one condition.
    crossed: Vec<Assessed<'a>>,
    conditions: usize,
    census: &'a Census<'a>,
}

pub(super) struct Learned {
    pub calibrator: Calibrator,
    pub correction: Option<Correction>,
}

impl<'a> Lessons<'a> {
    pub fn new(
        own: &[Tried<'a>],
        crossed: &[Assessed<'a>],
        conditions: usize,
        census: &'a Census<'a>,
    ) -> Self {
        Self {
            own: sampled(own, FOR_CALIBRATION),
            crossed: sampled(crossed, FOR_CORRECTION),
            conditions,
            census,
        }
    }

    /// Learns from each trial so many `times`. Nothing is learned if that leaves out a whole class.
    pub fn learn(&self, times: impl Fn(&Tried) -> usize) -> Option<Learned> {
        let own = self
            .own
            .iter()
            .flat_map(|trial| std::iter::repeat_n(*trial, times(trial)));
        let calibrator = Calibrator::learn(&Vec::from_iter(own), self.census, None).ok()?;
        let mut correction = None;
        if !self.crossed.is_empty() {
            let repeated = |trial: &Assessed<'a>| std::iter::repeat_n(*trial, times(&trial.tried));
            let crossed = Vec::from_iter(self.crossed.iter().flat_map(repeated));
            correction =
                Some(Correction::learn(&crossed, &calibrator, self.conditions, self.census).ok()?);
        }
        Some(Learned {
            calibrator,
            correction,
        })
    }
}
