//! Percentile intervals of a bootstrap, and of the difference between two.

use serde::{Deserialize, Serialize};

use crate::{Costs, Error};

/// One system's EER and minDCF on each resample: 16 bytes a replicate, however many trials.
#[derive(Debug, Clone, PartialEq)]
pub struct Replicates {
    pub(super) design: Design,
    pub(super) outcomes: Vec<Outcome>,
}

/// What two bootstraps must share to be paired.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Design {
    pub(super) replicates: usize,
    pub(super) seed: u64,
    pub(super) costs: Costs,
    /// A hash of the trials of each class.
    pub(super) fingerprint: [u64; 2],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Outcome {
    pub(super) eer: f64,
    pub(super) min_dcf: f64,
}

/// A 95% interval. That of a bootstrap is the 2.5th and 97.5th percentiles of its replicates.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// The intervals of both resampled metrics.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Intervals {
    /// Of the equal error rate, as a fraction.
    pub eer: Interval,
    /// Of the minimum normalised detection cost.
    pub min_dcf: Interval,
}

impl Replicates {
    /// The 95% intervals of this system's metrics.
    pub fn intervals(&self) -> Intervals {
        Intervals::of(&self.outcomes)
    }

    /// The 95% intervals of this system's metrics minus `other`'s, resample by resample.
    ///
    /// Fails unless both used the same settings and costs, and the same speaker pairs and labels,
    /// in any order.
    pub fn difference(&self, other: &Self) -> Result<Intervals, Error> {
        if self.design != other.design {
            return Err(Error::Unpaired);
        }
        let pairs = self.outcomes.iter().zip(&other.outcomes);
        let differences: Vec<_> = pairs
            .map(|(a, b)| Outcome {
                eer: a.eer - b.eer,
                min_dcf: a.min_dcf - b.min_dcf,
            })
            .collect();
        Ok(Intervals::of(&differences))
    }
}

impl Intervals {
    fn of(outcomes: &[Outcome]) -> Self {
        Self {
            eer: Interval::of(outcomes.iter().map(|outcome| outcome.eer).collect()),
            min_dcf: Interval::of(outcomes.iter().map(|outcome| outcome.min_dcf).collect()),
        }
    }
}

impl Interval {
    /// Whether `value` lies in the interval, ends included.
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    fn of(mut values: Vec<f64>) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        let percentile = |share: f64| {
            let rank = share * (values.len() - 1) as f64;
            let (below, above) = (values[rank as usize], values[rank.ceil() as usize]);
            below + rank.fract() * (above - below)
        };
        Self {
            low: percentile(0.025),
            high: percentile(0.975),
        }
    }
}
