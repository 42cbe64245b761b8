//! Sparse rows in single precision, with a bit for each column in place of an index.
//!
//! The product of two rows is summed run by run, and within a run in the order of the columns, by
//! fused multiply-adds. Zeros change no such sum, so a product has the same bits alone or in a
//! block, either way round, and on any processor.

use serde::{Deserialize, Serialize};

use super::{packed, vectorised};
use crate::matrix::{self, Matrix};

/// The columns that one mask covers.
pub(super) const RUN: usize = u64::BITS as usize;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct MaskedRows {
    pub columns: usize,
    /// Where each row starts, and where the last one ends.
    starts: Vec<Start>,
    /// For each run that has values, its first column over [`RUN`].
    #[serde(with = "packed")]
    places: Vec<u32>,
    /// For each of those runs, the columns that have values.
    #[serde(with = "packed")]
    masks: Vec<u64>,
    #[serde(with = "packed")]
    values: Vec<f32>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Start {
    run: usize,
    value: usize,
}

/// The values that one row has in [`RUN`] neighbouring columns.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub place: usize,
    pub mask: u64,
    pub values: &'a [f32],
}

impl MaskedRows {
    /// No rows yet.
    pub fn new(columns: usize) -> Self {
        Self {
            columns,
            starts: vec![Start::default()],
            places: Vec::new(),
            masks: Vec::new(),
            values: Vec::new(),
        }
    }

    pub fn from_sparse(source: &Matrix) -> Self {
        let mut rows = Self::new(source.cols());
        rows.values.reserve_exact(source.nnz());
        for index in 0..source.rows() {
            let (columns, values) = matrix::row(source, index);
            rows.push(columns, values.iter().copied());
        }
        rows
    }

    /// Adds a row that has one value in each of these ascending columns.
    pub fn push(&mut self, columns: &[u32], values: impl IntoIterator<Item = f32>) {
        let first = self.masks.len();
        let most = columns.len().min(self.columns.div_ceil(RUN));
        self.places.resize(first + most, 0);
        self.masks.resize(first + most, 0);
        let (places, masks) = (&mut self.places[first..], &mut self.masks[first..]);
        let (mut count, mut place, mut mask) = (0, u32::MAX, 0);
        for &column in columns {
            // Written for every column: a branch at the end of a run would be unpredictable.
            let is_new = column / RUN as u32 != place;
            place = column / RUN as u32;
            mask = if is_new { 0 } else { mask } | 1 << (column as usize % RUN);
            count += usize::from(is_new);
            (places[count - 1], masks[count - 1]) = (place, mask);
        }
        self.places.truncate(first + count);
        self.masks.truncate(first + count);
        self.values.extend(values);
        self.end_row();
    }

    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// Adds the listed rows of `source`.
    pub fn extend(&mut self, source: &Self, rows: impl Iterator<Item = usize> + Clone) {
        self.values
            .reserve(rows.clone().map(|row| source.values(row).len()).sum());
        for row in rows {
            let runs = source.starts[row].run..source.starts[row + 1].run;
            self.places.extend_from_slice(&source.places[runs.clone()]);
            self.masks.extend_from_slice(&source.masks[runs]);
            self.values.extend_from_slice(source.values(row));
            self.end_row();
        }
    }

    /// A row for each column.
    pub fn transposed(&self) -> Self {
        // Each run of each row is visited in turn, so that few lists grow at a time.
        let mut rows: Vec<_> = (0..self.rows())
            .map(|row| self.runs(row).peekable())
            .collect();
        let mut transposed = Self::new(self.rows());
        transposed.values.reserve_exact(self.values.len());
        let mut lists = vec![(Vec::new(), Vec::new()); RUN];
        for place in 0..self.columns.div_ceil(RUN) {
            for (row, runs) in (0..).zip(&mut rows) {
                if let Some(run) = runs.next_if(|run| run.place == place) {
                    run.for_each(|offset, value| {
                        let (holders, values) = &mut lists[offset];
                        holders.push(row);
                        values.push(value);
                    });
                }
            }
            for (holders, values) in lists.iter_mut().take(self.columns - place * RUN) {
                transposed.push(holders, values.drain(..));
                holders.clear();
            }
        }
        transposed
    }

    /// The stored values of one row.
    pub fn values(&self, row: usize) -> &[f32] {
        &self.values[self.starts[row].value..self.starts[row + 1].value]
    }

    /// Visits the stored columns of one row and their values.
    #[inline]
    pub fn for_each(&self, row: usize, mut visit: impl FnMut(usize, f64)) {
        for run in self.runs(row) {
            run.for_each(|offset, value| visit(run.place * RUN + offset, value.into()));
        }
    }

    /// The product of one row with one of `other`.
    pub fn dot(&self, row: usize, other: &Self, other_row: usize) -> f32 {
        vectorised(
            #[inline(always)]
            || {
                let mut others = other.runs(other_row);
                let mut next = others.next();
                let mut total = 0.0;
                for run in self.runs(row) {
                    while next.is_some_and(|other| other.place < run.place) {
                        next = others.next();
                    }
                    if let Some(other) = next.filter(|other| other.place == run.place) {
                        total += run.dot(other);
                    }
                }
                total
            },
        )
    }

    #[inline(always)]
    pub(super) fn runs(&self, row: usize) -> impl Iterator<Item = Run<'_>> {
        let runs = self.starts[row].run..self.starts[row + 1].run;
        let mut rest = self.values(row);
        let both = self.places[runs.clone()].iter().zip(&self.masks[runs]);
        both.map(
            #[inline(always)]
            move |(&place, &mask)| {
                let values;
                (values, rest) = rest.split_at(mask.count_ones() as usize);
                Run {
                    place: place as usize,
                    mask,
                    values,
                }
            },
        )
    }

    fn end_row(&mut self) {
        self.starts.push(Start {
            run: self.masks.len(),
            value: self.values.len(),
        });
    }
}

impl Run<'_> {
    /// Visits each value with its column's offset in the run.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize, f32)) {
        let mut left = self.mask;
        for &value in self.values {
            visit(left.trailing_zeros() as usize % RUN, value);
            left &= left.wrapping_sub(1);
        }
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32 {
        let (mut shared, mut sum) = (self.mask & other.mask, 0.0);
        while shared != 0 {
            let before = (shared - 1) & !shared;
            let own = self.values[(self.mask & before).count_ones() as usize];
            sum = own.mul_add(
                other.values[(other.mask & before).count_ones() as usize],
                sum,
            );
            shared &= shared - 1;
        }
        sum
    }
}
