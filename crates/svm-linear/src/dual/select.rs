//! The solver's passes over all examples, written so that they vectorise.
//!
//! A search for the largest value stores an integer key for each example, takes the maximum and
//! then finds it: compilers vectorise integer maxima, but not floating-point ones with an index.
//! Nothing here sums across examples, so results do not depend on the vector width.

use crate::simd::vectorised;

/// The least curvature assumed along a step, as a share of the kernel's largest diagonal value.
pub(super) const MIN_CURVATURE: f32 = 1e-12;

/// The per-example state that the passes read.
pub(super) struct Selector {
    /// `yᵢ − Σ βⱼK(i, j)`: the objective's slope downhill as `βᵢ` rises.
    pub slope: Vec<f64>,
    /// 0 where `βᵢ` can rise, otherwise −∞.
    pub rise_bar: Vec<f32>,
    /// 0 where `βᵢ` can fall, otherwise −∞.
    pub fall_bar: Vec<f32>,
    /// The kernel's diagonal times `scale`.
    diagonal: Vec<f32>,
    /// Brings the largest diagonal value to 1, which keeps the keys inside the range of `f32`.
    pub scale: f32,
    keys: Vec<i32>,
}

/// How far the slopes are from the optimum, where `highest ≤ lowest`.
pub(super) struct Extremes {
    /// The example with the `highest` slope.
    pub rising: usize,
    /// The highest slope among the examples that can rise.
    pub highest: f64,
    /// The lowest slope among those that can fall.
    pub lowest: f64,
}

impl Selector {
    pub fn new(slope: Vec<f64>, mut diagonal: Vec<f32>) -> Self {
        let largest = diagonal
            .iter()
            .fold(0.0, |largest, value| value.abs().max(largest));
        let scale = if largest.is_normal() {
            largest.recip()
        } else {
            1.0
        };
        for value in &mut diagonal {
            *value *= scale;
        }
        let size = slope.len();
        Self {
            slope,
            rise_bar: vec![0.0; size],
            fall_bar: vec![0.0; size],
            diagonal,
            scale,
            keys: vec![0; size],
        }
    }

    pub fn extremes(&self) -> Extremes {
        let (mut index, mut highest, mut lowest) = (0, f64::NEG_INFINITY, f64::INFINITY);
        for (example, &slope) in self.slope.iter().enumerate() {
            if slope + f64::from(self.rise_bar[example]) > highest {
                (index, highest) = (example, slope);
            }
            lowest = lowest.min(slope - f64::from(self.fall_bar[example]));
        }
        Extremes {
            rising: index,
            highest,
            lowest,
        }
    }

    /// The example whose fall, paired with the rise of `rising`, gains most by a second-order
    /// estimate. `None` if no pair with `rising` violates optimality by more than `tolerance`.
    pub fn partner(&mut self, rising: usize, row: &[f32], tolerance: f64) -> Option<usize> {
        let (top, own, twice) = (self.slope[rising], self.diagonal[rising], 2.0 * self.scale);
        let size = self.keys.len();
        let (slope, bar) = (&self.slope[..size], &self.fall_bar[..size]);
        let (diagonal, row, keys) = (&self.diagonal[..size], &row[..size], &mut self.keys[..size]);
        let tolerance = tolerance as f32;
        vectorised(
            #[inline(always)]
            move || {
                let mut best = 0;
                for k in 0..size {
                    let gap = (top - slope[k]) as f32 + bar[k];
                    let curvature = own + diagonal[k] - twice * row[k];
                    let curvature = if curvature > MIN_CURVATURE {
                        curvature
                    } else {
                        MIN_CURVATURE
                    };
                    let gain = (gap * gap / curvature).to_bits() as i32;
                    keys[k] = if gap > tolerance { gain } else { 0 };
                    best = best.max(keys[k]);
                }
                (best > 0).then(|| position(keys, best))
            },
        )
    }

    /// Updates the slopes after `step` moved from the second row's example to the first's, and
    /// returns the next example to rise. Slopes are compared as `f32` offsets from `level`, which
    /// must be near the highest.
    pub fn advance(&mut self, step: f64, [rose, fell]: [&[f32]; 2], level: f64) -> usize {
        let size = self.keys.len();
        let (slope, bar) = (&mut self.slope[..size], &self.rise_bar[..size]);
        let (rose, fell, keys) = (&rose[..size], &fell[..size], &mut self.keys[..size]);
        vectorised(
            #[inline(always)]
            move || {
                let mut best = i32::MIN;
                for k in 0..size {
                    slope[k] -= step * (f64::from(rose[k]) - f64::from(fell[k]));
                    let bits = ((slope[k] - level) as f32 + bar[k]).to_bits() as i32;
                    // Reverses the order of negative floats, whose bits grow with their magnitude.
                    keys[k] = bits ^ ((bits >> 31) & i32::MAX);
                    best = best.max(keys[k]);
                }
                position(keys, best)
            },
        )
    }
}

/// The first place of `key`, which must occur.
#[inline(always)]
fn position(keys: &[i32], key: i32) -> usize {
    const CHUNK: usize = 32;
    let lacks = |chunk: &&[i32; CHUNK]| !chunk.iter().fold(false, |any, &k| any | (k == key));
    let start = CHUNK * keys.as_chunks().0.iter().take_while(lacks).count();
    start + keys[start..].iter().take_while(|&&k| k != key).count()
}
