//! Sources of kernel rows.

use crate::error::{Error, check_shape};

/// A symmetric, positive semi-definite kernel over the training examples, served by rows.
///
/// Values are `f32`, as in LIBSVM's cache. Adding `u(i) + u(j)` to `K(i, j)` changes no
/// coefficient, so a kernel with a large common part keeps more digits if it is centred before it
/// is rounded; tests are then scored with the same centred kernel.
pub trait KernelRows {
    /// The number of examples.
    fn size(&self) -> usize;

    /// `K(index, index)`.
    fn diagonal(&self, index: usize) -> f32;

    /// Sets `row[j]` to `K(index, j)` for every example `j`.
    fn fill_row(&self, index: usize, row: &mut [f32]);
}

/// A precomputed kernel matrix.
#[derive(Debug, Clone, Copy)]
pub struct Gram<'a> {
    values: &'a [f32],
    size: usize,
}

impl<'a> Gram<'a> {
    /// Wraps a symmetric `size × size` matrix with both triangles filled.
    ///
    /// # Errors
    /// If the slice has another length.
    pub fn new(values: &'a [f32], size: usize) -> Result<Self, Error> {
        check_shape(
            "Gram matrix values",
            size.saturating_mul(size),
            values.len(),
        )?;
        Ok(Self { values, size })
    }
}

impl KernelRows for Gram<'_> {
    fn size(&self) -> usize {
        self.size
    }

    fn diagonal(&self, index: usize) -> f32 {
        self.values[index * self.size + index]
    }

    fn fill_row(&self, index: usize, row: &mut [f32]) {
        row.copy_from_slice(&self.values[index * self.size..][..self.size]);
    }
}

/// A shared background kernel extended by one target's positives, without copying either.
///
/// With `n` background examples, examples `0..n` are the negatives and `n + p` is positive `p`.
#[derive(Debug)]
pub struct TargetKernel<'a, K: ?Sized> {
    background: &'a K,
    cross: Vec<&'a [f32]>,
    own: &'a [f32],
}

impl<'a, K: KernelRows + ?Sized> TargetKernel<'a, K> {
    /// `cross` yields, for each positive, its kernel values with the whole background; for one
    /// contiguous block pass `block.chunks(n)`. `own` is the positives × positives matrix.
    ///
    /// # Errors
    /// If the sizes disagree.
    pub fn new(
        background: &'a K,
        cross: impl IntoIterator<Item = &'a [f32]>,
        own: &'a [f32],
    ) -> Result<Self, Error> {
        let cross: Vec<_> = cross.into_iter().collect();
        for row in &cross {
            check_shape(
                "values in a positive × background row",
                background.size(),
                row.len(),
            )?;
        }
        check_shape("positive × positive values", cross.len().pow(2), own.len())?;
        Ok(Self {
            background,
            cross,
            own,
        })
    }

    pub(crate) fn labels(&self) -> Vec<bool> {
        let negatives = self.background.size();
        (0..self.size())
            .map(|example| example >= negatives)
            .collect()
    }
}

impl<K: KernelRows + ?Sized> KernelRows for TargetKernel<'_, K> {
    fn size(&self) -> usize {
        self.background.size() + self.cross.len()
    }

    fn diagonal(&self, index: usize) -> f32 {
        match index.checked_sub(self.background.size()) {
            Some(positive) => self.own[positive * (self.cross.len() + 1)],
            None => self.background.diagonal(index),
        }
    }

    fn fill_row(&self, index: usize, row: &mut [f32]) {
        let (negatives, positives) = row.split_at_mut(self.background.size());
        if let Some(positive) = index.checked_sub(negatives.len()) {
            negatives.copy_from_slice(self.cross[positive]);
            positives.copy_from_slice(&self.own[positive * self.cross.len()..][..self.cross.len()]);
        } else {
            self.background.fill_row(index, negatives);
            for (value, cross) in positives.iter_mut().zip(&self.cross) {
                *value = cross[index];
            }
        }
    }
}
