//! Building sparse matrices row by row.

use feature_norm::Matrix;
use phonoprint_error::Result;
use phonoprint_extract::Side;
use rayon::prelude::*;
use sprs::CsVecViewI;

/// A thread vectorises this many sides at a time, which bounds the copies made on the way.
const SIDES_AT_ONCE: usize = 128;

/// A matrix that grows downwards.
pub(super) struct Stack {
    width: usize,
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f32>,
}

impl Stack {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            starts: vec![0],
            columns: Vec::new(),
            values: Vec::new(),
        }
    }

    /// A matrix with a row for each side. `make` gives the rows of a few sides, and `push` adds them
    /// while the next are made.
    pub fn of_sides<Rows: Send>(
        width: usize,
        sides: &[Side],
        make: impl Fn(&[Side]) -> Result<Rows> + Sync,
        push: impl Fn(&mut Self, Rows) + Sync,
    ) -> Result<Matrix> {
        let push_all = |stack: &mut Self, ready: Vec<Rows>| {
            for rows in ready {
                stack.expect(sides.len());
                push(stack, rows);
            }
        };
        let (mut stack, mut ready) = (Self::new(width), Vec::new());
        for some in sides.chunks(SIDES_AT_ONCE * rayon::current_num_threads()) {
            let make_all = || some.par_chunks(SIDES_AT_ONCE).map(&make).collect();
            let ((), next): (_, Result<_>) = rayon::join(|| push_all(&mut stack, ready), make_all);
            ready = next?;
        }
        push_all(&mut stack, ready);
        Ok(stack.finish())
    }

    /// Makes room for so many `rows` in all, if they are about as full as those so far. Growing by
    /// steps would copy everything several times.
    fn expect(&mut self, rows: usize) {
        let so_far = self.starts.len() - 1;
        if so_far > 0 && self.values.capacity() < self.values.len() / so_far * rows {
            let more = (self.values.len() / so_far + 1) * (rows - so_far) * 9 / 8;
            self.columns.reserve_exact(more);
            self.values.reserve_exact(more);
        }
    }

    /// Adds a row that is made of pieces, side by side.
    pub fn push<'a>(&mut self, pieces: impl IntoIterator<Item = CsVecViewI<'a, f32, u32>>) {
        let pieces = pieces
            .into_iter()
            .inspect(|piece| self.values.extend_from_slice(piece.data()));
        push_columns(&mut self.columns, pieces);
        self.starts.push(self.columns.len());
    }

    /// Adds the rows of matrices of equal height that stand side by side.
    pub fn push_beside(&mut self, matrices: &[Matrix]) {
        let added = matrices.iter().map(Matrix::nnz).sum();
        let pieces = |row| {
            matrices
                .iter()
                .filter_map(move |matrix| matrix.outer_view(row))
        };
        let rows = || (0..matrices[0].rows()).map(pieces);
        // Most of the time goes on touching new memory, so each array gets a thread.
        let add_columns = || {
            self.columns.reserve(added);
            for row in rows() {
                push_columns(&mut self.columns, row);
                self.starts.push(self.columns.len());
            }
        };
        let add_values = || {
            self.values.reserve(added);
            for piece in rows().flatten() {
                self.values.extend_from_slice(piece.data());
            }
        };
        rayon::join(add_columns, add_values);
    }

    pub fn finish(mut self) -> Matrix {
        self.columns.shrink_to_fit();
        self.values.shrink_to_fit();
        let shape = (self.starts.len() - 1, self.width);
        Matrix::new(shape, self.starts, self.columns, self.values)
    }
}

fn push_columns<'a>(
    columns: &mut Vec<u32>,
    pieces: impl Iterator<Item = CsVecViewI<'a, f32, u32>>,
) {
    let mut first_column = 0;
    for piece in pieces {
        columns.extend(piece.indices().iter().map(|column| column + first_column));
        first_column += piece.dim() as u32;
    }
}

/// The mean of ‖row − mean row‖².
pub(super) fn mean_squared_distance(matrix: &Matrix) -> f64 {
    let rows = matrix.rows() as f64;
    let mut sums = vec![0.0; matrix.cols()];
    let mut squares = 0.0;
    for (&column, &value) in matrix.indices().iter().zip(matrix.data()) {
        sums[column as usize] += f64::from(value);
        squares += f64::from(value).powi(2);
    }
    squares / rows - sums.iter().map(|sum| (sum / rows).powi(2)).sum::<f64>()
}
