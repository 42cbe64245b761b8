//! EER and minDCF of a block of replicates, in one walk down the ranking.

use std::array;

use super::ranking::{Accepted, Ranking};
use super::replicates::Outcome;
use super::weights::{LANES, Pair, Weights};
use crate::{Costs, Rates};

type Lanes = [f64; LANES];

/// Lowers the threshold until no replicate can change. A replicate that lacks a class is `None`.
pub(super) fn measure(
    ranking: &Ranking,
    weights: &Weights,
    costs: Costs,
) -> [Option<Outcome>; LANES] {
    let mut targets = Class::new(&ranking.targets, weights);
    let mut nontargets = Class::new(&ranking.nontargets, weights);
    let usable: [bool; LANES] =
        array::from_fn(|lane| targets.total[lane] > 0.0 && nontargets.total[lane] > 0.0);
    let (miss_weight, false_alarm_weight) = costs.weights();

    let mut eer = [None; LANES];
    let mut min_dcf = [1.0; LANES];
    let mut uncrossed = usable.iter().filter(|&&usable| usable).count();
    let (mut hit, mut false_alarm) = ([0.0; LANES], [0.0; LANES]);
    for &Accepted {
        targets: target_end,
        nontargets: nontarget_end,
    } in &ranking.corners
    {
        let before = (hit, false_alarm);
        targets.accept_up_to(target_end, &mut hit);
        nontargets.accept_up_to(nontarget_end, &mut false_alarm);
        for lane in 0..LANES {
            let dcf = miss_weight * (1.0 - hit[lane]) + false_alarm_weight * false_alarm[lane];
            min_dcf[lane] = if dcf < min_dcf[lane] {
                dcf
            } else {
                min_dcf[lane]
            };
        }
        for lane in 0..LANES {
            if 1.0 - hit[lane] <= false_alarm[lane] && usable[lane] && eer[lane].is_none() {
                let rates = |hit: &Lanes, false_alarm: &Lanes| Rates {
                    miss: 1.0 - hit[lane],
                    false_alarm: false_alarm[lane],
                };
                eer[lane] = Some(rates(&before.0, &before.1).crossing(rates(&hit, &false_alarm)));
                uncrossed -= 1;
            }
        }
        // False alarms only grow, so once they alone cost more than the best, the best stands.
        let can_improve = |lane: usize| false_alarm_weight * false_alarm[lane] < min_dcf[lane];
        if uncrossed == 0 && !(0..LANES).any(can_improve) {
            break;
        }
    }
    array::from_fn(|lane| {
        eer[lane].map(|eer| Outcome {
            eer,
            min_dcf: min_dcf[lane],
        })
    })
}

/// The weight of one class, in all and above the threshold.
struct Class<'a> {
    trials: &'a [Pair],
    weights: &'a Weights,
    total: Lanes,
    accepted: Lanes,
    end: usize,
}

impl<'a> Class<'a> {
    fn new(trials: &'a [Pair], weights: &'a Weights) -> Self {
        let mut total = [0.0; LANES];
        weights.add(trials, &mut total);
        Self {
            trials,
            weights,
            total,
            accepted: [0.0; LANES],
            end: 0,
        }
    }

    /// Accepts the first `end` trials and updates their `share` of the class.
    fn accept_up_to(&mut self, end: usize, share: &mut Lanes) {
        if end > self.end {
            self.weights
                .add(&self.trials[self.end..end], &mut self.accepted);
            self.end = end;
            *share = array::from_fn(|lane| self.accepted[lane] / self.total[lane]);
        }
    }
}
