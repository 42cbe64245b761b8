//! The dual problem over any kernel.

mod cache;
mod face;
mod kernel;
mod select;
mod smo;
mod solution;

pub use kernel::{Gram, KernelRows, TargetKernel};
pub(crate) use smo::{Optimum, optimise};
pub use solution::{Convergence, DualSolution};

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

impl<'a, K: KernelRows + ?Sized> TargetKernel<'a, K> {
    /// Trains the positives against the background.
    ///
    /// # Errors
    /// As for [`solve`].
    pub fn solve(&self, params: &Params) -> Result<DualSolution, Error> {
        solve(self, &self.labels(), params)
    }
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
