//! The shared negatives, and training many targets against them.

use std::fmt;

use rayon::prelude::*;

use super::batch::{Batch, split};
use super::scoring::{Trial, score_trials};
use super::{Model, dense_batch, sparse_batch};
use crate::error::Error;
use crate::params::{Budget, DEFAULT_MEMORY_BUDGET, Params};
use crate::rows::Rows;
use crate::space::Space;
use crate::trials::{Scores, check_targets, places_by_target};
use crate::{Convergence, Matrix};

/// Below this mean squared distance, products lose digits to underflow.
const MIN_SPREAD: f64 = 1e-28;

/// The negatives that many targets are trained against.
///
/// It holds a copy of the rows: dense and centred if at least an eighth of the values are not 0,
/// otherwise sparse. Their Gram matrix is computed when enough targets have come to repay it, and is
/// then kept for later calls, whatever their [`Params`]. Work runs on the current rayon pool.
pub struct Background {
    pub(super) space: Space,
    pub(super) budget: Budget,
}

impl Background {
    /// Takes each row of `matrix` as a negative, with the [`DEFAULT_MEMORY_BUDGET`].
    ///
    /// # Errors
    /// If the matrix has no rows or is past a limit.
    pub fn new<'a>(matrix: impl Into<Matrix<'a>>) -> Result<Self, Error> {
        Self::with_memory_budget(matrix, DEFAULT_MEMORY_BUDGET)
    }

    /// Like [`new`](Self::new), holding at most about `bytes` of kernel values over all threads.
    /// The Gram matrix is kept only if it fits in three quarters of that. Copies of the rows, the
    /// models and the few kernel rows that one target cannot do without come on top.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_memory_budget<'a>(
        matrix: impl Into<Matrix<'a>>,
        bytes: usize,
    ) -> Result<Self, Error> {
        Self::named(matrix.into().prepare()?.view(), "background", Budget(bytes))
    }

    pub(super) fn named(matrix: Rows, name: &'static str, budget: Budget) -> Result<Self, Error> {
        if matrix.rows() == 0 {
            return Err(Error::EmptyClass(name));
        }
        matrix.check(name, matrix.columns(), |_| true)?;
        let background = Self {
            space: Space::new(matrix, budget.holds_gram(matrix.rows())),
            budget,
        };
        match background.mean_squared_distance() {
            spread if spread > 0.0 && spread < MIN_SPREAD => Err(Error::Underflow(spread)),
            _ => Ok(background),
        }
    }

    /// The number of negatives.
    pub fn rows(&self) -> usize {
        self.space.squared_distances().len()
    }

    /// The number of features.
    pub fn columns(&self) -> usize {
        self.space.mean().len()
    }

    /// The mean of `‖x − mean‖²` over the rows; 0 if they are all the same. A cost of `c` divided
    /// by this gives the same scores however the features are scaled as a whole.
    pub fn mean_squared_distance(&self) -> f64 {
        self.space.squared_distances().iter().sum::<f64>() / self.rows() as f64
    }

    /// Trains one model for each target. A target lists its positives as rows of `enrolment`;
    /// targets may share rows, and are fastest when those that do are listed together.
    ///
    /// Every model has a dense weight vector. To score many wide models without holding them all,
    /// use [`score_pairs`](Self::score_pairs).
    ///
    /// # Errors
    /// If a setting is invalid, a target is empty or names a missing row, or `enrolment` has
    /// another width than the background or a value out of range in a row that is used.
    pub fn train<'a>(
        &self,
        enrolment: impl Into<Matrix<'a>>,
        targets: &[impl AsRef<[usize]>],
        params: &Params,
    ) -> Result<Vec<Model>, Error> {
        let enrolment = enrolment.into().prepare()?;
        let enrolment = enrolment.view();
        let targets = self.check_enrolment(enrolment, targets, params)?;
        let batches = self.map_batches(enrolment, &targets, params, |_, models| models)?;
        Ok(batches.into_iter().flatten().collect())
    }

    /// Trains the targets as [`train`](Self::train) does and scores each `(target, row of tests)`
    /// pair. Models are dropped as soon as they are scored. A test row that neighbouring targets
    /// share is scored for several at once; pairs that are not listed cost nothing otherwise.
    ///
    /// # Errors
    /// As for [`train`](Self::train), likewise for `tests`, and if a pair names a missing target
    /// or row.
    pub fn score_pairs<'a, 'b>(
        &self,
        enrolment: impl Into<Matrix<'a>>,
        targets: &[impl AsRef<[usize]>],
        tests: impl Into<Matrix<'b>>,
        pairs: &[(usize, usize)],
        params: &Params,
    ) -> Result<Scores, Error> {
        let (enrolment, tests) = (enrolment.into().prepare()?, tests.into().prepare()?);
        let (enrolment, tests) = (enrolment.view(), tests.view());
        let targets = self.check_enrolment(enrolment, targets, params)?;
        let places = places_by_target(pairs, targets.len(), tests.rows())?;
        let mut tested = vec![false; tests.rows()];
        pairs.iter().for_each(|&(_, test)| tested[test] = true);
        tests.check("test", self.columns(), |row| tested[row])?;

        let needed: Vec<usize> = (0..targets.len())
            .filter(|&t| !places[t].is_empty())
            .collect();
        let lists: Vec<&[usize]> = needed.iter().map(|&target| targets[target]).collect();
        let batches = self.map_batches(enrolment, &lists, params, |first, models| {
            let mut trials = Vec::new();
            for (model, &target) in needed[first..][..models.len()].iter().enumerate() {
                for &place in &places[target] {
                    let test = pairs[place].1;
                    trials.push(Trial { place, model, test });
                }
            }
            let endings: Vec<Convergence> = models.iter().map(|model| model.convergence).collect();
            (score_trials(&models, tests, &trials), endings)
        })?;

        let (mut scores, mut convergence) = (vec![0.0; pairs.len()], vec![None; targets.len()]);
        for &(place, score) in batches.iter().flat_map(|(scored, _)| scored) {
            scores[place] = score;
        }
        for (&target, &ending) in needed
            .iter()
            .zip(batches.iter().flat_map(|(_, endings)| endings))
        {
            convergence[target] = Some(ending);
        }
        Ok(Scores {
            scores,
            convergence,
        })
    }

    fn check_enrolment<'t>(
        &self,
        enrolment: Rows,
        targets: &'t [impl AsRef<[usize]>],
        params: &Params,
    ) -> Result<Vec<&'t [usize]>, Error> {
        params.check()?;
        let targets = check_targets(targets, enrolment.rows())?;
        let mut used = vec![false; enrolment.rows()];
        targets
            .iter()
            .copied()
            .flatten()
            .for_each(|&row| used[row] = true);
        enrolment.check("enrolment", self.columns(), |row| used[row])?;
        Ok(targets)
    }

    /// Trains batches in parallel, passing each one's first target number and models to `finish`.
    fn map_batches<T: Send>(
        &self,
        enrolment: Rows,
        targets: &[&[usize]],
        params: &Params,
        finish: impl Fn(usize, Vec<Model>) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        if let Space::Dense(space) = &self.space {
            space.expect_targets(targets.len());
        }
        let buffer_values = self.budget.buffer_values(self.rows());
        split(targets, self.columns(), buffer_values / self.rows())
            .into_par_iter()
            .with_max_len(1)
            .map(|span| {
                let batch = Batch::new(enrolment, &targets[span.clone()], params, buffer_values);
                let models = match &self.space {
                    Space::Dense(space) => dense_batch::train(space, &batch),
                    Space::Sparse(space) => sparse_batch::train(space, &batch),
                }?;
                Ok(finish(span.start, models))
            })
            .collect()
    }
}

impl fmt::Debug for Background {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Background")
            .field("rows", &self.rows())
            .field("columns", &self.columns())
            .finish_non_exhaustive()
    }
}
