//! The figures of one set of held-out trials.

use std::collections::BTreeSet;

use eval_metrics::{Scores, Trial, cllr_interval};
use itertools::Itertools;
use serde::Serialize;

/// A ratio of this size in the wrong direction is counted as misleading.
const MISLEADING: f64 = 10.0;

/// One held-out trial.
#[derive(Debug, Clone, Copy)]
pub struct RatedTrial {
    /// Numbers for the known and the questioned speaker.
    pub speakers: [u32; 2],
    /// Its natural-log ratio, unless it was refused.
    pub llr: Option<f64>,
}

/// How good the ratios of some trials are. A refusal counts as a ratio of 1. Rates are fractions.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Performance {
    /// Their cost in bits: 0 is perfect, and 1 is no better than never answering.
    pub cllr: f64,
    /// Its 95% interval, from leaving out one speaker at a time. It needs five speakers.
    pub cllr_interval: Option<[f64; 2]>,
    /// What the cost would be with a perfect calibration.
    pub min_cllr: f64,
    /// The equal error rate.
    pub eer: f64,
    /// The share of trials that got a ratio.
    pub answered: f64,
    /// The share of same-speaker trials with a ratio of 1/10 or less, unless no trial has one so low.
    pub misleading_targets: Option<f64>,
    /// The share of different-speaker trials with a ratio of 10 or more, unless no trial has one so high.
    pub misleading_nontargets: Option<f64>,
    /// The least and the greatest log ratio.
    pub llr_range: [f64; 2],
    /// The number of same-speaker trials.
    pub targets: usize,
    /// The number of different-speaker trials.
    pub nontargets: usize,
    /// The number of speakers in them.
    pub speakers: usize,
    /// The distinct pairs of speakers in the same-speaker trials, and in the others.
    #[serde(skip)]
    pub(crate) speaker_pairs: [usize; 2],
    #[serde(skip)]
    pub(crate) scores: Scores,
}

/// The trials of one pair of conditions and one amount of speech.
#[derive(Debug, Clone, Serialize)]
pub struct ValidationRow {
    /// Of the two samples, in either order.
    pub conditions: [String; 2],
    /// The fewest and the most known sides in a trial.
    pub known_sides: [usize; 2],
    /// How much of a side the shorter sample is: `whole`, `half` or `quarter`.
    pub length: &'static str,
    /// The figures.
    #[serde(flatten)]
    pub performance: Performance,
}

impl Performance {
    /// There is none unless the trials have both classes.
    pub fn of(rated: &[RatedTrial]) -> Option<Self> {
        let trial = |&RatedTrial { speakers, llr }| Trial {
            score: llr.unwrap_or(0.0),
            is_target: speakers[0] == speakers[1],
            model_speaker: speakers[0],
            test_speaker: speakers[1],
        };
        let trials = Vec::from_iter(rated.iter().map(trial));
        let scores =
            Scores::from_labelled(trials.iter().map(|trial| (trial.score, trial.is_target)))
                .ok()?;
        let answered = rated.iter().filter(|trial| trial.llr.is_some()).count();
        let ratios = trials.iter().map(|trial| trial.score);
        let (least, greatest) = ratios.minmax().into_option()?;
        let strong = MISLEADING.ln();
        let pairs = BTreeSet::from_iter(rated.iter().map(
            |&RatedTrial {
                 speakers: [a, b], ..
             }| [a.min(b), a.max(b)],
        ));
        let same = pairs.iter().filter(|[a, b]| a == b).count();
        Some(Self {
            speaker_pairs: [same, pairs.len() - same],
            cllr: scores.cllr(),
            cllr_interval: cllr_interval(&trials)
                .ok()
                .map(|interval| [interval.low, interval.high]),
            min_cllr: scores.min_cllr(),
            eer: scores.eer(),
            answered: answered as f64 / rated.len() as f64,
            misleading_targets: (least <= -strong).then(|| scores.rates_at(-strong).miss),
            misleading_nontargets: (greatest >= strong)
                .then(|| scores.rates_at(strong).false_alarm),
            llr_range: [least, greatest],
            targets: scores.targets().len(),
            nontargets: scores.nontargets().len(),
            speakers: BTreeSet::from_iter(rated.iter().flat_map(|trial| trial.speakers)).len(),
            scores,
        })
    }

    /// The cost with its interval, as `0.41 (0.33 to 0.49)`.
    pub(crate) fn cllr_text(&self) -> String {
        match self.cllr_interval {
            Some([low, high]) => format!("{:.2} ({low:.2} to {high:.2})", self.cllr),
            None => format!("{:.2}", self.cllr),
        }
    }
}

/// Two conditions in words, the known sample's or the questioned one's in either order.
pub(super) fn in_conditions([one, other]: &[String; 2]) -> String {
    if one == other {
        format!("both {one}")
    } else {
        format!("{one} and {other}")
    }
}

/// A range, or its one value.
pub(super) fn range([least, most]: [usize; 2]) -> String {
    if least == most {
        least.to_string()
    } else {
        format!("{least} to {most}")
    }
}
