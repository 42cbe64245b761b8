//! Linear prediction, and the filters that are made of it.

use std::f32::consts::PI;

use crate::sums::dot;

const ORDER: usize = 10;
/// The analysis assumes white noise at this share of the power, which keeps its filters tame.
const NOISE_SHARE: f32 = 1e-4;
/// Filtered samples below this become 0, since the processor is slow on the very smallest numbers.
const NEGLIGIBLE: f32 = 1e-12;

/// The polynomial 1 + Σ aₖ z⁻ᵏ, as its aₖ from k = 1.
#[derive(Clone, Copy)]
pub(crate) struct Predictor([f32; ORDER]);

/// What a filter remembers, the nearest sample first.
#[derive(Clone, Default)]
pub(crate) struct Memory([f32; ORDER]);

impl Predictor {
    pub const NONE: Self = Self([0.0; ORDER]);

    /// The reflection coefficients of a stretch under a sine window, by Levinson's recursion.
    pub fn reflections(samples: &[f32]) -> Vec<f32> {
        let weight = |at: usize| (PI * (at as f32 + 0.5) / samples.len() as f32).sin();
        let shaped: Vec<f32> = samples
            .iter()
            .enumerate()
            .map(|(at, sample)| sample * weight(at))
            .collect();
        let at_lag = |lag: usize| dot(&shaped, shaped.get(lag..).unwrap_or_default());
        let correlations: Vec<f32> = (0..=ORDER).map(at_lag).collect();
        let mut error = correlations[0] * (1.0 + NOISE_SHARE) + NEGLIGIBLE;
        let mut reflections = Vec::new();
        for order in 1..=ORDER {
            let known = Self::from_reflections(reflections.iter().copied());
            let predicted: f32 = known
                .0
                .iter()
                .zip(correlations[1..order].iter().rev())
                .map(|(a, r)| a * r)
                .sum();
            let reflection = (-(correlations[order] + predicted) / error).clamp(-0.999, 0.999);
            error *= 1.0 - reflection * reflection;
            reflections.push(reflection);
        }
        reflections
    }

    pub fn from_reflections(reflections: impl Iterator<Item = f32>) -> Self {
        let mut own = Self::NONE;
        for (order, reflection) in reflections.enumerate() {
            let old = own.0;
            for index in 0..order {
                own.0[index] += reflection * old[order - 1 - index];
            }
            own.0[order] = reflection;
        }
        own
    }

    /// A(z / `factor`), whose peaks are wider.
    pub fn widened(&self, factor: f32) -> Self {
        let mut power = 1.0;
        Self(self.0.map(|value| {
            power *= factor;
            value * power
        }))
    }
}

impl Memory {
    /// Passes the samples through `zeros` over `poles`, in the transposed direct form.
    pub fn filter(&mut self, samples: &[f32], zeros: &Predictor, poles: &Predictor) -> Vec<f32> {
        let mut state = self.0;
        let next = |&input: &f32| {
            let output = input + state[0];
            let output = if output.abs() < NEGLIGIBLE {
                0.0
            } else {
                output
            };
            state = std::array::from_fn(|at| {
                state.get(at + 1).unwrap_or(&0.0) + zeros.0[at] * input - poles.0[at] * output
            });
            output
        };
        let filtered = samples.iter().map(next).collect();
        self.0 = state;
        filtered
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draws::{Draws, Seeds};

    #[test]
    fn finds_the_filter_that_coloured_a_noise() {
        let known = Predictor::from_reflections([-0.8, 0.5].into_iter());
        assert_eq!(known.0[..3], [-1.2, 0.5, 0.0]);
        let noise = Draws::new(Seeds { side: 1, piece: 0 }).white_noise(50_000);
        let coloured = Memory::default().filter(&noise, &Predictor::NONE, &known);
        for (found, expected) in Predictor::reflections(&coloured)
            .into_iter()
            .zip([-0.8, 0.5, 0.0])
        {
            assert!((found - expected).abs() < 0.02, "{found} for {expected}");
        }
    }
}
