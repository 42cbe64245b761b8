//! The uncertainty of Cllr, from leaving out one speaker at a time.

use std::collections::BTreeMap;

use crate::calibration::cost;
use crate::{Error, Interval, MIN_SPEAKERS, Score, Trial, probit};

/// The cost and the number of some trials, of non-targets and then of targets.
#[derive(Clone, Copy, Default)]
struct Tally {
    costs: [f64; 2],
    counts: [usize; 2],
}

/// A 95% interval for the Cllr of natural-log likelihood ratios, by the jackknife over speakers.
///
/// Leaving out a speaker drops every trial that they are on either side of.
pub fn cllr_interval(trials: &[Trial<impl Score>]) -> Result<Interval, Error> {
    let mut all = Tally::default();
    let mut by_speaker: BTreeMap<u32, Tally> = BTreeMap::new();
    for trial in trials {
        all.add(trial);
        by_speaker
            .entry(trial.model_speaker)
            .or_default()
            .add(trial);
        if trial.test_speaker != trial.model_speaker {
            by_speaker.entry(trial.test_speaker).or_default().add(trial);
        }
    }
    let with_targets = by_speaker.values().filter(|own| own.counts[1] > 0).count();
    let without = Vec::from_iter(by_speaker.values().map(|own| all.cllr_without(own)));
    if with_targets < MIN_SPEAKERS || !without.iter().all(|cllr| cllr.is_finite()) {
        return Err(Error::TooFewSpeakers(with_targets));
    }
    let speakers = without.len() as f64;
    let mean = without.iter().sum::<f64>() / speakers;
    let squares: f64 = without.iter().map(|cllr| (cllr - mean).powi(2)).sum();
    let reach = probit(0.975) * (squares * (speakers - 1.0) / speakers).sqrt();
    let cllr = all.cllr_without(&Tally::default());
    Ok(Interval {
        low: (cllr - reach).max(0.0),
        high: cllr + reach,
    })
}

impl Tally {
    fn add(&mut self, trial: &Trial<impl Score>) {
        let class = usize::from(trial.is_target);
        self.costs[class] += cost(trial.score.to_f64(), trial.is_target);
        self.counts[class] += 1;
    }

    fn cllr_without(&self, part: &Self) -> f64 {
        let mean = |class: usize| {
            (self.costs[class] - part.costs[class])
                / (self.counts[class] - part.counts[class]) as f64
        };
        mean(0).midpoint(mean(1))
    }
}
