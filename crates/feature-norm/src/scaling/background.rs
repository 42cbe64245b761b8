//! What a scaling is fitted on.

use std::borrow::Cow;

use crate::column_sums::column_means;
use crate::error::{Error, Result};
use crate::matrix::{self, Matrix};

/// A checked background matrix, with its pooled frequencies if the caller has them.
pub(super) struct Background<'a> {
    pub matrix: &'a Matrix,
    frequencies: Option<&'a [f64]>,
}

impl<'a> Background<'a> {
    pub fn new(matrix: &'a Matrix, frequencies: Option<&'a [f64]>) -> Result<Self> {
        matrix::check_background(matrix)?;
        if let Some(frequencies) = frequencies {
            Error::check_size("frequencies", frequencies.len(), matrix.cols())?;
        }
        Ok(Self {
            matrix,
            frequencies,
        })
    }

    /// The frequency f of each column: as given, or else the column's mean.
    pub fn frequencies(&self) -> Result<Cow<'a, [f64]>> {
        if let Some(given) = self.frequencies {
            check_frequencies(given.iter().copied().enumerate())?;
            return Ok(given.into());
        }
        check_frequencies(matrix::all_entries(self.matrix))?;
        Ok(column_means(self.matrix, |_, x| x).into())
    }
}

fn check_frequencies(mut entries: impl Iterator<Item = (usize, f64)>) -> Result<()> {
    match entries.find(|&(_, value)| value < 0.0 || !value.is_finite()) {
        Some((column, value)) => Err(Error::NotFrequency { column, value }),
        None => Ok(()),
    }
}
