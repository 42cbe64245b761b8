//! EER and minDCF of a block of replicates.
//!
//! A first walk down the ranking takes long strides, and stops when no replicate can change. Only
//! the stretches that could hold a crossing or a minimum are then walked corner by corner, so the
//! result is exact.

use std::array;

use super::ranking::{Accepted, Ranking};
use super::replicates::Outcome;
use super::weights::{LANES, Lanes, Weights};
use crate::{Costs, Rates};

/// The first pass along the ROC stops about this often. Only some stretches need a closer look.
const STOPS: usize = 1024;
/// Stops closer than this many corners would save too little.
const MIN_STRIDE: usize = 16;

/// A replicate that lacks a class is `None`.
pub(super) fn measure(
    ranking: &Ranking,
    weights: &Weights,
    costs: Costs,
) -> [Option<Outcome>; LANES] {
    let rate_weights = costs.weights();
    let dcf = |miss: f64, false_alarm: f64| rate_weights.cost(miss, false_alarm);
    let lower = |min_dcf: &mut Lanes, at: &Position| {
        *min_dcf = array::from_fn(|l| min_dcf[l].min(dcf(at.miss[l], at.false_alarm[l])));
    };
    let walk = Walk::new(ranking, weights);
    let stride = (ranking.corners.len() / STOPS).max(MIN_STRIDE);
    let mut min_dcf = [1.0; LANES];

    let mut stops = vec![walk.start()];
    for stretch in ranking.corners.chunks(stride) {
        let stop = walk.step(&stops[stops.len() - 1], stretch[stretch.len() - 1]);
        lower(&mut min_dcf, &stop);
        // False alarms only grow, so once they alone cost more than the best, the best stands.
        let goes_on = any(|l| stop.is_uncrossed(l) | (dcf(0.0, stop.false_alarm[l]) < min_dcf[l]));
        stops.push(stop);
        if !goes_on {
            break;
        }
    }

    let mut eer = [None; LANES];
    for (stretch, ends) in ranking.corners.chunks(stride).zip(stops.windows(2)) {
        let (start, end) = (&ends[0], &ends[1]);
        let has_crossing = any(|l| start.crosses_before(end, l));
        if !has_crossing && !any(|l| dcf(end.miss[l], start.false_alarm[l]) < min_dcf[l]) {
            continue;
        }
        let mut here = start.clone();
        for &corner in stretch {
            let next = walk.step(&here, corner);
            lower(&mut min_dcf, &next);
            if has_crossing {
                for lane in (0..LANES).filter(|&lane| here.crosses_before(&next, lane)) {
                    eer[lane] = Some(here.rates(lane).crossing(next.rates(lane)));
                }
            }
            here = next;
        }
    }
    array::from_fn(|lane| {
        eer[lane].map(|eer| Outcome {
            eer,
            min_dcf: min_dcf[lane],
        })
    })
}

/// Tests every lane without branching, so that it vectorises.
fn any(test: impl Fn(usize) -> bool) -> bool {
    (0..LANES).fold(false, |found, lane| found | test(lane))
}

/// A threshold in every replicate. The rate of a class that has no weight is NaN, which fails
/// every comparison here and so never crosses.
#[derive(Clone)]
struct Position {
    accepted: Accepted,
    /// The weight of the accepted targets.
    targets: Lanes,
    /// The weight of the accepted non-targets.
    nontargets: Lanes,
    miss: Lanes,
    false_alarm: Lanes,
}

impl Position {
    fn rates(&self, lane: usize) -> Rates {
        Rates {
            miss: self.miss[lane],
            false_alarm: self.false_alarm[lane],
        }
    }

    fn is_uncrossed(&self, lane: usize) -> bool {
        self.miss[lane] > self.false_alarm[lane]
    }

    fn crosses_before(&self, later: &Self, lane: usize) -> bool {
        self.is_uncrossed(lane) & (later.miss[lane] <= later.false_alarm[lane])
    }
}

/// A ranking under one block of weights.
struct Walk<'a> {
    ranking: &'a Ranking,
    weights: &'a Weights,
    all_targets: Lanes,
    all_nontargets: Lanes,
}

impl<'a> Walk<'a> {
    fn new(ranking: &'a Ranking, weights: &'a Weights) -> Self {
        let [all_targets, all_nontargets] = [&ranking.targets, &ranking.nontargets].map(|class| {
            let mut total = [0.0; LANES];
            for (&repeats, pairs) in &class.by_repeats {
                let mut once = [0.0; LANES];
                weights.add(pairs, &mut once);
                total = array::from_fn(|lane| total[lane] + repeats as f64 * once[lane]);
            }
            total
        });
        Self {
            ranking,
            weights,
            all_targets,
            all_nontargets,
        }
    }

    /// Above every score.
    fn start(&self) -> Position {
        let none = [0.0; LANES];
        Position {
            accepted: Accepted::default(),
            targets: none,
            nontargets: none,
            miss: self.all_targets.map(|all| 1.0 - 0.0 / all),
            false_alarm: self.all_nontargets.map(|all| 0.0 / all),
        }
    }

    fn step(&self, from: &Position, to: Accepted) -> Position {
        let mut next = Position {
            accepted: to,
            ..*from
        };
        let targets = &self.ranking.targets.ranked[from.accepted.targets..to.targets];
        if !targets.is_empty() {
            self.weights.add(targets, &mut next.targets);
            next.miss = array::from_fn(|l| 1.0 - next.targets[l] / self.all_targets[l]);
        }
        let nontargets = &self.ranking.nontargets.ranked[from.accepted.nontargets..to.nontargets];
        if !nontargets.is_empty() {
            self.weights.add(nontargets, &mut next.nontargets);
            next.false_alarm = array::from_fn(|l| next.nontargets[l] / self.all_nontargets[l]);
        }
        next
    }
}
