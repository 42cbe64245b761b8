//! The ordinary two-class problem.

use super::{Background, Model};
use crate::dual::{check_problem, optimise};
use crate::params::{Budget, DEFAULT_MEMORY_BUDGET};
use crate::space::Space;
use crate::{Error, Matrix, Params};

/// Trains one linear C-SVC; `positive[i]` gives the class of row `i` of `examples`.
///
/// It holds a copy of the rows and at most [`DEFAULT_MEMORY_BUDGET`] of kernel values. As with
/// LIBSVM, time grows at least with the square of the number of rows.
///
/// # Errors
/// If a setting is invalid, a class is empty, there is not one label for each row, or the matrix
/// is past a limit.
pub fn train<'a>(
    examples: impl Into<Matrix<'a>>,
    positive: &[bool],
    params: &Params,
) -> Result<Model, Error> {
    let examples = examples.into().prepare()?;
    let examples = examples.view();
    check_problem(examples.rows(), positive, params)?;
    let all = Background::named(examples, "training", Budget(DEFAULT_MEMORY_BUDGET))?;
    let cache_values = all.budget.buffer_values(all.rows());
    Ok(match &all.space {
        Space::Dense(space) => {
            space.compute_gram();
            let optimum = optimise(space, positive, params, &[], cache_values)?;
            Model::of_dense(space, &optimum.solution, &[])
        }
        Space::Sparse(space) => {
            let optimum = optimise(space, positive, params, &[], cache_values)?;
            Model::of_sparse(space, &optimum.solution, &[])
        }
    })
}
