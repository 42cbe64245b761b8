//! Input rows, stored in the way that makes their inner products quickest.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::matrix::{self, Matrix};
use crate::projections::linalg::{DEPTH, Dense, MaskedRows, Part, add_product, dot, fill_tiles};

/// About how many dense multiplications take the time of a sparse one.
const SPARSE_COST: f64 = 20.0;

/// How rows are stored. It is chosen from the background, never from the rows at hand.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Storage {
    Sparse,
    Dense,
    Masked,
}

/// How rows are stored, and how many columns they have.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Layout {
    pub storage: Storage,
    pub columns: usize,
}

impl Storage {
    /// Compares the work in the background's own Gram matrix, sparse and dense.
    pub fn suited_to(background: &Matrix) -> Self {
        let share = |count| count as f64 / background.rows() as f64;
        let counts = matrix::column_counts(background).into_iter();
        let meetings: f64 = counts.map(|count| share(count).powi(2)).sum();
        if meetings * SPARSE_COST < background.cols() as f64 {
            Self::Sparse
        } else {
            Self::Dense
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Inputs {
    Sparse {
        rows: Matrix,
        /// The same matrix stored by columns, made when first needed.
        by_column: OnceLock<Matrix>,
    },
    Dense(Dense<f32>),
    /// Its products are in single precision.
    Masked(MaskedRows),
}

impl Inputs {
    pub fn new(rows: &Matrix, storage: Storage) -> Self {
        match storage {
            Storage::Sparse => Self::sparse(rows.clone()),
            Storage::Dense => Self::Dense(Dense::from_sparse(rows)),
            Storage::Masked => Self::Masked(MaskedRows::from_sparse(rows)),
        }
    }

    pub(super) fn sparse(rows: Matrix) -> Self {
        Self::Sparse {
            rows,
            by_column: OnceLock::new(),
        }
    }

    /// Methods on two sets of rows need their layouts to agree.
    pub fn layout(&self) -> Layout {
        let (storage, columns) = match self {
            Self::Sparse { rows, .. } => (Storage::Sparse, rows.cols()),
            Self::Dense(rows) => (Storage::Dense, rows.columns),
            Self::Masked(rows) => (Storage::Masked, rows.columns),
        };
        Layout { storage, columns }
    }

    pub fn select(&self, indices: &[usize]) -> Self {
        match self {
            Self::Sparse { rows, .. } => {
                let chosen = indices.iter().map(|&index| matrix::row(rows, index));
                Self::sparse(matrix::stack(rows.cols(), chosen))
            }
            Self::Dense(rows) => Self::Dense(rows.select(indices)),
            Self::Masked(rows) => {
                let mut chosen = MaskedRows::new(rows.columns);
                chosen.extend(rows, indices.iter().copied());
                Self::Masked(chosen)
            }
        }
    }

    pub fn append(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Sparse { rows, .. }, Self::Sparse { rows: more, .. }) => {
                let both = [&*rows, more]
                    .into_iter()
                    .flat_map(|part| (0..part.rows()).map(|index| matrix::row(part, index)));
                *self = Self::sparse(matrix::stack(more.cols(), both));
            }
            (Self::Dense(rows), Self::Dense(more)) => rows.append(more),
            (Self::Masked(rows), Self::Masked(more)) => rows.extend(more, 0..more.rows()),
            _ => unreachable!("layouts are checked first"),
        }
    }

    /// How many values one row stores.
    pub fn stored(&self, index: usize) -> usize {
        match self {
            Self::Sparse { rows, .. } => matrix::row(rows, index).1.len(),
            Self::Dense(rows) => rows.columns,
            Self::Masked(rows) => rows.values(index).len(),
        }
    }

    /// Visits the stored columns of one row and their values.
    pub fn for_each(&self, index: usize, mut visit: impl FnMut(usize, f64)) {
        match self {
            Self::Sparse { rows, .. } => {
                matrix::entries(rows, index).for_each(|(column, value)| visit(column, value));
            }
            Self::Dense(rows) => {
                let entries = rows.row(index).iter().enumerate();
                entries.for_each(|(column, &value)| visit(column, value.into()));
            }
            Self::Masked(rows) => rows.for_each(index, visit),
        }
    }

    /// target += factor·row.
    pub fn add_row_to(&self, target: &mut [f64], factor: f64, index: usize) {
        self.for_each(index, |column, value| target[column] += factor * value);
    }

    pub fn squared_norm(&self, index: usize) -> f64 {
        match self {
            Self::Masked(rows) => dot(rows.values(index), rows.values(index)),
            _ => self.dot(index, self, index),
        }
    }

    pub fn dot(&self, index: usize, other: &Self, other_index: usize) -> f64 {
        match (self, other) {
            (Self::Sparse { rows: a, .. }, Self::Sparse { rows: b, .. }) => {
                sparse_dot(matrix::row(a, index), matrix::row(b, other_index))
            }
            (Self::Dense(a), Self::Dense(b)) => dot(a.row(index), b.row(other_index)),
            (Self::Masked(a), Self::Masked(b)) => a.dot(index, b, other_index).into(),
            _ => unreachable!("layouts are checked first"),
        }
    }

    /// The inner product of each row with each row of `other`.
    pub fn products(&self, other: &Self) -> Dense {
        match (self, other) {
            (Self::Sparse { rows: a, .. }, Self::Sparse { rows: b, by_column }) => {
                sparse_products(a, by_column.get_or_init(|| b.to_csc()))
            }
            (Self::Dense(a), Self::Dense(b)) => dense_products(a, b),
            (Self::Masked(a), Self::Masked(b)) => a.products(b),
            _ => unreachable!("layouts are checked first"),
        }
    }
}

fn sparse_dot((a_columns, a): (&[u32], &[f32]), (b_columns, b): (&[u32], &[f32])) -> f64 {
    let (mut i, mut j, mut sum) = (0, 0, 0.0);
    while let (Some(left), Some(right)) = (a_columns.get(i), b_columns.get(j)) {
        if left == right {
            sum += f64::from(a[i]) * f64::from(b[j]);
        }
        i += usize::from(left <= right);
        j += usize::from(right <= left);
    }
    sum
}

/// Each entry of `a` meets only the rows that hold its column.
fn sparse_products(a: &Matrix, by_column: &Matrix) -> Dense {
    let mut out = Dense::zeros(a.rows(), by_column.rows());
    out.for_each_row(|index, sums| {
        for (column, value) in matrix::entries(a, index) {
            matrix::entries(by_column, column).for_each(|(row, other)| sums[row] += value * other);
        }
    });
    out
}

fn dense_products(a: &Dense<f32>, b: &Dense<f32>) -> Dense {
    let mut out = Dense::zeros(a.rows, b.rows);
    fill_tiles(&mut out, Part::of(a, b), |row, column, mut tile| {
        let (mut left, mut right) = (Dense::zeros(tile.nrows(), 0), Dense::zeros(tile.ncols(), 0));
        for start in (0..a.columns).step_by(DEPTH) {
            widen(&mut left, a, row, start);
            widen(&mut right, b, column, start);
            add_product(tile.as_mut(), 1.0, left.view(), right.view());
        }
    });
    out
}

/// Refills `block` with up to [`DEPTH`] columns of `source`, from the given corner.
fn widen(block: &mut Dense, source: &Dense<f32>, row: usize, column: usize) {
    block.columns = DEPTH.min(source.columns - column);
    block.values.clear();
    for index in row..row + block.rows {
        let values = &source.row(index)[column..][..block.columns];
        block
            .values
            .extend(values.iter().map(|&value| f64::from(value)));
    }
}
