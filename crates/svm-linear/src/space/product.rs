//! Blocks of inner products between dense rows.
//!
//! A general matrix product may sum in an order that depends on the shapes, and needs its rows
//! gathered. This one takes rows where they lie and always sums a pair the same way: lane
//! by lane within runs of [`DEPTH`] columns, then run by run. So a value taken from a Gram matrix
//! equals, bit for bit, the same value computed alone.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::simd::prefetch;

/// Row lengths are multiples of this: one cache line, and a whole number of vectors.
pub(super) const LINE: usize = 16;
/// Columns in a run. A tile's runs stay in the first-level cache.
const DEPTH: usize = 768;
/// Left rows whose runs stay in the second-level cache while the right rows pass.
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
        match self.left.len() {
            1 => self.tiles::<S, 1, 4>(simd),
            4.. if S::REGISTER_COUNT >= 32 => self.tiles::<S, 4, 6>(simd),
            rows if rows % 3 == 0 || rows > 16 => self.tiles::<S, 3, 4>(simd),
            _ => self.tiles::<S, 4, 3>(simd),
        }
    }
}

impl Panel<'_> {
    /// Works in tiles of `L` left rows by `R` right rows. The left rows are interleaved into one
    /// stream, as many runs at a time as fit the cache: one for a full panel, and all for a few
    /// rows, whose right rows are then read from end to end.
    #[inline(always)]
    fn tiles<S: Simd, const L: usize, const R: usize>(self, simd: S) {
        let Self {
            left,
            right,
            out,
            stride,
        } = self;
        let (length, tiles) = (left[0].len(), left.len().div_ceil(L));
        let span = PANEL / left.len() * DEPTH;
        let mut totals = vec![[[0.0; R]; L]; tiles * right.len().div_ceil(R)];
        let mut packed: Vec<[S::f32s; L]> =
            Vec::with_capacity(tiles * span.min(length) / S::F32_LANES);
        for first in (0..length).step_by(span) {
            let end = length.min(first + span);
            let runs = (first..end)
                .step_by(DEPTH)
                .map(|start| start..end.min(start + DEPTH));
            packed.clear();
            for run in runs.clone() {
                for rows in left.chunks(L) {
                    let vectors = vectors::<S, L>(rows, &run);
                    packed.extend(
                        (0..vectors[0].len()).map(|k| std::array::from_fn(|l| vectors[l][k])),
                    );
                }
            }
            for (j, (rows, totals)) in right.chunks(R).zip(totals.chunks_mut(tiles)).enumerate() {
                let mut stream = &packed[..];
                for run in runs.clone() {
                    let vectors = vectors::<S, R>(rows, &run);
                    let upcoming = right.get((j + 1) * R..).unwrap_or_default();
                    let lines = (run.len() / LINE).div_ceil(tiles);
                    for (i, totals) in totals.iter_mut().enumerate() {
                        for row in upcoming.iter().take(R) {
                            let share = row[run.clone()]
                                .as_chunks::<LINE>()
                                .0
                                .iter()
                                .skip(i * lines);
                            share.take(lines).for_each(|line| prefetch(&line[0]));
                        }
                        let (now, later) = stream.split_at(vectors[0].len());
                        add_tile(simd, now, vectors, totals);
                        stream = later;
                    }
                }
            }
        }
        for i in 0..left.len() {
            for (j, out) in out[i * stride..][..right.len()].iter_mut().enumerate() {
                *out = totals[j / R * tiles + i / L][i % L][j % R];
            }
        }
    }
}

/// One run of each row as vectors. A short tile repeats its last row.
#[inline(always)]
fn vectors<'a, S: Simd, const N: usize>(
    rows: &[&'a [f32]],
    run: &Range<usize>,
) -> [&'a [S::f32s]; N] {
    let mut runs: [&[S::f32s]; N] = [&[]; N];
    for (k, vectors) in runs.iter_mut().enumerate() {
        *vectors = S::as_simd_f32s(&rows[k.min(rows.len() - 1)][run.clone()]).0;
    }
    runs
}

/// Twelve sums, three vectors of one side and one of the other fill sixteen registers. Where there are
/// thirty-two, a tile has twenty-four sums.
#[inline(always)]
fn add_tile<S: Simd, const L: usize, const R: usize>(
    simd: S,
    left: &[[S::f32s; L]],
    right: [&[S::f32s]; R],
    totals: &mut [[f32; R]; L],
) {
    assert!(right.iter().all(|run| run.len() == left.len()));
    let mut lanes = [[simd.splat_f32s(0.0); R]; L];
    for k in 0..left.len() {
        if L < R {
            for r in 0..R {
                for l in 0..L {
                    lanes[l][r] = simd.mul_add_e_f32s(left[k][l], right[r][k], lanes[l][r]);
                }
            }
        } else {
            for l in 0..L {
                for r in 0..R {
                    lanes[l][r] = simd.mul_add_e_f32s(left[k][l], right[r][k], lanes[l][r]);
                }
            }
        }
    }
    for l in 0..L {
        for r in 0..R {
            totals[l][r] += simd.reduce_sum_f32s(lanes[l][r]);
        }
    }
}
