//! How a side's phones sound beside the background's, as a vector.

use std::borrow::Borrow;

use serde::{Deserialize, Serialize};
use speech_features::SideTraits;

use crate::error::{Error, Result, check_size, require_positive};

/// The background's mean of each feature in each state of each phone.
///
/// With n frames in a state whose features sum to f, a side's value is (f − n·μ) / (n + r): its
/// own mean's distance from the background's, shrunk where it has few frames. That is weighted by
/// the root of the state's share of the background, and each feature is given unit variance over
/// the background's sides and states. Its serialised form is stable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Traits {
    phones: Vec<String>,
    /// Each state's share of the background's speech.
    shares: Vec<f32>,
    /// μ, for each state and feature.
    means: Vec<f32>,
    /// One over each feature's spread.
    factors: Vec<f32>,
    /// r.
    relevance: f32,
}

impl Traits {
    /// Fits on the background, which is read twice. `relevance` is the number of a side's frames
    /// in a state that weigh as much as the background's mean.
    ///
    /// # Errors
    /// The first error in `sides`; or a relevance that is not above 0, no speech, or sides of
    /// different shapes.
    pub fn fit<S: Borrow<SideTraits>, E: From<Error>>(
        relevance: f32,
        sides: impl Iterator<Item = Result<S, E>> + Clone,
    ) -> Result<Self, E> {
        require_positive("relevance", relevance)?;
        let no_speech = || Error::SmallBackground("frames of speech");
        let first = sides.clone().next().ok_or_else(no_speech)??;
        let first = first.borrow();
        let dimension = first.sums.len().checked_div(first.frames.len());
        let dimension = dimension.filter(|&found| found > 0).ok_or_else(no_speech)?;
        let mut model = Self {
            phones: first.phones.clone(),
            shares: vec![0.0; first.frames.len()],
            means: vec![0.0; first.frames.len() * dimension],
            factors: vec![1.0; dimension],
            relevance,
        };

        let (mut frames, mut sums) = (vec![0.0; model.shares.len()], vec![0.0; model.means.len()]);
        let mut side_count = 0;
        for side in sides.clone() {
            let side = side?;
            let side = model.checked(side.borrow())?;
            add(&mut frames, side.frames.iter().copied());
            add(&mut sums, side.sums.iter().copied());
            side_count += 1;
        }
        let speech: f64 = frames.iter().sum();
        if speech <= 0.0 {
            return Err(no_speech().into());
        }
        model.shares = frames.iter().map(|own| (own / speech) as f32).collect();
        for (column, mean) in model.means.iter_mut().enumerate() {
            *mean = (sums[column] / frames[column / dimension].max(f64::MIN_POSITIVE)) as f32;
        }

        let mut squares = vec![0.0; dimension];
        for side in sides {
            for state in model.vector(side?.borrow())?.chunks(dimension) {
                add(&mut squares, state.iter().map(|value| value * value));
            }
        }
        for (factor, squares) in model.factors.iter_mut().zip(squares) {
            let variance = squares / (side_count * frames.len()) as f64;
            *factor = if variance > 0.0 {
                variance.sqrt().recip() as f32
            } else {
                0.0
            };
        }
        Ok(model)
    }

    /// The phones. Each has an equal run of the vector's columns, in this order.
    pub fn phones(&self) -> &[String] {
        &self.phones
    }

    /// Each state's share of the background's speech.
    pub fn shares(&self) -> &[f32] {
        &self.shares
    }

    /// The length of a vector.
    pub fn dimension(&self) -> usize {
        self.means.len()
    }

    /// A side's vector.
    ///
    /// # Errors
    /// If its states or features are not as many as the background's.
    pub fn vector(&self, side: &SideTraits) -> Result<Vec<f32>> {
        let side = self.checked(side)?;
        let features = self.factors.len().max(1);
        let states = side.sums.chunks(features).zip(self.means.chunks(features));
        let mut vector = Vec::with_capacity(self.dimension());
        for (((sums, means), frames), share) in states.zip(&side.frames).zip(&self.shares) {
            let weight = share.sqrt() / (frames + self.relevance);
            for ((sum, mean), factor) in sums.iter().zip(means).zip(&self.factors) {
                vector.push((sum - frames * mean) * weight * factor);
            }
        }
        Ok(vector)
    }

    fn checked<'a>(&self, side: &'a SideTraits) -> Result<&'a SideTraits> {
        check_size("states", side.frames.len(), self.shares.len())?;
        check_size("sums of features", side.sums.len(), self.means.len())?;
        Ok(side)
    }
}

fn add(totals: &mut [f64], values: impl Iterator<Item = f32>) {
    for (total, value) in totals.iter_mut().zip(values) {
        *total += f64::from(value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn side(frames: [f32; 2], sums: [f32; 2]) -> SideTraits {
        SideTraits {
            phones: vec!["a".into(), "b".into()],
            frames: frames.into(),
            sums: sums.into(),
        }
    }

    #[test]
    fn a_vector_worked_by_hand() {
        let background = [
            side([9.0, 16.0], [18.0, 0.0]),
            side([9.0, 16.0], [0.0, 0.0]),
        ];
        let model = Traits::fit(1.0, background.iter().map(Ok::<_, Error>)).unwrap();
        // The means are 1 and 0, and the roots of the shares 0.6 and 0.8. The background's values
        // are ±9/10 · 0.6 and two zeros, so their spread is 0.54/√2.
        let spread = 0.54 / 2_f32.sqrt();
        let found = model.vector(&side([4.0, 1.0], [14.0, -3.0])).unwrap();
        for (found, expected) in found.iter().zip([2.0 * 0.6, -1.5 * 0.8]) {
            assert!((found - expected / spread).abs() < 1e-5);
        }
        let mut longer = side([1.0; 2], [0.0; 2]);
        longer.sums.push(0.0);
        assert!(model.vector(&longer).is_err());
    }
}
