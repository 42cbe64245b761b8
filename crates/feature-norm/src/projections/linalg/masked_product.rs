//! Blocks of products between masked rows.
//!
//! One run of a band of right rows is written out in full, where it fits the first-level cache.
//! Each stored value of a left row then multiplies one line of that panel, so the left rows' zeros
//! cost nothing and every lane of a vector is a right row of its own.

use faer::MatMut;
use pulp::bytemuck::{cast_slice, cast_slice_mut};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::bands::{BAND, Band, Bands};
use super::product::mirror;
use super::run::{RUN, Run};
use super::{Dense, Part};

/// The sums that are kept in registers.
const VECTORS: usize = 8;
/// The left bands that share each panel. Their totals still fit the second-level cache.
const LEFT_BANDS: usize = 8;

impl Bands {
    /// The product of each row with each row of `other`.
    pub fn products(&self, other: &Self) -> Dense {
        let mut out = Dense::zeros(self.rows, other.rows);
        let is_symmetric = Part::of(self, other) == Part::Lower;
        let mut kernels = Vec::new();
        let mut rest = out.view_mut();
        for (number, right) in other.bands.iter().enumerate() {
            let width = BAND.min(rest.ncols());
            let strip;
            (strip, rest) = rest.split_at_col_mut(width);
            let first = if is_symmetric { number } else { 0 };
            let (_, mut below) = strip.split_at_row_mut(first * BAND);
            for left in self.bands[first..].chunks(LEFT_BANDS) {
                let height = below.nrows().min(left.len() * BAND);
                let out;
                (out, below) = below.split_at_row_mut(height);
                kernels.push(Kernel { left, right, out });
            }
        }
        let kernels = kernels.into_par_iter().with_max_len(1);
        kernels.for_each(|kernel| Arch::new().dispatch(kernel));
        if is_symmetric {
            mirror(&mut out, BAND);
        }
        out
    }
}

struct Kernel<'a> {
    left: &'a [Band],
    right: &'a Band,
    out: MatMut<'a, f64>,
}

impl WithSimd for Kernel<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let zeros = [simd.splat_f32s(0.0); VECTORS];
        let lanes = VECTORS * S::F32_LANES;
        // Narrower vectors take a band in several slices.
        let slices = self.out.ncols().div_ceil(lanes);
        let height = self.left.len() * BAND;
        let mut panels = vec![[zeros; RUN]; slices];
        let mut totals = vec![zeros; slices * height];
        for place in self.right.places() {
            panels.fill([zeros; RUN]);
            let cells: &mut [f32] = cast_slice_mut(panels.as_flattened_mut().as_flattened_mut());
            self.right.for_each(
                place,
                #[inline(always)]
                |row, run| {
                    let first = row / lanes * RUN * lanes + row % lanes;
                    run.for_each(|offset, value| cells[first + offset * lanes] = value);
                },
            );
            for (panel, totals) in panels.iter().zip(totals.chunks_mut(height)) {
                for (band, totals) in self.left.iter().zip(totals.chunks_mut(BAND)) {
                    band.for_each(
                        place,
                        #[inline(always)]
                        |row, run| add_run(simd, run, panel, &mut totals[row]),
                    );
                }
            }
        }
        for (slice, totals) in totals.chunks(height).enumerate() {
            for (row, totals) in totals.iter().enumerate().take(self.out.nrows()) {
                let columns = slice * lanes..self.out.ncols();
                for (column, &total) in columns.zip(cast_slice::<_, f32>(totals)) {
                    self.out[(row, column)] = total.into();
                }
            }
        }
    }
}

#[inline(always)]
fn add_run<S: Simd>(
    simd: S,
    run: Run,
    panel: &[[S::f32s; VECTORS]; RUN],
    totals: &mut [S::f32s; VECTORS],
) {
    let mut sums = [simd.splat_f32s(0.0); VECTORS];
    run.for_each(
        #[inline(always)]
        |offset, value| {
            let value = simd.splat_f32s(value);
            for (sum, &others) in sums.iter_mut().zip(&panel[offset]) {
                *sum = simd.mul_add_f32s(value, others, *sum);
            }
        },
    );
    for (total, sum) in totals.iter_mut().zip(sums) {
        *total = simd.add_f32s(*total, sum);
    }
}
