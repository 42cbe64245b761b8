//! Sequential minimal optimisation with second-order pair selection, the method of LIBSVM.
//!
//! The variables are `βᵢ = yᵢαᵢ`, in `[0, Cᵢ]` for positives and `[−Cᵢ, 0]` for negatives. A step
//! raises one and lowers another by the same amount, which keeps `Σ βᵢ = 0`. Rounds of such steps
//! alternate with a descent on all free coefficients.

use super::cache::RowCache;
use super::face::{Bounds, Face, add_row, landing};
use super::select::{Extremes, MIN_CURVATURE, Selector};
use super::{Convergence, DualSolution, KernelRows};
use crate::{Error, Params};

/// A round takes this many steps, and two more for each support vector.
const ROUND_STEPS: usize = 16;
/// The most coefficients in one descent; their kernel block takes 4 MiB.
const MAX_FACE: usize = 1024;
/// Rounds after which a violation within the kernel's rounding error is accepted.
const PATIENCE: usize = 30;
/// No larger violation is put down to rounding. It is LIBSVM's default tolerance.
const MAX_NOISE: f64 = 1e-3;

/// The selector compares in `f32`, so it is held to a little less than the tolerance.
const SELECTOR_SHARE: f64 = 0.99;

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
    state.assign(start.iter().copied(), &mut cache)?;
    let (mut iterations, mut rounds) = (0, 0);
    loop {
        let noise = if rounds < PATIENCE {
            0.0
        } else {
            state.noise()
        };
        let tolerance = params.tolerance.max(noise);
        let Extremes {
            mut rising,
            highest,
            lowest,
        } = state.selector.extremes();
        let violation = (highest - lowest).max(0.0);
        let converged = violation <= tolerance;
        let mut steps = 0;
        while !converged && iterations < params.max_iterations {
            let row = cache.load(rising)?;
            let Some(falling) = state
                .selector
                .partner(rising, row, SELECTOR_SHARE * tolerance)
            else {
                break;
            };
            rising = state.step(rising, falling, cache.load_pair(rising, falling)?);
            iterations += 1;
            steps += 1;
            if steps >= ROUND_STEPS + 2 * state.support {
                state.descend(tolerance, &mut cache)?;
                break;
            }
        }
        if steps == 0 {
            let convergence = Convergence {
                converged,
                iterations,
                violation,
            };
            return Ok(state.finish(highest, lowest, convergence));
        }
        rounds += 1;
    }
}

struct State<'a> {
    positive: &'a [bool],
    params: &'a Params,
    beta: Vec<f64>,
    /// How many coefficients are not 0.
    support: usize,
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
            support: 0,
            selector,
        };
        for example in 0..size {
            state.set(example, 0.0);
        }
        Ok(state)
    }

    fn bounds(&self, example: usize) -> Bounds {
        let positive = self.positive[example];
        let cost = self.params.bound(positive);
        let (low, high) = if positive { (0.0, cost) } else { (-cost, 0.0) };
        Bounds { low, high }
    }

    /// The examples strictly between their bounds.
    fn free(&self) -> Vec<usize> {
        let Selector {
            rise_bar, fall_bar, ..
        } = &self.selector;
        (0..self.beta.len())
            .filter(|&k| rise_bar[k] + fall_bar[k] == 0.0)
            .collect()
    }

    /// Sets a coefficient, leaving the slopes to the caller.
    fn set(&mut self, example: usize, beta: f64) {
        let Bounds { low, high } = self.bounds(example);
        let bar = |open| if open { 0.0 } else { f32::NEG_INFINITY };
        self.support += usize::from(beta != 0.0);
        self.support -= usize::from(self.beta[example] != 0.0);
        self.beta[example] = beta;
        self.selector.rise_bar[example] = bar(beta < high);
        self.selector.fall_bar[example] = bar(beta > low);
    }

    /// Sets coefficients and updates the slopes.
    fn assign(
        &mut self,
        values: impl Iterator<Item = (usize, f64)>,
        cache: &mut RowCache<impl KernelRows + ?Sized>,
    ) -> Result<(), Error> {
        for (example, beta) in values {
            add_row(
                &mut self.selector.slope,
                self.beta[example] - beta,
                cache.load(example)?,
            );
            self.set(example, beta);
        }
        Ok(())
    }

    /// Takes the best feasible step on a pair and returns the next example to rise.
    fn step(&mut self, rising: usize, falling: usize, rows: [&[f32]; 2]) -> usize {
        let level = self.selector.slope[rising];
        let along = |k: usize| f64::from(rows[0][k]) - f64::from(rows[1][k]);
        let least = f64::from(MIN_CURVATURE) / f64::from(self.selector.scale);
        let curvature = (along(rising) - along(falling)).max(least);
        let (high, low) = (self.bounds(rising).high, self.bounds(falling).low);
        let (headroom, footroom) = (high - self.beta[rising], self.beta[falling] - low);
        let step = ((level - self.selector.slope[falling]) / curvature)
            .min(headroom)
            .min(footroom);
        let raised = landing(self.beta[rising] + step, high, step, headroom);
        self.set(rising, raised);
        let lowered = landing(self.beta[falling] - step, low, step, footroom);
        self.set(falling, lowered);
        self.selector.advance(step, rows, level)
    }

    fn descend(
        &mut self,
        tolerance: f64,
        cache: &mut RowCache<impl KernelRows + ?Sized>,
    ) -> Result<(), Error> {
        let free = self.free();
        if !(3..=MAX_FACE).contains(&free.len()) {
            return Ok(());
        }
        let mut kernel = Vec::with_capacity(free.len().pow(2));
        for &example in &free {
            let row = cache.load(example)?;
            kernel.extend(free.iter().map(|&k| row[k]));
        }
        let face = Face {
            kernel,
            beta: free.iter().map(|&k| self.beta[k]).collect(),
            bounds: free.iter().map(|&k| self.bounds(k)).collect(),
            slope: free.iter().map(|&k| self.selector.slope[k]).collect(),
        };
        self.assign(free.into_iter().zip(face.descend(tolerance)), cache)
    }

    /// The error that rounding the kernel to `f32` puts into a slope. A kernel of low rank is
    /// indefinite at this level, and chasing a smaller violation there fits the rounding.
    fn noise(&self) -> f64 {
        let norm = self.beta.iter().map(|beta| beta * beta).sum::<f64>().sqrt();
        (f64::from(f32::EPSILON) * norm / f64::from(self.selector.scale)).min(MAX_NOISE)
    }

    /// A free example lies on its margin, so its slope is the bias; these are averaged. With none,
    /// every bias from `highest` to `lowest` is optimal and the middle is taken.
    fn finish(self, highest: f64, lowest: f64, convergence: Convergence) -> Optimum {
        let (free, beta, slope) = (self.free(), self.beta, self.selector.slope);
        let bias = match free.len() {
            0 => f64::midpoint(highest, lowest),
            count => free.iter().map(|&k| slope[k]).sum::<f64>() / count as f64,
        };
        let support: Vec<usize> = (0..beta.len()).filter(|&k| beta[k] != 0.0).collect();
        let objective = support
            .iter()
            .map(|&k| -0.5 * (beta[k].abs() + beta[k] * slope[k]))
            .sum();
        let coefficients = support.iter().map(|&k| beta[k]).collect();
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
