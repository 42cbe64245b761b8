//! One target's problem restricted to some rows of a dense background.

use super::Model;
use super::batch::Batch;
use crate::dual::Optimum;
use crate::space::{DenseSpace, gram, products};
use crate::{DualSolution, Error, KernelRows, TargetKernel};

/// A row this close in score to one that matters may matter too: it covers the rounding of `f32`
/// products, in units of the margin.
const SCORE_SLACK: f32 = 1e-4;
/// The fewest rows that a set grows by.
const MIN_GROWTH: usize = 48;

/// Examples are numbered as in [`TargetKernel`]: the members, then the positives.
pub(super) struct WorkingSet<'a> {
    space: &'a DenseSpace,
    positives: Vec<&'a [f32]>,
    /// Positives × positives.
    own: Vec<f32>,
    /// Background rows, in the order they joined.
    members: Vec<usize>,
    /// Each positive's products with the members.
    cross: Vec<Vec<f32>>,
    /// Where the next solve starts.
    start: Vec<(usize, f64)>,
}

impl<'a> WorkingSet<'a> {
    pub fn empty(space: &'a DenseSpace, positives: Vec<&'a [f32]>) -> Self {
        let (own, cross) = (gram(&positives, false), vec![Vec::new(); positives.len()]);
        Self {
            space,
            positives,
            own,
            members: Vec::new(),
            cross,
            start: Vec::new(),
        }
    }

    /// The set of all background rows, whose products are known.
    pub fn whole(
        space: &'a DenseSpace,
        positives: Vec<&'a [f32]>,
        cross: &[&[f32]],
        own: Vec<f32>,
    ) -> Self {
        let cross = cross.iter().map(|row| row.to_vec()).collect();
        Self {
            space,
            positives,
            own,
            members: (0..space.size()).collect(),
            cross,
            start: Vec::new(),
        }
    }

    /// Adds up to `count` rows: those outside the set with the highest scores.
    pub fn add_highest(&mut self, scores: &[f32], count: usize) {
        let mut rows = self.outsiders();
        if count < rows.len() {
            rows.select_nth_unstable_by(count, |&a, &b| scores[b].total_cmp(&scores[a]));
            rows.truncate(count);
            rows.sort_unstable();
        }
        if rows.is_empty() {
            return;
        }
        let block = products(&self.positives, &self.space.rows.pick(&rows));
        for (cross, added) in self.cross.iter_mut().zip(block.chunks(rows.len())) {
            cross.extend_from_slice(added);
        }
        self.members.extend(rows);
    }

    /// Given the score of every background row under `solution`, adds rows if any is missing and
    /// says whether it did.
    ///
    /// None is missing once the highest-scoring row that is no support vector is a member. It is
    /// outside the margin, so all other rows are; and it is the row that limits the bias when no
    /// support vector is free.
    pub fn grow(&mut self, solution: &DualSolution, scores: &[f32]) -> bool {
        let before = self.members.len();
        let idle = self
            .idle(solution)
            .map(|member| scores[self.members[member]]);
        let bar = idle.fold(f32::NEG_INFINITY, f32::max) - SCORE_SLACK;
        let missing = self
            .outsiders()
            .into_iter()
            .filter(|&row| scores[row] >= bar)
            .count();
        if missing == 0 {
            return false;
        }
        self.add_highest(scores, missing.min(before / 2) + MIN_GROWTH);
        let shift = |example| {
            if example < before {
                0
            } else {
                self.members.len() - before
            }
        };
        self.start = solution
            .terms()
            .map(|(example, beta)| (example + shift(example), beta))
            .collect();
        true
    }

    pub fn solve(&self, batch: &Batch) -> Result<Optimum, Error> {
        self.solve_on(batch, &self.members, &self.cross, &self.start)
    }

    /// Solves again from zero on the support vectors of `optimum` and the next row behind them,
    /// in background order. However those rows were found, the same rows give the same model bit
    /// for bit.
    pub fn finish(&self, batch: &Batch, optimum: &Optimum) -> Result<Model, Error> {
        let Optimum { solution, slope } = optimum;
        let next = self
            .idle(solution)
            .min_by(|&a, &b| slope[a].total_cmp(&slope[b]));
        let support = solution
            .support
            .iter()
            .copied()
            .filter(|&k| k < self.members.len());
        let mut kept: Vec<usize> = support.chain(next).collect();
        kept.sort_unstable_by_key(|&member| self.members[member]);
        let rows: Vec<usize> = kept.iter().map(|&member| self.members[member]).collect();
        let cross: Vec<Vec<f32>> = self
            .cross
            .iter()
            .map(|all| kept.iter().map(|&member| all[member]).collect())
            .collect();
        let mut last = self.solve_on(batch, &rows, &cross, &[])?.solution;
        if !solution.convergence.converged {
            last.convergence = solution.convergence;
        }
        for example in &mut last.support {
            *example = rows
                .get(*example)
                .copied()
                .unwrap_or_else(|| *example - rows.len() + self.space.size());
        }
        Ok(Model::of_dense(self.space, &last, &self.positives))
    }

    fn solve_on(
        &self,
        batch: &Batch,
        rows: &[usize],
        cross: &[Vec<f32>],
        start: &[(usize, f64)],
    ) -> Result<Optimum, Error> {
        let part = Part::new(self.space, rows, batch.buffer_values);
        batch.optimise(
            &TargetKernel::new(&part, cross.iter().map(Vec::as_slice), &self.own)?,
            start,
        )
    }

    /// The members that are not support vectors.
    fn idle(&self, solution: &DualSolution) -> impl Iterator<Item = usize> {
        (0..self.members.len()).filter(|member| solution.support.binary_search(member).is_err())
    }

    fn outsiders(&self) -> Vec<usize> {
        let mut inside = vec![false; self.space.size()];
        for &row in &self.members {
            inside[row] = true;
        }
        (0..inside.len()).filter(|&row| !inside[row]).collect()
    }
}

/// The kernel among some background rows: read from the background's Gram matrix, or else computed
/// at once if it fits, or else row by row.
struct Part<'a> {
    space: &'a DenseSpace,
    rows: &'a [usize],
    block: Option<Vec<f32>>,
}

impl<'a> Part<'a> {
    fn new(space: &'a DenseSpace, rows: &'a [usize], buffer_values: usize) -> Self {
        let compute = space.gram().is_none() && rows.len().pow(2) <= buffer_values;
        Self {
            space,
            rows,
            block: compute.then(|| gram(&space.rows.pick(rows), false)),
        }
    }
}

impl KernelRows for Part<'_> {
    fn size(&self) -> usize {
        self.rows.len()
    }

    fn diagonal(&self, index: usize) -> f32 {
        self.space.diagonal(self.rows[index])
    }

    fn fill_row(&self, index: usize, row: &mut [f32]) {
        let (vectors, size) = (&self.space.rows, self.space.size());
        if let Some(block) = &self.block {
            row.copy_from_slice(&block[index * row.len()..][..row.len()]);
        } else if let Some(gram) = self.space.gram() {
            let whole = &gram[self.rows[index] * size..][..size];
            for (value, &other) in row.iter_mut().zip(self.rows) {
                *value = whole[other];
            }
        } else {
            row.copy_from_slice(&products(
                &[vectors.row(self.rows[index])],
                &vectors.pick(self.rows),
            ));
        }
    }
}
