//! What is usual for a value, where that depends on something else, such as the amount of speech.

use std::iter::zip;

use serde::{Deserialize, Serialize};

use crate::CohortStatistics;

/// A place is compared with the nearest eighth of the examples, but with at least [`FEWEST`] and at most [`MOST`].
const ONE_IN: usize = 8;
const FEWEST: usize = 40;
const MOST: usize = 300;

/// Examples of a value, each at a place that has the same number of coordinates.
///
/// Its serialised form is stable.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Neighbours {
    places: Vec<f32>,
    values: Vec<f32>,
}

impl Neighbours {
    /// Adds an example.
    pub fn add(&mut self, place: &[f64], value: f64) {
        self.places.extend(place.iter().map(|&own| own as f32));
        self.values.push(value as f32);
    }

    /// Whether it has no example.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The statistics of the examples that are nearest to a `place`. There must be an example.
    pub fn near(&self, place: &[f64]) -> CohortStatistics {
        let width = self.places.len() / self.values.len();
        let with_distance = |(at, &value): (usize, &f32)| {
            let both = zip(&self.places[at * width..][..width], place);
            let squares = both.map(|(&own, other)| (f64::from(own) - other).powi(2));
            (squares.sum::<f64>(), f64::from(value))
        };
        let mut examples = Vec::from_iter(self.values.iter().enumerate().map(with_distance));
        let count = (examples.len() / ONE_IN).clamp(FEWEST, MOST);
        if count < examples.len() {
            examples.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
            examples.truncate(count);
        }
        CohortStatistics::of(&Vec::from_iter(examples.iter().map(|&(_, value)| value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_nearest_examples_count() {
        let mut examples = Neighbours::default();
        (0..200).for_each(|at| examples.add(&[f64::from(at)], f64::from(2 * at)));
        // The forty nearest are at 81 to 120, and at 160 to 199.
        assert_eq!(examples.near(&[100.5]).mean, 201.0);
        assert_eq!(examples.near(&[900.0]).mean, 359.0);
    }
}
