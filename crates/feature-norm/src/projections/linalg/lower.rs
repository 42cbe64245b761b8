//! A Cholesky factor in half the memory of a square matrix, built and applied in parallel.
//!
//! faer factors and inverts each diagonal block. The blocks are arranged here because faer's own
//! factorisation needs the whole square, and because no result may depend on the thread count.

use faer::{MatMut, MatRef};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::decompose::{cholesky, invert_lower};
use super::{DEPTH, Dense, add_product, add_scaled};
use crate::error::Result;

/// Rows in a panel, and in a task that solves.
const HEIGHT: usize = 192;

/// A lower triangular matrix L.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lower {
    /// Bands of rows, each cut off after its diagonal block. That block is stored inverted, so
    /// that solving takes only matrix products.
    panels: Vec<Dense>,
}

impl Lower {
    /// The L for which L·Lᵀ = weight·XᵀX + ridge·I, X being `rows`.
    pub fn factor_scatter(rows: &Dense, weight: f64, ridge: f64) -> Result<Self> {
        let mut panels = empty_panels(rows.columns);
        for first in (0..rows.rows).step_by(DEPTH) {
            // Products run much faster on a compact transposed copy than on the strided original.
            let mut columns = Dense::zeros(rows.columns, DEPTH.min(rows.rows - first));
            columns.for_each_row(|column, values| {
                for (value, row) in values.iter_mut().zip(first..) {
                    *value = rows.row(row)[column];
                }
            });
            panels.par_iter_mut().with_max_len(1).for_each(|panel| {
                let all = columns.view().subrows(0, panel.columns);
                let own = all.subrows(start(panel), panel.rows);
                add_product(panel.view_mut(), weight, own, all);
            });
        }
        for panel in &mut panels {
            let start = start(panel);
            panel.for_each_row(|index, row| row[start + index] += ridge);
        }
        let mut rest = &mut panels[..];
        while let Some((panel, below)) = rest.split_first_mut() {
            let start = start(panel);
            let (left, mut diagonal) = panel.view_mut().split_at_col_mut(start);
            add_product(diagonal.as_mut(), -1.0, left.as_ref(), left.as_ref());
            cholesky(diagonal.as_mut())?;
            invert_lower(diagonal);
            below
                .par_iter_mut()
                .for_each(|other| substitute(panel, other.view_mut()));
            rest = below;
        }
        Ok(Self { panels })
    }

    /// The L whose rows are the listed rows of `factor`.
    pub fn from_rows(factor: &Dense, rows: &[usize]) -> Self {
        let mut panels = empty_panels(rows.len());
        for panel in &mut panels {
            let start = start(panel);
            panel.for_each_row(|index, row| {
                row.copy_from_slice(&factor.row(rows[start + index])[..row.len()]);
            });
            invert_lower(panel.view_mut().split_at_col_mut(start).1);
        }
        Self { panels }
    }

    /// Replaces each row x by L⁻¹x.
    pub fn solve_rows(&self, rows: &mut Dense) {
        let columns = rows.columns.max(1);
        rows.values
            .par_chunks_mut(HEIGHT * columns)
            .for_each(|chunk| {
                let height = chunk.len() / columns;
                let mut tile = MatMut::from_row_major_slice_mut(chunk, height, columns);
                for panel in &self.panels {
                    substitute(panel, tile.as_mut());
                }
            });
    }

    /// Replaces x by L⁻ᵀx.
    pub fn solve_transposed(&self, vector: &mut [f64]) {
        for panel in self.panels.iter().rev() {
            let (before, own) = vector[..panel.columns].split_at_mut(start(panel));
            let mut solved = vec![0.0; own.len()];
            for (index, &value) in own.iter().enumerate() {
                add_scaled(&mut solved, value, &panel.row(index)[before.len()..]);
            }
            for (index, &value) in solved.iter().enumerate() {
                add_scaled(before, -value, panel.row(index));
            }
            own.copy_from_slice(&solved);
        }
    }
}

fn empty_panels(size: usize) -> Vec<Dense> {
    let panel = |start| {
        let height = HEIGHT.min(size - start);
        Dense::zeros(height, start + height)
    };
    (0..size).step_by(HEIGHT).map(panel).collect()
}

/// The index in L of a panel's first row.
fn start(panel: &Dense) -> usize {
    panel.columns - panel.rows
}

/// One step of forward substitution: solves for the panel's elements of each row, given those
/// before them.
fn substitute(panel: &Dense, rows: MatMut<f64>) {
    let (left, inverse): (MatRef<f64>, _) = panel.view().split_at_col(start(panel));
    let (solved, mut own) = rows
        .subcols_mut(0, panel.columns)
        .split_at_col_mut(start(panel));
    add_product(own.as_mut(), -1.0, solved.as_ref(), left);
    let mut result = Dense::zeros(own.nrows(), own.ncols());
    add_product(result.view_mut(), 1.0, own.as_ref(), inverse);
    own.copy_from(result.view());
}
