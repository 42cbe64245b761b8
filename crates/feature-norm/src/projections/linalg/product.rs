//! Matrix products A·Bᵀ in which an element depends on its own two rows alone.
//!
//! faer's general kernel sums each element in an order fixed by the depth. It switches to other
//! kernels for vectors and for small products, so thin operands are padded to keep clear of them.

use faer::linalg::matmul::matmul;
use faer::reborrow::ReborrowMut;
use faer::{Accum, Mat, MatMut, MatRef, Par};

use super::Dense;

/// faer uses its general kernel when the product of the three sizes exceeds this cubed.
const SMALL: usize = 16;
/// The side of the output tiles that run in parallel.
const TILE: usize = 384;

/// A·Bᵀ, in parallel.
pub(crate) fn product(a: MatRef<f64>, b: MatRef<f64>) -> Dense {
    let mut out = Dense::zeros(a.nrows(), b.nrows());
    add_in_tiles(&mut out, Part::All, 1.0, a, b);
    out
}

/// out −= A·Bᵀ, in parallel.
pub(crate) fn subtract_product(out: &mut Dense, part: Part, a: MatRef<f64>, b: MatRef<f64>) {
    add_in_tiles(out, part, -1.0, a, b);
}

/// out += factor·A·Bᵀ, in parallel.
pub(crate) fn add_in_tiles(
    out: &mut Dense,
    part: Part,
    factor: f64,
    a: MatRef<f64>,
    b: MatRef<f64>,
) {
    fill_tiles(out, part, |row, column, tile| {
        let (a, b) = (
            a.subrows(row, tile.nrows()),
            b.subrows(column, tile.ncols()),
        );
        add_product(tile, factor, a, b);
    });
}

/// out += factor·A·Bᵀ, on this thread.
pub(crate) fn add_product(mut out: MatMut<f64>, factor: f64, a: MatRef<f64>, b: MatRef<f64>) {
    let (rows, columns, depth) = (a.nrows(), b.nrows(), a.ncols());
    if depth == 0 {
        return;
    }
    if rows >= SMALL && columns >= SMALL && depth > SMALL {
        return matmul(out, Accum::Add, a, b.transpose(), factor, Par::Seq);
    }
    let (rows, columns, depth) = (rows.max(SMALL), columns.max(SMALL), depth.max(SMALL + 1));
    let (padded_a, padded_b) = (pad(a, rows, depth), pad(b, columns, depth));
    let a = padded_a.as_ref().map_or(a, Mat::as_ref);
    let b = padded_b.as_ref().map_or(b, Mat::as_ref);
    match pad(out.as_ref(), rows, columns) {
        None => add_product(out, factor, a, b),
        Some(mut padded) => {
            add_product(padded.as_mut(), factor, a, b);
            out.copy_from(padded.submatrix(0, 0, out.nrows(), out.ncols()));
        }
    }
}

/// A copy extended with zeros, unless `source` already has the size.
fn pad(source: MatRef<f64>, rows: usize, columns: usize) -> Option<Mat<f64>> {
    (source.shape() != (rows, columns)).then(|| {
        let mut padded = Mat::zeros(rows, columns);
        padded
            .submatrix_mut(0, 0, source.nrows(), source.ncols())
            .copy_from(source);
        padded
    })
}

/// How much of a result needs computing.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    All,
    /// The result is symmetric: tiles above the diagonal are mirrored from those below.
    Lower,
}

impl Part {
    /// The part needed for the products of the rows of `a` with the rows of `b`.
    pub fn of<T>(a: &T, b: &T) -> Self {
        if std::ptr::eq(a, b) {
            Self::Lower
        } else {
            Self::All
        }
    }
}

/// Calls `fill(first row, first column, tile)` in parallel on a fixed grid of tiles.
pub(crate) fn fill_tiles(
    out: &mut Dense,
    part: Part,
    fill: impl Fn(usize, usize, MatMut<f64>) + Sync,
) {
    if out.values.is_empty() {
        return;
    }
    split(out.view_mut(), 0, 0, &|row, column, tile| {
        if part == Part::All || column <= row {
            fill(row, column, tile);
        }
    });
    if part == Part::Lower {
        mirror(out, TILE);
    }
}

/// Fills the tiles above a square matrix's diagonal from those below it. Each has this `side`.
pub(super) fn mirror(out: &mut Dense, side: usize) {
    let mut rest = out.view_mut();
    while rest.nrows() > side {
        let (_, mut above, below, next) = rest.split_at_mut(side, side);
        above.rb_mut().copy_from(below.transpose());
        rest = next;
    }
}

fn split(
    out: MatMut<f64>,
    row: usize,
    column: usize,
    fill: &(dyn Fn(usize, usize, MatMut<f64>) + Sync),
) {
    let half = |size: usize| size.div_ceil(TILE) / 2 * TILE;
    let (down, across) = (half(out.nrows()), half(out.ncols()));
    if down > 0 {
        let (top, bottom) = out.split_at_row_mut(down);
        rayon::join(
            || split(top, row, column, fill),
            || split(bottom, row + down, column, fill),
        );
    } else if across > 0 {
        let (left, right) = out.split_at_col_mut(across);
        rayon::join(
            || split(left, row, column, fill),
            || split(right, row, column + across, fill),
        );
    } else {
        fill(row, column, out);
    }
}
