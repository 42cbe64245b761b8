//! DET and Tippett curves, thinned for drawing.

use crate::{Rates, Scores, probit};

/// An exact operating point on the detection error trade-off.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DetPoint {
    /// Scores of at least this are accepted; the last point of a curve accepts none.
    pub threshold: f64,
    /// The error rates there.
    pub rates: Rates,
}

/// A point on both curves of a Tippett plot.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TippettPoint {
    /// A score, in the units it was given in.
    pub score: f64,
    /// The share of targets that reach it.
    pub targets: f64,
    /// The share of non-targets that reach it.
    pub nontargets: f64,
}

impl Scores {
    /// Operating points from accepting every trial to rejecting every trial.
    ///
    /// Points are left out only where both rates move less than `step` normal deviates, so the
    /// tails keep their detail. A `step` of 0.02 gives at most about 2,000 points for a million
    /// trials, and 0 gives them all.
    pub fn det_points(&self, step: f64) -> Vec<DetPoint> {
        let mut points = self.both_sides_of_landmarks(step);
        points.dedup_by_key(|point| point.rates);
        points
    }

    /// The share of each class at or above a score, by ascending score, thinned as
    /// [`det_points`](Self::det_points) are. Each step has a point at its top and at its foot.
    pub fn tippett_points(&self, step: f64) -> Vec<TippettPoint> {
        let points = self.both_sides_of_landmarks(step).into_iter();
        points
            .map(|DetPoint { threshold, rates }| TippettPoint {
                score: threshold,
                targets: 1.0 - rates.miss,
                nontargets: rates.false_alarm,
            })
            .collect()
    }

    fn both_sides_of_landmarks(&self, step: f64) -> Vec<DetPoint> {
        let mut scores = landmarks(self.targets(), step);
        scores.extend(landmarks(self.nontargets(), step));
        scores.sort_unstable_by(f64::total_cmp);
        scores.dedup();
        let sides = |score: f64| {
            [
                DetPoint {
                    threshold: score,
                    rates: self.rates_at(score),
                },
                DetPoint {
                    threshold: score.next_up(),
                    rates: self.rates_above(score),
                },
            ]
        };
        scores.into_iter().flat_map(sides).collect()
    }
}

/// The scores at which a class's cumulative share has moved `step` deviates since the last one.
/// They include its lowest and highest.
fn landmarks(class: &[f64], step: f64) -> Vec<f64> {
    let deviate = |count: usize| probit(count as f64 / class.len() as f64);
    let mut scores = Vec::new();
    let mut passed = 0;
    while passed < class.len() {
        let goal = deviate(passed) + step;
        let (mut low, mut high) = (passed + 1, class.len());
        while low < high {
            let middle = low.midpoint(high);
            if deviate(middle) < goal {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        scores.push(class[low - 1]);
        passed = low;
    }
    scores
}
