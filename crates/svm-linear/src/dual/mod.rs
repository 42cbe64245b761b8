//! The dual problem over any kernel.

mod cache;
mod face;
mod kernel;
mod select;
mod smo;

use serde::{Deserialize, Serialize};

pub use kernel::{Gram, KernelRows, TargetKernel};
pub(crate) use smo::{Optimum, optimise};

use crate::error::{Error, check_shape};
use crate::params::Params;

/// Kernel values that [`solve`] caches: 128 MiB.
const CACHE_VALUES: usize = 32 << 20;

/// Trains a C-SVC on the examples of `kernel`; `positive[i]` gives the class of example `i`.
///
/// With `βᵢ = yᵢαᵢ`, it minimises `½ Σ βᵢβⱼK(i, j) − Σ αᵢ` subject to `Σ βᵢ = 0` and
/// `0 ≤ αᵢ ≤ Cᵢ`. It runs on the calling thread, asks only for the rows that it moves and caches
/// up to 128 MiB of them. The result depends on nothing but the arguments.
///
/// # Errors
/// If a setting is invalid, a class is empty, the labels and the kernel differ in size, or the
/// kernel gives a value that is not finite.
pub fn solve(
    kernel: &(impl KernelRows + ?Sized),
    positive: &[bool],
    params: &Params,
) -> Result<DualSolution, Error> {
    check_problem(kernel.size(), positive, params)?;
    Ok(optimise(kernel, positive, params, &[], CACHE_VALUES)?.solution)
}

pub(crate) fn check_problem(size: usize, positive: &[bool], params: &Params) -> Result<(), Error> {
    params.check()?;
    check_shape("labels, one for each example", size, positive.len())?;
    for (class, name) in [(true, "positive"), (false, "negative")] {
        if !positive.contains(&class) {
            return Err(Error::EmptyClass(name));
        }
    }
    Ok(())
}

/// A trained kernel SVM. The score of `x` is `Σ coefficients[s]·K(support[s], x) + bias`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DualSolution {
    /// The examples with a coefficient other than 0, ascending.
    pub support: Vec<usize>,
    /// `yᵢαᵢ` for each of them: above 0 for positives, below 0 for negatives.
    pub coefficients: Vec<f64>,
    /// The bias `b`, which is LIBSVM's `−rho`. When no coefficient lies strictly between its
    /// bounds, a range of biases is optimal, and this is its middle.
    pub bias: f64,
    /// The dual objective, as LIBSVM prints it. At the optimum it is minus the primal one.
    pub objective: f64,
    /// How the solver ended.
    pub convergence: Convergence,
}

impl DualSolution {
    /// Scores one test, given its kernel value with training example `i` as `kernel(i)`.
    /// A higher score means "positive".
    pub fn score(&self, mut kernel: impl FnMut(usize) -> f64) -> f64 {
        self.terms()
            .map(|(example, coefficient)| coefficient * kernel(example))
            .sum::<f64>()
            + self.bias
    }

    pub(crate) fn terms(&self) -> impl Iterator<Item = (usize, f64)> {
        self.support
            .iter()
            .copied()
            .zip(self.coefficients.iter().copied())
    }
}

/// How the solver ended.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Convergence {
    /// Whether `violation` reached the tolerance before the steps ran out. Where progress stalls,
    /// a violation within the rounding error of the `f32` kernel, and at most 1e-3, also counts.
    pub converged: bool,
    /// Steps of the final solve, each of which moves two coefficients.
    pub iterations: u64,
    /// The largest violation of the optimality (KKT) conditions by a pair of examples, in units
    /// of score.
    pub violation: f64,
}
