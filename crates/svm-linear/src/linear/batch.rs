//! Runs of targets that one thread trains together.

use std::collections::HashSet;
use std::ops::Range;

use crate::dual::{Optimum, optimise};
use crate::rows::Rows;
use crate::{Error, KernelRows, Params, TargetKernel};

/// Enough targets to keep a product with the background from waiting on memory.
const MAX_TARGETS: usize = 96;
/// Weights that one batch's models may hold: 16 MiB.
const MAX_WEIGHTS: usize = 4 << 20;
/// Distinct enrolment rows of a batch with several targets.
const MAX_ROWS: usize = 1024;

/// Cuts the targets into even batches, the same number for each thread, and cuts those further
/// where their products with the background would exceed `product_rows` rows.
pub(super) fn split(
    targets: &[&[usize]],
    columns: usize,
    product_rows: usize,
) -> Vec<Range<usize>> {
    let most = (MAX_WEIGHTS / columns.max(1))
        .min(product_rows)
        .clamp(1, MAX_TARGETS);
    let count = targets
        .len()
        .div_ceil(most)
        .max(1)
        .next_multiple_of(rayon::current_num_threads());
    let length = targets.len().div_ceil(count);
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut rows: HashSet<usize> = HashSet::new();
    for (index, &target) in targets.iter().enumerate() {
        rows.extend(target);
        match spans.last_mut() {
            Some(span) if span.len() < length && rows.len() <= product_rows.min(MAX_ROWS) => {
                span.end += 1
            }
            _ => {
                spans.push(index..index + 1);
                rows = target.iter().copied().collect();
            }
        }
    }
    spans
}

pub(super) struct Batch<'a> {
    pub enrolment: Rows<'a>,
    /// The distinct enrolment rows in use, ascending.
    pub rows: Vec<usize>,
    /// Each target's positives, as places in `rows`.
    pub targets: Vec<Vec<usize>>,
    pub params: &'a Params,
    /// Kernel values allowed in one buffer.
    pub buffer_values: usize,
}

impl<'a> Batch<'a> {
    pub fn new(
        enrolment: Rows<'a>,
        targets: &[&[usize]],
        params: &'a Params,
        buffer_values: usize,
    ) -> Self {
        let mut rows = targets.concat();
        rows.sort_unstable();
        rows.dedup();
        let place = |row: &usize| rows.partition_point(|other| other < row);
        let targets = targets
            .iter()
            .map(|target| target.iter().map(place).collect())
            .collect();
        Self {
            enrolment,
            rows,
            targets,
            params,
            buffer_values,
        }
    }

    /// Solves one target from `start` with the batch's settings.
    pub fn optimise(
        &self,
        kernel: &TargetKernel<impl KernelRows + ?Sized>,
        start: &[(usize, f64)],
    ) -> Result<Optimum, Error> {
        let labels = kernel.labels();
        optimise(kernel, &labels, self.params, start, self.buffer_values)
    }
}
