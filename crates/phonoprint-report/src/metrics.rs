//! The records of `metrics.json`. Rates are fractions.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use eval_metrics::{Costs, Interval, Intervals, Zebra};
use phonoprint_corpus::Attacker;
use serde::Serialize;

use crate::SweptValue;
use crate::text::{counted, percent};

/// By fold, and then by name, the values that were tuned or learned on that fold's background. A run on trial
/// lists has the one fold `all`.
pub type TunedValues = BTreeMap<String, BTreeMap<String, f64>>;

/// The figures of one system at one enrolment size.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ResultMetrics {
    /// The system's name.
    pub system: String,
    /// In a privacy audit, whose result it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attacker: Option<Attacker>,
    /// The value of each key that a sweep set for it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub swept: BTreeMap<String, SweptValue>,
    /// Its tuned values and fusion weights.
    pub tuned: TunedValues,
    /// A short description of the system's model, if known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The system's recipe, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recipe: Option<String>,
    /// Sides per model, if known.
    pub enrol_sides: Option<usize>,
    /// The equal error rate.
    pub eer: f64,
    /// The normalised detection cost at the best threshold, under `costs`.
    pub min_dcf: f64,
    /// The number of target trials.
    pub targets: usize,
    /// The number of non-target trials.
    pub nontargets: usize,
    /// The equal error rate of the ROC's convex hull.
    pub hull_eer: f64,
    /// The cost of the scores as natural-log likelihood ratios, in bits.
    pub cllr: f64,
    /// Cllr after the best order-preserving recalibration.
    pub min_cllr: f64,
    /// The normalised detection cost at the Bayes threshold of `costs`.
    pub actual_dcf: f64,
    /// How well the scores link two samples, from 0 to 1, if there are enough targets to tell.
    pub linkability: Option<f64>,
    /// What the scores disclose, on average and at worst.
    pub zebra: Zebra,
    /// Whether the scores were declared calibrated. If not, `cllr` and `actual_dcf` mean little.
    pub calibrated: bool,
    /// Whether targets score clearly lower than non-targets.
    pub looks_inverted: bool,
    /// The prior and costs of both detection costs.
    pub costs: Costs,
    /// 95% intervals from a bootstrap over speakers, if speakers are known and enough.
    pub intervals: Option<Intervals>,
    /// Each group's own figures; empty unless the trials fall into several groups.
    pub groups: Vec<GroupMetrics>,
    /// In a privacy audit, how often a speaker is picked out of a crowd.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub identification: Vec<TopOne>,
}

/// How often the right speaker comes first among some enrolled ones.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct TopOne {
    /// The number of enrolled speakers, the right one included.
    pub crowd: usize,
    /// How much of each test side is heard: 1, 0.5 or 0.25.
    pub test_share: f64,
    /// The rate. Chance is one over the crowd.
    pub top1: f64,
}

/// The figures of one group's trials. They are `None` if the group lacks a class.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct GroupMetrics {
    /// The group's name.
    pub group: String,
    /// The equal error rate.
    pub eer: Option<f64>,
    /// The normalised detection cost at the group's own best threshold.
    pub min_dcf: Option<f64>,
    /// The number of target trials.
    pub targets: usize,
    /// The number of non-target trials.
    pub nontargets: usize,
    /// Cllr in bits.
    pub cllr: Option<f64>,
    /// minCllr in bits.
    pub min_cllr: Option<f64>,
    /// 95% intervals from a bootstrap over the group's speakers.
    pub intervals: Option<Intervals>,
}

/// Two systems on the same trials. A positive difference favours `baseline`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    /// The system with the higher EER, or the later of two equals.
    pub system: String,
    /// The system that it is measured against.
    pub baseline: String,
    /// In a privacy audit, the attacker who uses both.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attacker: Option<Attacker>,
    /// Sides per model, the same for both.
    pub enrol_sides: Option<usize>,
    /// The EER of `system` minus that of `baseline`.
    pub eer_difference: f64,
    /// The minDCF of `system` minus that of `baseline`.
    pub min_dcf_difference: f64,
    /// 95% intervals of both differences, from the same resamples of speakers.
    pub intervals: Intervals,
}

impl Comparison {
    pub(crate) fn is_against_one_of(&self, results: &[&ResultMetrics]) -> bool {
        results
            .iter()
            .any(|result| result.system == self.baseline && result.enrol_sides == self.enrol_sides)
    }
}

impl ResultMetrics {
    /// The system's name with its enrolment size and any attacker.
    pub(crate) fn label(&self) -> String {
        let label = label(&self.system, self.enrol_sides);
        match self.attacker {
            Some(attacker) => format!("{label}, {}", attacker.name()),
            None => label,
        }
    }

    /// The rate of identification in the largest crowd, from whole tests.
    pub(crate) fn in_largest_crowd(&self) -> Option<TopOne> {
        let all = self.identification.iter().copied();
        let own = all.filter(|each| each.test_share == 1.0);
        own.max_by_key(|each| each.crowd)
    }

    pub(crate) fn by_size_then_eer(&self, other: &Self) -> Ordering {
        let by_size = self.enrol_sides.cmp(&other.enrol_sides);
        by_size.then(self.eer.total_cmp(&other.eer))
    }

    /// As in ` (95% interval 1.20 to 3.40)`, or nothing.
    pub(crate) fn eer_interval_in_words(&self) -> String {
        self.eer_interval()
            .map_or(String::new(), |Interval { low, high }| {
                format!(" (95% interval {} to {})", percent(low), percent(high))
            })
    }

    pub(crate) fn eer_interval(&self) -> Option<Interval> {
        self.intervals.map(|intervals| intervals.eer)
    }
}

pub(crate) fn label(system: &str, enrol_sides: Option<usize>) -> String {
    match enrol_sides {
        Some(count) => format!("{system}, {}", counted(count, "side")),
        None => system.to_owned(),
    }
}
