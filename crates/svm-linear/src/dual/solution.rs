//! What the solver returns.

use serde::{Deserialize, Serialize};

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
