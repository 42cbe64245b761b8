//! Rows of numbers, dense or sparse.

/// At least one row of finite values, all dense or all sparse.
#[derive(Debug, Clone, PartialEq)]
pub struct Vectors {
    /// The rows' names, all different; `None` if the file gives only their order.
    pub keys: Option<Vec<String>>,
    /// The length of a dense row, or one more than the largest sparse index.
    pub dimensions: usize,
    pub(super) values: Vec<f32>,
    pub(super) sparse: Option<SparseLayout>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct SparseLayout {
    /// Where each row starts in `indices`, and where the last ends.
    pub offsets: Vec<usize>,
    pub indices: Vec<u32>,
}

/// One vector.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Row<'a> {
    /// A value for every dimension.
    Dense(&'a [f32]),
    /// Values for some dimensions; the others are 0.
    Sparse {
        /// The dimensions, ascending. An svmlight index is kept as written, whether the file
        /// counts from 0 or from 1, so that separate files always agree.
        indices: &'a [u32],
        /// Their values.
        values: &'a [f32],
    },
}

impl<'a> Row<'a> {
    /// Each stored value with its dimension, in ascending order.
    pub fn entries(self) -> impl Iterator<Item = (usize, f32)> + 'a {
        let (indices, values) = match self {
            Self::Dense(values) => (None, values),
            Self::Sparse { indices, values } => (Some(indices), values),
        };
        let dimension = move |at: usize| indices.map_or(at, |indices| indices[at] as usize);
        (0..values.len()).map(move |at| (dimension(at), values[at]))
    }
}

impl Vectors {
    /// The number of rows.
    pub fn row_count(&self) -> usize {
        match &self.sparse {
            Some(sparse) => sparse.offsets.len() - 1,
            None => self.values.len() / self.dimensions,
        }
    }

    /// One row. Panics unless `index` is below [`Self::row_count`].
    pub fn row(&self, index: usize) -> Row<'_> {
        match &self.sparse {
            None => Row::Dense(&self.values[index * self.dimensions..][..self.dimensions]),
            Some(SparseLayout { offsets, indices }) => {
                let range = offsets[index]..offsets[index + 1];
                Row::Sparse {
                    indices: &indices[range.clone()],
                    values: &self.values[range],
                }
            }
        }
    }

    /// The rows in file order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.row_count()).map(|index| self.row(index))
    }
}
