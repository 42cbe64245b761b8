//! The random choices of a simulation.

use std::ops::Range;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

/// What makes a simulation repeatable.
#[derive(Debug, Clone, Copy)]
pub struct Seeds {
    /// Chooses the condition, such as a room's size. The pieces of one recording share it.
    pub side: u64,
    /// Chooses the noise itself, which differs from piece to piece.
    pub piece: u64,
}

pub(crate) struct Draws {
    /// For the settings. Every piece must draw from it in the same order.
    pub side: StdRng,
    pub piece: StdRng,
}

impl Draws {
    pub fn new(seeds: Seeds) -> Self {
        Self {
            side: StdRng::seed_from_u64(seeds.side),
            piece: StdRng::seed_from_u64(!seeds.side ^ seeds.piece),
        }
    }

    pub fn setting(&mut self, range: Range<f32>) -> f32 {
        self.side.random_range(range)
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.side.random_bool(probability)
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.side.random_range(0..choices.len())]
    }

    pub fn white_noise(&mut self, length: usize) -> Vec<f32> {
        let sample = |_| self.piece.random::<f32>() - 0.5;
        (0..length).map(sample).collect()
    }
}
