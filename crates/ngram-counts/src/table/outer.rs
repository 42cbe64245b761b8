//! The inner loops: adding mass × probability to dense rows.
//!
//! Neither fuses the multiply with the add, so every CPU gives the same bits.

use crate::sums::Weighted;

/// A row to add to.
#[derive(Clone, Copy)]
pub(super) struct DenseRow {
    /// The position of its first cell.
    pub start: usize,
    /// The probability of its context.
    pub mass: f64,
}

/// For few columns. Rows are the inner loop, so that their cache misses overlap.
#[inline]
pub(super) fn add_columns(dense: &mut [f64], rows: &[DenseRow], columns: &[Weighted]) {
    let (blocks, rest) = columns.as_chunks::<4>();
    blocks
        .iter()
        .for_each(|&block| add_block(dense, rows, block));
    match *rest {
        [a] => add_block(dense, rows, [a]),
        [a, b] => add_block(dense, rows, [a, b]),
        [a, b, c] => add_block(dense, rows, [a, b, c]),
        _ => {}
    }
}

#[inline(always)]
fn add_block<const N: usize>(dense: &mut [f64], rows: &[DenseRow], columns: [Weighted; N]) {
    for &DenseRow { start, mass } in rows {
        for (column, probability) in columns {
            dense[start + column as usize] += mass * probability;
        }
    }
}

/// For many columns, in the widest vectors that the CPU has. The width is a multiple of 4.
pub(super) fn add_whole_rows(
    simd: pulp::Arch,
    dense: &mut [f64],
    rows: &[DenseRow],
    columns: &[f64],
) {
    simd.dispatch(
        #[inline(always)]
        || {
            for &DenseRow { start, mass } in rows {
                let row = dense[start..start + columns.len()].as_chunks_mut::<4>().0;
                for (counts, next) in row.iter_mut().zip(columns.as_chunks::<4>().0) {
                    *counts = std::array::from_fn(|lane| counts[lane] + mass * next[lane]);
                }
            }
        },
    );
}
