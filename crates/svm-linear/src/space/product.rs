//! Blocks of inner products between dense rows.
//!
//! A general matrix product may sum in an order that depends on the shapes, and needs its rows
//! gathered. This one takes rows where they lie and always sums a pair the same way: column
//! by column within runs of [`DEPTH`] columns, then run by run. So a value taken from a Gram matrix
//! equals, bit for bit, the same value computed alone.
//!
//! Each lane of a vector holds a left row of its own, and one value of a right row multiplies them all.

use std::ops::Range;

use pulp::bytemuck::{cast_slice, cast_slice_mut};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::simd::prefetch;

/// Row lengths are multiples of this, which is one cache line.
pub(super) const LINE: usize = 16;
/// Columns in a run. Longer runs would add up more rounding error.
const DEPTH: usize = 128;
/// Columns of a full panel that stay in the second-level cache while the right rows pass.
const SPAN: usize = 6 * DEPTH;
/// Left rows in a panel.
const PANEL: usize = 96;

/// `left[i]·right[j]` at `i * right.len() + j`. All rows have one length, a multiple of [`LINE`].
pub(crate) fn products(left: &[&[f32]], right: &[&[f32]]) -> Vec<f32> {
    let mut out = vec![0.0; left.len() * right.len()];
    if !out.is_empty() {
        for (left, out) in left.chunks(PANEL).zip(out.chunks_mut(PANEL * right.len())) {
            Arch::new().dispatch(Panel {
                left,
                right,
                out,
                stride: right.len(),
            });
        }
    }
    out
}

/// The products of `rows` with themselves, at half the cost, on all threads if `parallel`.
pub(crate) fn gram(rows: &[&[f32]], parallel: bool) -> Vec<f32> {
    let size = rows.len();
    let mut out = vec![0.0; size * size];
    let upper = |(panel, out): (usize, &mut [f32])| {
        let right = &rows[panel * PANEL..];
        let left = &right[..right.len().min(PANEL)];
        Arch::new().dispatch(Panel {
            left,
            right,
            out: &mut out[panel * PANEL..],
            stride: size,
        });
    };
    if parallel {
        // Bridging hands out the longest panels first, which balances the threads.
        out.chunks_mut(PANEL * size)
            .enumerate()
            .par_bridge()
            .for_each(upper);
    } else {
        out.chunks_mut(PANEL * size).enumerate().for_each(upper);
    }
    for first in (PANEL..size).step_by(PANEL) {
        for column in 0..first {
            for row in first..size.min(first + PANEL) {
                out[row * size + column] = out[column * size + row];
            }
        }
    }
    out
}

/// Writes `left[i]·right[j]` to `out[i * stride + j]`.
struct Panel<'a> {
    left: &'a [&'a [f32]],
    right: &'a [&'a [f32]],
    out: &'a mut [f32],
    stride: usize,
}

impl WithSimd for Panel<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let vectors = self.left.len().div_ceil(S::F32_LANES);
        match (vectors, S::REGISTER_COUNT) {
            (1, _) => self.tiles::<S, 1, 8>(simd),
            (3.., 32..) => self.tiles::<S, 3, 8>(simd),
            _ => self.tiles::<S, 2, 6>(simd),
        }
    }
}

impl Panel<'_> {
    /// Works in tiles of `V` vectors of left rows by `R` right rows. The left rows are transposed for as many runs at a
    /// time as fit the cache: one for a full panel, and several for a few rows.
    #[inline(always)]
    fn tiles<S: Simd, const V: usize, const R: usize>(self, simd: S) {
        let Self {
            left,
            right,
            out,
            stride,
        } = self;
        let (length, height) = (left[0].len(), V * S::F32_LANES);
        let tiles = left.len().div_ceil(height);
        let span = (PANEL / (tiles * height)).max(1) * SPAN;
        let zeros = [simd.splat_f32s(0.0); V];
        let mut totals = vec![[zeros; R]; tiles * right.len().div_ceil(R)];
        let mut transposed = vec![vec![zeros; span.min(length)]; tiles];
        for first in (0..length).step_by(span) {
            let end = length.min(first + span);
            for (rows, tile) in left.chunks(height).zip(&mut transposed) {
                transpose(
                    rows,
                    first..end,
                    cast_slice_mut(tile.as_flattened_mut()),
                    height,
                );
            }
            for (j, (rows, totals)) in right.chunks(R).zip(totals.chunks_mut(tiles)).enumerate() {
                let upcoming = &right[(right.len() - 1).min((j + 1) * R)..];
                for start in (first..end).step_by(DEPTH) {
                    let run = start..end.min(start + DEPTH);
                    let (own, upcoming) = (in_run::<R>(rows, &run), in_run::<R>(upcoming, &run));
                    for (tile, totals) in transposed.iter().zip(&mut *totals) {
                        add_tile(
                            simd,
                            &tile[start - first..][..run.len()],
                            own,
                            upcoming,
                            totals,
                        );
                    }
                }
            }
        }
        for (j, totals) in totals.chunks(tiles).enumerate() {
            let columns = j * R..right.len().min((j + 1) * R);
            for i in 0..left.len() {
                let totals: &[f32] = cast_slice(totals[i / height].as_flattened());
                for (r, out) in out[i * stride..][columns.clone()].iter_mut().enumerate() {
                    *out = totals[r * height + i % height];
                }
            }
        }
    }
}

/// Writes some `columns` of the rows to `out`, which has `height` values for each column.
#[inline(always)]
fn transpose(rows: &[&[f32]], columns: Range<usize>, out: &mut [f32], height: usize) {
    for (first, out) in columns
        .step_by(LINE)
        .zip(out.chunks_exact_mut(LINE * height))
    {
        for (index, row) in rows.iter().enumerate() {
            for (column, &value) in row[first..][..LINE].iter().enumerate() {
                out[column * height + index] = value;
            }
        }
    }
}

/// One run of each row. A short tile repeats its last row.
#[inline(always)]
fn in_run<'a, const N: usize>(rows: &[&'a [f32]], run: &Range<usize>) -> [&'a [[f32; LINE]]; N] {
    let mut runs: [&[[f32; LINE]]; N] = [&[]; N];
    for (k, own) in runs.iter_mut().enumerate() {
        *own = rows[k.min(rows.len() - 1)][run.clone()].as_chunks().0;
    }
    runs
}

/// Adds the products within one run to the `totals`, and meanwhile fetches the `upcoming` right rows.
///
/// Twelve sums, two vectors of left rows and one right value fit sixteen registers. Where there are
/// thirty-two, a tile has twenty-four sums.
#[inline(always)]
fn add_tile<S: Simd, const V: usize, const R: usize>(
    simd: S,
    left: &[[S::f32s; V]],
    right: [&[[f32; LINE]]; R],
    upcoming: [&[[f32; LINE]]; R],
    totals: &mut [[S::f32s; V]; R],
) {
    let left = left.as_chunks::<LINE>().0;
    assert!(
        right
            .iter()
            .chain(&upcoming)
            .all(|run| run.len() == left.len())
    );
    let mut sums = [[simd.splat_f32s(0.0); V]; R];
    for line in 0..left.len() {
        for run in upcoming {
            prefetch(&run[line][0]);
        }
        for k in 0..LINE {
            for r in 0..R {
                let value = simd.splat_f32s(right[r][line][k]);
                for v in 0..V {
                    sums[r][v] = simd.mul_add_e_f32s(left[line][k][v], value, sums[r][v]);
                }
            }
        }
    }
    for r in 0..R {
        for v in 0..V {
            totals[r][v] = simd.add_f32s(totals[r][v], sums[r][v]);
        }
    }
}
