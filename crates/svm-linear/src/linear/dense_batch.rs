//! Training against a dense background.
//!
//! Few background rows end up as support vectors, so most products of an enrolment row with the
//! background are wasted. Unless targets share their rows, each is solved on a small working set
//! instead. One product of all the batch's weight vectors with the background then shows which
//! rows a set is missing, until none is. Both ways end in [`WorkingSet::finish`].

use std::iter::zip;
use std::mem::take;

use super::Model;
use super::batch::Batch;
use super::working_set::WorkingSet;
use crate::dual::optimise;
use crate::space::{DenseRows, DenseSpace, gram, products, weighted_sum};
use crate::{DualSolution, Error, KernelRows, Params, TargetKernel};

/// Up to this many rows, a background is smaller than a working set and is always used whole.
const SMALL_BACKGROUND: usize = 256;
/// So is one with up to this many columns: its products are cheap, and a target often lies inside
/// it, which leaves the support vectors undetermined.
const NARROW_BACKGROUND: usize = 24;
/// Up to this many distinct enrolment rows for each target, all their products cost less than
/// the checks of working sets.
const SHARED_ROWS: usize = 3;
/// The tolerance of the solve that only ranks rows for a first working set.
const SEED_TOLERANCE: f64 = 0.1;
/// A first working set has this many rows for each support vector expected.
const SEED_FACTOR: usize = 3;
/// The support vectors expected when nothing is known.
const SEED_SUPPORT: usize = 32;

pub(super) fn train(space: &DenseSpace, batch: &Batch) -> Result<Vec<Model>, Error> {
    let enrolment = space.centred(batch.enrolment, &batch.rows);
    let shared = batch.rows.len() <= SHARED_ROWS * batch.targets.len();
    if always_whole(space) || (shared && space.gram().is_some()) {
        train_whole(space, batch, &enrolment)
    } else {
        train_by_working_sets(space, batch, &enrolment)
    }
}

fn always_whole(space: &DenseSpace) -> bool {
    space.size() <= SMALL_BACKGROUND || space.mean.len() <= NARROW_BACKGROUND
}

fn train_whole(
    space: &DenseSpace,
    batch: &Batch,
    enrolment: &DenseRows,
) -> Result<Vec<Model>, Error> {
    let cross = products(&enrolment.all(), &space.rows.all());
    let cross: Vec<&[f32]> = cross.chunks(space.size()).collect();
    (batch.targets.iter())
        .map(|target| {
            let positives = enrolment.pick(target);
            let cross: Vec<&[f32]> = target.iter().map(|&row| cross[row]).collect();
            let own = gram(&positives, false);
            let kernel = TargetKernel::new(space, cross.iter().copied(), &own)?;
            let optimum = batch.optimise(&kernel, &[])?;
            if always_whole(space) {
                return Ok(Model::of_dense(space, &optimum.solution, &positives));
            }
            WorkingSet::whole(space, positives, &cross, own).finish(batch, &optimum)
        })
        .collect()
}

/// A target's model on its present working set.
struct Attempt<'a> {
    target: usize,
    set: WorkingSet<'a>,
    solution: DualSolution,
    model: Model,
}

impl<'a> Attempt<'a> {
    /// Solves a set as soon as it is chosen, while its rows are still in the processor's cache.
    fn new(batch: &Batch, target: usize, set: WorkingSet<'a>) -> Result<Self, Error> {
        let optimum = set.solve(batch)?;
        Ok(Self {
            target,
            model: set.finish(batch, &optimum)?,
            solution: optimum.solution,
            set,
        })
    }
}

fn train_by_working_sets(
    space: &DenseSpace,
    batch: &Batch,
    enrolment: &DenseRows,
) -> Result<Vec<Model>, Error> {
    let background = space.rows.all();
    let mut pending = first_attempts(space, batch, enrolment)?;
    let mut done = Vec::with_capacity(pending.len());
    while !pending.is_empty() {
        let mut weights = DenseRows::zeros(pending.len(), space.mean.len());
        for (place, Attempt { model, .. }) in pending.iter().enumerate() {
            weights.row_mut(place)[..model.weights.len()].copy_from_slice(&model.weights);
        }
        let scores = products(&weights.all(), &background);
        for (mut attempt, scores) in zip(take(&mut pending), scores.chunks(space.size())) {
            if attempt.solution.convergence.converged && attempt.set.grow(&attempt.solution, scores)
            {
                pending.push(Attempt::new(batch, attempt.target, attempt.set)?);
            } else {
                done.push((attempt.target, attempt.model));
            }
        }
    }
    done.sort_by_key(|&(target, _)| target);
    Ok(done.into_iter().map(|(_, model)| model).collect())
}

/// The first working sets are guessed from the mean of each target's positives. With a Gram
/// matrix they are the rows nearest the margin when that mean is the only positive; without, the
/// rows most like it.
fn first_attempts<'a>(
    space: &'a DenseSpace,
    batch: &Batch,
    enrolment: &'a DenseRows,
) -> Result<Vec<Attempt<'a>>, Error> {
    let columns = space.mean.len();
    let mut means = DenseRows::zeros(batch.targets.len(), columns);
    for (place, target) in batch.targets.iter().enumerate() {
        let share = 1.0 / target.len() as f64;
        let terms: Vec<_> = target
            .iter()
            .map(|&row| (enrolment.row(row), share))
            .collect();
        means.row_mut(place)[..columns].copy_from_slice(&weighted_sum(&terms, columns));
    }
    let likeness = products(&means.all(), &space.rows.all());
    (batch
        .targets
        .iter()
        .zip(likeness.chunks(space.size()))
        .enumerate())
    .map(|(place, (target, likeness))| {
        let mut set = WorkingSet::empty(space, enrolment.pick(target));
        if space.gram().is_some() {
            let own = gram(&[means.row(place)], false);
            let kernel = TargetKernel::new(space, [likeness], &own)?;
            let params = Params {
                positive_weight: batch.params.positive_weight * target.len() as f64,
                tolerance: SEED_TOLERANCE,
                max_iterations: space.size() as u64,
                ..*batch.params
            };
            let rough = optimise(&kernel, &kernel.labels(), &params, &[], batch.buffer_values)?;
            let scores: Vec<f32> = rough.slope[..space.size()]
                .iter()
                .map(|&s| -s as f32)
                .collect();
            set.add_highest(
                &scores,
                SEED_FACTOR * rough.solution.support.len().max(SEED_SUPPORT),
            );
        } else {
            set.add_highest(likeness, SEED_FACTOR * SEED_SUPPORT);
        }
        Attempt::new(batch, place, set)
    })
    .collect()
}
