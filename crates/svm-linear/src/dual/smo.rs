//! Sequential minimal optimisation with second-order pair selection, the method of LIBSVM.
//!
//! The variables are `βᵢ = yᵢαᵢ`, in `[0, Cᵢ]` for positives and `[−Cᵢ, 0]` for negatives. A step
//! raises one and lowers another by the same amount, which keeps `Σ βᵢ = 0`.

use super::cache::RowCache;
use super::select::{MIN_CURVATURE, Selector};
use super::{Convergence, DualSolution, KernelRows};
use crate::{Error, Params};

/// A coefficient this close to a bound, relative to the step that took it there, is on the bound.
/// Otherwise rounding would decide which rule gives the bias.
const BOUND_SLACK: f64 = 1e-12;

/// A solution with the state that callers need to extend it.
pub(crate) struct Optimum {
    pub solution: DualSolution,
    /// `yᵢ − Σ βⱼK(i, j)`: among negatives, the lower it is, the higher the example scores.
    pub slope: Vec<f64>,
}

/// Solves a checked problem from the feasible `(example, β)` pairs of `start`, caching at most
/// `cache_values` kernel values.
pub(crate) fn optimise(
    kernel: &(impl KernelRows + ?Sized),
    positive: &[bool],
    params: &Params,
    start: &[(usize, f64)],
    cache_values: usize,
) -> Result<Optimum, Error> {
    let mut cache = RowCache::new(kernel, cache_values);
    let mut state = State::new(kernel, positive, params)?;
    for &(example, beta) in start {
        state.set(example, beta);
        for (slope, &value) in state.selector.slope.iter_mut().zip(cache.load(example)?) {
            *slope -= beta * f64::from(value);
        }
    }
    let mut iterations = 0;
    // The selector compares in f32, so its verdict is confirmed in f64 with a little to spare.
    let threshold = 0.99 * params.tolerance;
    loop {
        let (mut rising, highest, lowest) = state.selector.extremes();
        let violation = (highest - lowest).max(0.0);
        let converged = violation <= params.tolerance;
        let before = iterations;
        while !converged && iterations < params.max_iterations {
            let Some(falling) = state
                .selector
                .partner(rising, cache.load(rising)?, threshold)
            else {
                break;
            };
            rising = state.step(rising, falling, cache.load_pair(rising, falling)?);
            iterations += 1;
        }
        if iterations == before {
            let convergence = Convergence {
                converged,
                iterations,
                violation,
            };
            return Ok(state.finish(highest, lowest, convergence));
        }
    }
}

struct State<'a> {
    positive: &'a [bool],
    params: &'a Params,
    beta: Vec<f64>,
    selector: Selector,
}

impl<'a> State<'a> {
    fn new(
        kernel: &(impl KernelRows + ?Sized),
        positive: &'a [bool],
        params: &'a Params,
    ) -> Result<Self, Error> {
        let size = positive.len();
        let diagonal: Vec<f32> = (0..size).map(|example| kernel.diagonal(example)).collect();
        if let Some(example) = diagonal.iter().position(|value| !value.is_finite()) {
            return Err(Error::Kernel(example));
        }
        let labels = positive
            .iter()
            .map(|&positive| if positive { 1.0 } else { -1.0 })
            .collect();
        let selector = Selector::new(labels, diagonal);
        let mut state = Self {
            positive,
            params,
            beta: vec![0.0; size],
            selector,
        };
        (0..size).for_each(|example| state.set(example, 0.0));
        Ok(state)
    }

    fn range(&self, example: usize) -> (f64, f64) {
        if self.positive[example] {
            (0.0, self.params.bound(true))
        } else {
            (-self.params.bound(false), 0.0)
        }
    }

    fn set(&mut self, example: usize, beta: f64) {
        let (low, high) = self.range(example);
        let bar = |open| if open { 0.0 } else { f32::NEG_INFINITY };
        self.beta[example] = beta;
        self.selector.rise_bar[example] = bar(beta < high);
        self.selector.fall_bar[example] = bar(beta > low);
    }

    /// Takes the best feasible step on a pair and returns the next example to rise.
    fn step(&mut self, rising: usize, falling: usize, rows: [&[f32]; 2]) -> usize {
        let level = self.selector.slope[rising];
        let along = |k: usize| f64::from(rows[0][k]) - f64::from(rows[1][k]);
        let least = f64::from(MIN_CURVATURE) / f64::from(self.selector.scale);
        let curvature = (along(rising) - along(falling)).max(least);
        let (high, low) = (self.range(rising).1, self.range(falling).0);
        let (headroom, footroom) = (high - self.beta[rising], self.beta[falling] - low);
        let step = ((level - self.selector.slope[falling]) / curvature)
            .min(headroom)
            .min(footroom);
        let reach = step * (1.0 + BOUND_SLACK);
        self.set(
            rising,
            if reach >= headroom {
                high
            } else {
                self.beta[rising] + step
            },
        );
        self.set(
            falling,
            if reach >= footroom {
                low
            } else {
                self.beta[falling] - step
            },
        );
        self.selector.advance(step, rows, level)
    }

    /// A free example lies on its margin, so its slope is the bias; these are averaged. With none,
    /// every bias from `highest` to `lowest` is optimal and the middle is taken.
    fn finish(self, highest: f64, lowest: f64, convergence: Convergence) -> Optimum {
        let Selector {
            slope,
            rise_bar,
            fall_bar,
            ..
        } = self.selector;
        let support: Vec<usize> = (0..slope.len()).filter(|&k| self.beta[k] != 0.0).collect();
        let (mut objective, mut free_sum, mut free) = (0.0, 0.0, 0.0);
        for &k in &support {
            objective -= 0.5 * (self.beta[k].abs() + self.beta[k] * slope[k]);
            if rise_bar[k] == 0.0 && fall_bar[k] == 0.0 {
                free_sum += slope[k];
                free += 1.0;
            }
        }
        let bias = if free > 0.0 {
            free_sum / free
        } else {
            f64::midpoint(highest, lowest)
        };
        let coefficients = support.iter().map(|&k| self.beta[k]).collect();
        let solution = DualSolution {
            support,
            coefficients,
            bias,
            objective,
            convergence,
        };
        Optimum { solution, slope }
    }
}
