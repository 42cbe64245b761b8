//! A background held as dense, centred rows.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rayon::prelude::*;

use super::product::{LINE, gram, products};
use crate::KernelRows;
use crate::rows::{Row, Rows};
use crate::simd::vectorised;

/// Inner products, in rough numbers, that one target spends on its working sets' Gram matrices
/// when the background's is absent.
const PRODUCTS_PER_TARGET: usize = 150_000;

pub(crate) struct DenseSpace {
    pub mean: Vec<f64>,
    pub squared_distances: Vec<f64>,
    pub rows: DenseRows,
    gram: OnceLock<Vec<f32>>,
    /// Whether the Gram matrix fits and no thread has started on it.
    gram_open: AtomicBool,
    targets_seen: AtomicUsize,
}

impl DenseSpace {
    pub fn new(matrix: Rows, keep_gram: bool) -> Self {
        let mean = super::mean_row(matrix);
        let mut rows = DenseRows::zeros(matrix.rows(), matrix.columns());
        let stride = rows.stride;
        let squared_distances = (rows.values_mut().par_chunks_mut(stride).enumerate())
            .map(|(index, out)| {
                centre(matrix.row(index), &mean, out);
                squared_norm(out)
            })
            .collect();
        Self {
            mean,
            squared_distances,
            rows,
            gram: OnceLock::new(),
            gram_open: AtomicBool::new(keep_gram),
            targets_seen: AtomicUsize::new(0),
        }
    }

    /// The listed rows of `matrix`, centred like the background's.
    pub fn centred(&self, matrix: Rows, indices: &[usize]) -> DenseRows {
        let mut rows = DenseRows::zeros(indices.len(), matrix.columns());
        for (place, &index) in indices.iter().enumerate() {
            centre(matrix.row(index), &self.mean, rows.row_mut(place));
        }
        rows
    }

    pub fn gram(&self) -> Option<&[f32]> {
        self.gram.get().map(Vec::as_slice)
    }

    /// Computes the Gram matrix once the targets of all calls so far make it the cheaper way.
    pub fn expect_targets(&self, targets: usize) {
        let seen = targets + self.targets_seen.fetch_add(targets, Ordering::Relaxed);
        if seen.saturating_mul(PRODUCTS_PER_TARGET) >= self.size().pow(2) / 2 {
            self.compute_gram();
        }
    }

    /// Computes the Gram matrix if it fits. A second caller carries on without it: waiting inside
    /// a rayon pool could deadlock.
    pub fn compute_gram(&self) {
        if self.gram_open.swap(false, Ordering::Relaxed) {
            self.gram.get_or_init(|| gram(&self.rows.all(), true));
        }
    }
}

impl KernelRows for DenseSpace {
    fn size(&self) -> usize {
        self.rows.count
    }

    fn diagonal(&self, index: usize) -> f32 {
        self.squared_distances[index] as f32
    }

    fn fill_row(&self, index: usize, row: &mut [f32]) {
        match self.gram() {
            Some(gram) => row.copy_from_slice(&gram[index * row.len()..][..row.len()]),
            None => row.copy_from_slice(&products(&[self.rows.row(index)], &self.rows.all())),
        }
    }
}

/// Rows that start on cache lines and are padded to them with zeros.
pub(crate) struct DenseRows {
    storage: Vec<f32>,
    offset: usize,
    stride: usize,
    count: usize,
}

impl DenseRows {
    pub fn zeros(count: usize, columns: usize) -> Self {
        // An odd number of lines keeps the rows of a tile out of each other's cache sets.
        let stride = (columns.div_ceil(LINE) | 1) * LINE;
        let storage = vec![0.0; count * stride + LINE];
        let offset = storage
            .as_ptr()
            .align_offset(LINE * size_of::<f32>())
            .min(LINE);
        Self {
            storage,
            offset,
            stride,
            count,
        }
    }

    pub fn row(&self, index: usize) -> &[f32] {
        &self.storage[self.offset + index * self.stride..][..self.stride]
    }

    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.storage[self.offset + index * self.stride..][..self.stride]
    }

    pub fn pick(&self, indices: &[usize]) -> Vec<&[f32]> {
        indices.iter().map(|&index| self.row(index)).collect()
    }

    pub fn all(&self) -> Vec<&[f32]> {
        (0..self.count).map(|index| self.row(index)).collect()
    }

    fn values_mut(&mut self) -> &mut [f32] {
        &mut self.storage[self.offset..][..self.count * self.stride]
    }
}

/// `Σ coefficient·row` over the first `columns` columns, summed in `f64` in the order given.
pub(crate) fn weighted_sum(terms: &[(&[f32], f64)], columns: usize) -> Vec<f32> {
    let mut sum = vec![0.0f64; columns];
    vectorised(
        #[inline(always)]
        || {
            // Four rows at a time keep four streams of memory in flight.
            let (fours, rest) = terms.as_chunks::<4>();
            for four in fours {
                let [a, b, c, d] = four.map(|(row, _)| &row[..columns]);
                let [p, q, r, s] = four.map(|(_, coefficient)| coefficient);
                for ((((sum, &a), &b), &c), &d) in sum.iter_mut().zip(a).zip(b).zip(c).zip(d) {
                    *sum += (p * f64::from(a) + q * f64::from(b))
                        + (r * f64::from(c) + s * f64::from(d));
                }
            }
            for &(row, coefficient) in rest {
                for (sum, &value) in sum.iter_mut().zip(row) {
                    *sum += coefficient * f64::from(value);
                }
            }
        },
    );
    sum.iter().map(|&value| value as f32).collect()
}

/// Writes `row − mean` over zeros.
fn centre(row: Row, mean: &[f64], out: &mut [f32]) {
    row.for_each(|column, value| out[column] = value);
    for (value, mean) in out.iter_mut().zip(mean) {
        *value = (f64::from(*value) - mean) as f32;
    }
}

fn squared_norm(row: &[f32]) -> f64 {
    let mut lanes = [0.0; LINE];
    for line in row.as_chunks::<LINE>().0 {
        for (lane, &value) in lanes.iter_mut().zip(line) {
            *lane += f64::from(value) * f64::from(value);
        }
    }
    lanes.iter().sum()
}
