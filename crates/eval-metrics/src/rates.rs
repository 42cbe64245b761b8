//! One point of a detector's trade-off.

/// The two error rates at one threshold, as fractions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rates {
    /// The share of targets rejected.
    pub miss: f64,
    /// The share of non-targets accepted.
    pub false_alarm: f64,
}

impl Rates {
    /// The rate at which the straight line to `other` meets miss = false alarm.
    /// `self` must be off that diagonal, and `other` on it or beyond it.
    pub(crate) fn crossing(self, other: Self) -> f64 {
        let gap = self.miss - self.false_alarm;
        let share = gap / (gap - (other.miss - other.false_alarm));
        self.miss + share * (other.miss - self.miss)
    }
}
