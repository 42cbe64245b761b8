//! Sparse rows in single precision, with a bit for each column in place of an index.
//!
//! The product of two rows is summed run by run, and within a run in the order of the columns, by
//! fused multiply-adds. Zeros change no such sum, so a product has the same bits alone or in a
//! block, either way round, and on any processor.

use std::sync::OnceLock;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bands::{Band, Bands};
use super::run::{RUN, Run};
use super::{Dense, packed};
use crate::matrix::{self, Matrix};
use crate::simd::vectorised;

/// Up to this many rows on either side, single products are quicker than bands.
const THIN: usize = 3;
/// A row is well filled if it has a value in one of this many columns.
const WELL_FILLED: usize = 24;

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
    /// The same rows regrouped, once a product has needed that.
    #[serde(skip)]
    bands: OnceLock<Bands>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Start {
    run: usize,
    value: usize,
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
            bands: OnceLock::new(),
        }
    }

    pub fn from_sparse(source: &Matrix) -> Self {
        let mut rows = Self::new(source.cols());
        let mark_columns =
            || (0..source.rows()).for_each(|index| rows.push_columns(matrix::row(source, index).0));
        let (values, ()) = rayon::join(|| source.data().to_vec(), mark_columns);
        Self { values, ..rows }
    }

    /// Adds a row that has one value in each of these ascending columns.
    pub fn push(&mut self, columns: &[u32], values: impl IntoIterator<Item = f32>) {
        self.push_columns(columns);
        self.values.extend(values);
    }

    /// Adds all of a row but its values.
    fn push_columns(&mut self, columns: &[u32]) {
        if columns.len() * WELL_FILLED < self.columns {
            for run in columns.chunk_by(|a, b| a / RUN as u32 == b / RUN as u32) {
                self.places.push(run[0] / RUN as u32);
                self.masks.push(
                    run.iter()
                        .fold(0, |mask, column| mask | 1 << (column % RUN as u32)),
                );
            }
        } else {
            // A byte for each column needs no branch at the end of a run, which would be unpredictable.
            let mut marks = vec![0; self.columns.next_multiple_of(RUN)];
            columns
                .iter()
                .for_each(|&column| marks[column as usize] = 1);
            let masks = (0..).zip(marks.as_chunks().0.iter().map(mask_of));
            for (place, mask) in masks.filter(|&(_, mask)| mask != 0) {
                self.places.push(place);
                self.masks.push(mask);
            }
        }
        self.end_row(columns.len());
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
            self.end_row(source.values(row).len());
        }
    }

    /// The product of each row with each row of `other`.
    pub fn products(&self, other: &Self) -> Dense {
        if self.rows().min(other.rows()) > THIN {
            return self.bands().products(other.bands());
        }
        let mut out = Dense::zeros(self.rows(), other.rows());
        let cells = out.values.par_iter_mut().enumerate();
        cells.for_each(|(cell, value)| {
            *value = self
                .dot(cell / other.rows(), other, cell % other.rows())
                .into();
        });
        out
    }

    /// The bands of `rows` rows of so many `columns`, each of which `push` adds. The rows themselves
    /// are never all held.
    pub fn bands_of(rows: usize, columns: usize, push: impl Fn(usize, &mut Self) + Sync) -> Bands {
        Bands::new(rows, columns, |range| {
            let mut some = Self::new(columns);
            range.for_each(|row| push(row, &mut some));
            Band::new(0..some.rows(), columns, |row| some.runs(row))
        })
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
    fn runs(&self, row: usize) -> impl Iterator<Item = Run<'_>> {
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

    fn bands(&self) -> &Bands {
        // They are made outside the lock: a thread that waits for its tasks may take up another
        // product of these rows.
        self.bands.get().unwrap_or_else(|| {
            let band = |rows| Band::new(rows, self.columns, |row| self.runs(row));
            let bands = Bands::new(self.rows(), self.columns, band);
            self.bands.get_or_init(|| bands)
        })
    }

    /// Ends a row of so many `values`.
    fn end_row(&mut self, values: usize) {
        self.bands.take();
        self.starts.push(Start {
            run: self.masks.len(),
            value: self.starts[self.rows()].value + values,
        });
    }
}

/// A bit for each of the `marks`, which are 0 or 1.
fn mask_of(marks: &[u8; RUN]) -> u64 {
    // The multiplication moves the lowest bit of each byte into the highest byte.
    let bits =
        |&eight: &[u8; 8]| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let bytes = marks.as_chunks().0.iter().map(bits);
    bytes.rev().fold(0, |mask, byte| mask << 8 | byte)
}
