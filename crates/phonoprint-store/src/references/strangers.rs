//! The log ratios of the background's different speakers, against which those of references are measured.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use phonoprint_systems::Comparison;
use score_fusion::{CohortStatistics, Neighbours};

use crate::population::layer::Population;

/// The logs of amounts of speech are rounded to this, so that many comparisons share one search.
const STEP: f64 = 0.05;

pub(crate) struct Strangers {
    examples: Neighbours,
    found: RwLock<HashMap<[i32; 3], CohortStatistics>>,
}

impl Strangers {
    pub fn new(examples: &Neighbours) -> Self {
        Self {
            examples: examples.clone(),
            found: RwLock::default(),
        }
    }

    /// The statistics of those who have as much speech as a comparison.
    pub fn like(&self, comparison: &Comparison) -> CohortStatistics {
        let place = comparison.trials[0]
            .quantity
            .logs()
            .map(|log| (log / STEP).round() as i32);
        let known = self
            .found
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&place)
            .copied();
        known.unwrap_or_else(|| {
            let statistics = self
                .examples
                .near(&place.map(|steps| f64::from(steps) * STEP));
            self.found
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(place, statistics);
            statistics
        })
    }

    /// A comparison's log ratio, standardised against theirs.
    pub fn score(&self, population: &Population, comparison: &Comparison) -> f64 {
        self.like(comparison)
            .normalise(population.calibrator.rate(comparison).unbounded)
    }
}
