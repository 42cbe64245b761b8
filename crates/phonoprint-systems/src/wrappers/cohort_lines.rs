//! From a cohort's scores to the line that normalises a score.

use score_fusion::{CohortStatistics, Line};

use crate::stored::CohortMethod;

impl CohortMethod {
    pub(super) fn statistics(self, scores: &[f64]) -> CohortStatistics {
        CohortStatistics::of_highest(scores, self.highest)
    }
}

/// The line that standardises a score, if the method has these statistics.
pub(super) fn line_of(statistics: Option<CohortStatistics>) -> Option<Line> {
    statistics.map(|cohort| Line {
        slope: cohort.deviation.recip(),
        shift: cohort.normalise(0.0),
    })
}

/// The mean of Z-norm's line and T-norm's, or the one that there is.
#[inline]
pub(super) fn mean_line(by_model: Option<Line>, by_test: Option<Line>) -> Line {
    match (by_model, by_test) {
        (Some(one), Some(other)) => Line {
            slope: (one.slope + other.slope) / 2.0,
            shift: (one.shift + other.shift) / 2.0,
        },
        _ => by_model.or(by_test).unwrap_or_default(),
    }
}
