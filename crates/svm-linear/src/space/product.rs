//! Blocks of inner products between dense rows.
//!
//! A general matrix product may sum in an order that depends on the shapes, and needs its rows
//! gathered and packed. This one reads rows where they lie and always sums a pair the same way: lane
//! by lane within runs of [`DEPTH`] columns, then run by run. So a value taken from a Gram matrix
//! equals, bit for bit, the same value computed alone.

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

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

/// Adds `left[i]·right[j]` to `out[i * stride + j]`.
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
            2 => self.tiles::<S, 2, 4>(simd),
            rows if rows % 3 == 0 || rows > 16 => self.tiles::<S, 3, 4>(simd),
            _ => self.tiles::<S, 4, 3>(simd),
        }
    }
}

impl Panel<'_> {
    #[inline(always)]
    fn tiles<S: Simd, const L: usize, const R: usize>(self, simd: S) {
        let length = self.left[0].len();
        for start in (0..length).step_by(DEPTH) {
            let run = start..length.min(start + DEPTH);
            for (j, right) in self.right.chunks(R).enumerate() {
                let right_runs = runs::<S, R>(right, &run);
                for (i, left) in self.left.chunks(L).enumerate() {
                    let sums = tile(simd, runs::<S, L>(left, &run), right_runs);
                    for (l, sums) in sums.iter().enumerate().take(left.len()) {
                        let out = &mut self.out[(i * L + l) * self.stride + j * R..][..right.len()];
                        out.iter_mut().zip(sums).for_each(|(out, sum)| *out += sum);
                    }
                }
            }
        }
    }
}

/// One run of each row as vectors. A short tile repeats its last row.
#[inline(always)]
fn runs<'a, S: Simd, const N: usize>(
    rows: &[&'a [f32]],
    run: &std::ops::Range<usize>,
) -> [&'a [S::f32s]; N] {
    let mut runs: [&[S::f32s]; N] = [&[]; N];
    for (k, vectors) in runs.iter_mut().enumerate() {
        *vectors = S::as_simd_f32s(&rows[k.min(rows.len() - 1)][run.clone()]).0;
    }
    runs
}

#[inline(always)]
#[expect(
    clippy::needless_range_loop,
    reason = "constant index loops unroll into registers"
)]
fn tile<S: Simd, const L: usize, const R: usize>(
    simd: S,
    left: [&[S::f32s]; L],
    right: [&[S::f32s]; R],
) -> [[f32; R]; L] {
    let length = left[0].len();
    assert!(
        left.iter().all(|run| run.len() == length) && right.iter().all(|run| run.len() == length)
    );
    let mut lanes = [[simd.splat_f32s(0.0); R]; L];
    for k in 0..length {
        // The shorter side is held in registers; with twelve sums that fills all sixteen.
        if L < R {
            for r in 0..R {
                for l in 0..L {
                    lanes[l][r] = simd.mul_add_e_f32s(left[l][k], right[r][k], lanes[l][r]);
                }
            }
        } else {
            for l in 0..L {
                for r in 0..R {
                    lanes[l][r] = simd.mul_add_e_f32s(left[l][k], right[r][k], lanes[l][r]);
                }
            }
        }
    }
    let mut sums = [[0.0; R]; L];
    for l in 0..L {
        for r in 0..R {
            sums[l][r] = simd.reduce_sum_f32s(lanes[l][r]);
        }
    }
    sums
}
