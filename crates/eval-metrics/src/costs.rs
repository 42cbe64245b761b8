//! The application that a detection cost is measured for.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Error, Rates};

/// A target prior and the costs of the two errors, known to be usable.
///
/// The default is that of the classic NIST evaluations: prior 0.01, miss 10, false alarm 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Costs {
    p_target: f64,
    c_miss: f64,
    c_fa: f64,
}

impl Costs {
    /// Checks that 0 < `p_target` < 1 and that both costs are finite and positive.
    pub fn new(p_target: f64, c_miss: f64, c_fa: f64) -> Result<Self, Error> {
        if !(p_target > 0.0 && p_target < 1.0) {
            return Err(Error::Prior(p_target));
        }
        for (kind, value) in [("miss", c_miss), ("false alarm", c_fa)] {
            if !(value > 0.0 && value.is_finite()) {
                return Err(Error::Cost { kind, value });
            }
        }
        let costs = Self {
            p_target,
            c_miss,
            c_fa,
        };
        if !costs.false_alarm_ratio().is_normal() {
            return Err(Error::LopsidedCosts);
        }
        Ok(costs)
    }

    /// The prior probability of a target trial.
    pub fn p_target(self) -> f64 {
        self.p_target
    }

    /// The cost of rejecting a target.
    pub fn c_miss(self) -> f64 {
        self.c_miss
    }

    /// The cost of accepting a non-target.
    pub fn c_fa(self) -> f64 {
        self.c_fa
    }

    /// The natural-log likelihood ratio from which accepting is cheapest:
    /// ln(`c_fa`·(1 − `p_target`) / (`c_miss`·`p_target`)).
    pub fn bayes_threshold(self) -> f64 {
        self.false_alarm_ratio().ln()
    }

    /// The normalised detection cost: `c_miss`·`p_target`·miss + `c_fa`·(1 − `p_target`)·false alarm,
    /// over the cost of the better of always accepting and always rejecting.
    pub fn dcf(self, rates: Rates) -> f64 {
        self.weights().cost(rates.miss, rates.false_alarm)
    }

    pub(crate) fn weights(self) -> RateWeights {
        let ratio = self.false_alarm_ratio();
        RateWeights {
            miss: ratio.recip().max(1.0),
            false_alarm: ratio.max(1.0),
        }
    }

    fn false_alarm_ratio(self) -> f64 {
        self.c_fa * (1.0 - self.p_target) / (self.c_miss * self.p_target)
    }
}

/// The factors of the two error rates in the normalised cost. The smaller is 1.
#[derive(Clone, Copy)]
pub(crate) struct RateWeights {
    miss: f64,
    false_alarm: f64,
}

impl RateWeights {
    #[inline]
    pub(crate) fn cost(self, miss: f64, false_alarm: f64) -> f64 {
        self.miss * miss + self.false_alarm * false_alarm
    }
}

impl Default for Costs {
    fn default() -> Self {
        Self {
            p_target: 0.01,
            c_miss: 10.0,
            c_fa: 1.0,
        }
    }
}

impl fmt::Display for Costs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            p_target,
            c_miss,
            c_fa,
        } = self;
        write!(
            f,
            "miss cost {c_miss}, false-alarm cost {c_fa}, target prior {p_target}"
        )
    }
}

#[derive(Deserialize)]
struct Unchecked {
    p_target: f64,
    c_miss: f64,
    c_fa: f64,
}

impl TryFrom<Unchecked> for Costs {
    type Error = Error;

    fn try_from(raw: Unchecked) -> Result<Self, Error> {
        Self::new(raw.p_target, raw.c_miss, raw.c_fa)
    }
}
