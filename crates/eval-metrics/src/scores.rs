//! Sorted scores, and the metrics that follow from their order.

use crate::{Costs, Error, Rates, hull};

/// A score: an `f32` or an `f64`, or a reference to one.
pub trait Score: Copy {
    /// The same value as an `f64`.
    fn to_f64(self) -> f64;
}

impl Score for f32 {
    #[inline]
    fn to_f64(self) -> f64 {
        self.into()
    }
}

impl Score for f64 {
    #[inline]
    fn to_f64(self) -> f64 {
        self
    }
}

impl<T: Score> Score for &T {
    fn to_f64(self) -> f64 {
        T::to_f64(*self)
    }
}

/// The target and non-target scores of one system: sorted, free of NaN, neither class empty.
///
/// A higher score means "target". Building it is the only costly step; after that only
/// [`cllr`](Self::cllr) reads every score.
#[derive(Debug, Clone)]
pub struct Scores {
    targets: Vec<f64>,
    nontargets: Vec<f64>,
    /// The vertices of the ROC's convex hull, from accepting every trial to rejecting every trial.
    pub(crate) hull: Vec<Rates>,
}

impl Scores {
    /// Checks and sorts the scores. Each class may be a `Vec`, a slice, an `ndarray` view or an
    /// iterator. A `Vec<f64>` is sorted in the memory that it came in.
    pub fn new(
        targets: impl IntoIterator<Item: Score>,
        nontargets: impl IntoIterator<Item: Score>,
    ) -> Result<Self, Error> {
        Self::from_vectors(
            targets.into_iter().map(Score::to_f64).collect(),
            nontargets.into_iter().map(Score::to_f64).collect(),
        )
    }

    fn from_vectors(targets: Vec<f64>, nontargets: Vec<f64>) -> Result<Self, Error> {
        check_classes(&targets, &nontargets, |&score| score)?;
        let (targets, nontargets) = (sorted(targets), sorted(nontargets));
        let hull = hull::vertices(&targets, &nontargets);
        Ok(Self {
            targets,
            nontargets,
            hull,
        })
    }

    /// As [`new`](Self::new), from `(score, is_target)` pairs.
    pub fn from_labelled(
        trials: impl IntoIterator<Item = (impl Score, bool)>,
    ) -> Result<Self, Error> {
        let (mut targets, mut nontargets) = (Vec::new(), Vec::new());
        for (score, is_target) in trials {
            if is_target {
                targets.push(score.to_f64());
            } else {
                nontargets.push(score.to_f64());
            }
        }
        Self::from_vectors(targets, nontargets)
    }

    /// The target scores, ascending.
    pub fn targets(&self) -> &[f64] {
        &self.targets
    }

    /// The non-target scores, ascending.
    pub fn nontargets(&self) -> &[f64] {
        &self.nontargets
    }

    /// The error rates when scores of at least `threshold` are accepted.
    pub fn rates_at(&self, threshold: f64) -> Rates {
        self.rates_rejecting(|score| score < threshold)
    }

    /// The equal error rate, interpolated linearly between the two neighbouring operating points
    /// at which the miss and false-alarm rates change order.
    pub fn eer(&self) -> f64 {
        let first_to_cross = |class: &[f64]| {
            let index = class.partition_point(|&score| {
                let rates = self.rates_above(score);
                rates.miss < rates.false_alarm
            });
            class.get(index).copied().unwrap_or(f64::INFINITY)
        };
        let score = first_to_cross(&self.targets).min(first_to_cross(&self.nontargets));
        self.rates_at(score).crossing(self.rates_above(score))
    }

    /// The equal error rate of the ROC's convex hull. It never exceeds [`eer`](Self::eer) or 0.5.
    pub fn hull_eer(&self) -> f64 {
        let hull = &self.hull;
        let crossed = hull.partition_point(|rates| rates.miss < rates.false_alarm);
        hull[crossed - 1].crossing(hull[crossed])
    }

    /// The normalised detection cost ([`Costs::dcf`]) at the best threshold; at most 1.
    pub fn min_dcf(&self, costs: Costs) -> f64 {
        self.hull
            .iter()
            .map(|&rates| costs.dcf(rates))
            .fold(1.0, f64::min)
    }

    /// The normalised detection cost at [`Costs::bayes_threshold`], the scores being read as
    /// natural-log likelihood ratios.
    pub fn actual_dcf(&self, costs: Costs) -> f64 {
        costs.dcf(self.rates_at(costs.bayes_threshold()))
    }

    /// Whether targets score *lower* than non-targets by more than chance explains, as happens
    /// with distances or swapped labels.
    ///
    /// The EER must pass 0.5 by two standard errors, ½·√(1/targets + 1/non-targets), a margin
    /// that is kept between 0.02 and 0.25.
    pub fn looks_inverted(&self) -> bool {
        let spread = 1.0 / self.targets.len() as f64 + 1.0 / self.nontargets.len() as f64;
        self.eer() >= 0.5 + (0.5 * spread.sqrt()).clamp(0.02, 0.25)
    }

    /// The error rates when only scores above `threshold` are accepted.
    pub(crate) fn rates_above(&self, threshold: f64) -> Rates {
        self.rates_rejecting(|score| score <= threshold)
    }

    fn rates_rejecting(&self, is_rejected: impl Fn(f64) -> bool) -> Rates {
        let rejected = |class: &[f64]| class.partition_point(|&score| is_rejected(score));
        let nontargets = self.nontargets.len();
        Rates {
            miss: rejected(&self.targets) as f64 / self.targets.len() as f64,
            false_alarm: (nontargets - rejected(&self.nontargets)) as f64 / nontargets as f64,
        }
    }
}

/// Refuses an empty class or a NaN.
pub(crate) fn check_classes<T>(
    targets: &[T],
    nontargets: &[T],
    score: impl Fn(&T) -> f64,
) -> Result<(), Error> {
    match (targets.len(), nontargets.len()) {
        (0, 0) => return Err(Error::NoTrials),
        (0, nontargets) => return Err(Error::NoTargets { nontargets }),
        (targets, 0) => return Err(Error::NoNontargets { targets }),
        _ => {}
    }
    for (is_target, class) in [(true, targets), (false, nontargets)] {
        if let Some(index) = class.iter().position(|trial| score(trial).is_nan()) {
            return Err(Error::NanScore { is_target, index });
        }
    }
    Ok(())
}

/// An integer that orders as the score does, and compares faster.
pub(crate) fn order_key(score: f64) -> i64 {
    flip_negative(score.to_bits().cast_signed())
}

/// Its own inverse.
fn flip_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

/// Both conversions reuse the allocation.
fn sorted(scores: Vec<f64>) -> Vec<f64> {
    let mut keys: Vec<i64> = scores.into_iter().map(order_key).collect();
    keys.sort_unstable();
    keys.into_iter()
        .map(|key| f64::from_bits(flip_negative(key).cast_unsigned()))
        .collect()
}
