//! Conjugate gradients on the free coefficients.
//!
//! Steps on pairs find which coefficients lie between their bounds, but settle their values slowly,
//! and crawl where the kernel has low rank. Moving all of them at once cures both.

use crate::simd::vectorised;

/// Products with the kernel block that one descent may take.
const MAX_STEPS: usize = 100;

/// The values that one coefficient may take.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub low: f64,
    pub high: f64,
}

/// The problem restricted to some coefficients, whose sum stays fixed.
pub(super) struct Face {
    /// Their kernel matrix.
    pub kernel: Vec<f32>,
    pub beta: Vec<f64>,
    pub bounds: Vec<Bounds>,
    pub slope: Vec<f64>,
}

impl Face {
    /// Descends until the slopes agree within `tolerance` and returns the coefficients. One that
    /// reaches a bound stays there, and the descent restarts without it.
    pub fn descend(mut self, tolerance: f64) -> Vec<f64> {
        let mut free: Vec<usize> = (0..self.beta.len()).collect();
        let mut direction = vec![0.0; free.len()];
        let mut last_square = f64::INFINITY;
        for _ in 0..MAX_STEPS {
            let level = mean(&self.slope, &free);
            let residuals = || free.iter().map(|&k| self.slope[k] - level);
            if free.len() < 2 || residuals().all(|residual| residual.abs() <= tolerance / 4.0) {
                break;
            }
            let square: f64 = residuals().map(|residual| residual * residual).sum();
            for (&k, residual) in free.iter().zip(residuals()) {
                direction[k] = residual + square / last_square * direction[k];
            }
            // A long step would magnify any rounding error in the direction's sum.
            let drift = mean(&direction, &free);
            for &k in &free {
                direction[k] -= drift;
            }

            let change = self.times(&direction, &free);
            let curvature: f64 = free.iter().map(|&k| direction[k] * change[k]).sum();
            let best = if curvature > 0.0 {
                square / curvature
            } else {
                f64::INFINITY
            };
            let bound = |k: usize| {
                if direction[k] > 0.0 {
                    self.bounds[k].high
                } else {
                    self.bounds[k].low
                }
            };
            let room = |k: usize| ((bound(k) - self.beta[k]) / direction[k]).abs();
            let step = free.iter().map(|&k| room(k)).fold(best, f64::min);
            if !step.is_finite() {
                break;
            }
            let moved: Vec<f64> = (free.iter())
                .map(|&k| landing(self.beta[k] + step * direction[k], bound(k), step, room(k)))
                .collect();
            for (&k, beta) in free.iter().zip(moved) {
                self.beta[k] = beta;
                self.slope[k] -= step * change[k];
            }
            let before = free.len();
            free.retain(|&k| {
                self.bounds[k].low < self.beta[k] && self.beta[k] < self.bounds[k].high
            });
            last_square = if free.len() == before {
                square
            } else {
                f64::INFINITY
            };
        }
        self.beta
    }

    fn times(&self, direction: &[f64], free: &[usize]) -> Vec<f64> {
        let size = direction.len();
        let mut product = vec![0.0; size];
        for &k in free {
            add_row(&mut product, direction[k], &self.kernel[k * size..][..size]);
        }
        product
    }
}

/// Where a coefficient lands: at `moved`, or at its `bound` if the `step` uses up the `room` to it.
/// Rounding must not leave it just short, since that would change which rule gives the bias.
pub(super) fn landing(moved: f64, bound: f64, step: f64, room: f64) -> f64 {
    let reaches_bound = step * (1.0 + 1e-12) >= room;
    if reaches_bound { bound } else { moved }
}

/// `sum += factor·row`.
pub(super) fn add_row(sum: &mut [f64], factor: f64, row: &[f32]) {
    vectorised(
        #[inline(always)]
        || {
            sum.iter_mut()
                .zip(row)
                .for_each(|(sum, &value)| *sum += factor * f64::from(value))
        },
    );
}

fn mean(values: &[f64], among: &[usize]) -> f64 {
    among.iter().map(|&k| values[k]).sum::<f64>() / among.len() as f64
}
