//! A trained linear model.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::weigh::weigh;
use crate::rows::Row;
use crate::space::{DenseSpace, SparseSpace, weighted_sum};
use crate::{Convergence, DualSolution, Error, KernelRows, Matrix};

/// A linear SVM. The score of `x` is `weights·x + bias`; higher means "positive".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// One weight for each column.
    pub weights: Vec<f32>,
    /// The unregularised bias.
    pub bias: f64,
    /// The dual objective, as in [`DualSolution::objective`].
    pub objective: f64,
    /// The number of training examples that the weights are made of.
    pub support_vectors: usize,
    /// How the solver ended.
    pub convergence: Convergence,
}

impl Model {
    /// The score of each row of `tests`, summed in `f64`. It equals, bit for bit, what
    /// [`Background::score_pairs`](crate::Background::score_pairs) gives for this model and row.
    ///
    /// # Errors
    /// If `tests` has another width than the model, or holds a value that is out of range.
    pub fn score<'a>(&self, tests: impl Into<Matrix<'a>>) -> Result<Vec<f64>, Error> {
        let tests = tests.into().prepare()?;
        let tests = tests.view();
        tests.check("test", self.weights.len(), |_| true)?;
        let weights = self.weights.as_chunks::<1>().0;
        let score = |row| weigh(weights, tests.row(row))[0] + self.bias;
        Ok((0..tests.rows()).into_par_iter().map(score).collect())
    }

    /// Sums the support vectors; examples past the background's are `positives`.
    pub(super) fn of_dense(
        space: &DenseSpace,
        solution: &DualSolution,
        positives: &[&[f32]],
    ) -> Self {
        let row = |example: usize| match example.checked_sub(space.size()) {
            Some(positive) => positives[positive],
            None => space.rows.row(example),
        };
        let terms = Vec::from_iter(solution.terms().map(|(example, beta)| (row(example), beta)));
        let weights = weighted_sum(&terms, space.mean.len());
        Self::new(weights, &space.mean, solution)
    }

    /// The same for a sparse background.
    pub(super) fn of_sparse(
        space: &SparseSpace,
        solution: &DualSolution,
        positives: &[Row],
    ) -> Self {
        let mut sum = vec![0.0; space.mean.len()];
        for (example, beta) in solution.terms() {
            let row = match example.checked_sub(space.size()) {
                Some(positive) => positives[positive],
                None => space.row(example),
            };
            row.for_each(|column, value| sum[column] += beta * f64::from(value));
        }
        let weights = sum.iter().map(|&weight| weight as f32).collect();
        Self::new(weights, &space.mean, solution)
    }

    /// Moves a solution found about `mean` back to the origin. The bias is corrected with the
    /// rounded weights, so their rounding error meets only `x − mean`.
    fn new(weights: Vec<f32>, mean: &[f64], solution: &DualSolution) -> Self {
        let at_mean: f64 = weights
            .iter()
            .zip(mean)
            .map(|(&w, mean)| f64::from(w) * mean)
            .sum();
        Self {
            weights,
            bias: solution.bias - at_mean,
            objective: solution.objective,
            support_vectors: solution.support.len(),
            convergence: solution.convergence,
        }
    }
}
