//! The forms in which a side's n-gram frequencies are accepted.

use std::ops::Deref;

use ndarray::{ArrayBase, ArrayView1, Data, Ix1};
use sprs::{CsVecBase, CsVecViewI, SpIndex};

use crate::error::Error;

/// One side's relative frequencies, with a column for each n-gram of the background.
///
/// This may be [`Frequencies`], a `sprs` vector such as a row of `ngram-counts`, or a one-dimensional
/// `ndarray` array. Pass a view or a reference. Values are `f32` or `f64`, and are never copied.
pub trait FrequencyRow {
    /// The stored values, each with its column. Every column is below `width`.
    ///
    /// # Errors
    /// If the row does not have that width, or a value is not from 0 to 1.
    fn entries(self, width: usize) -> Result<impl Iterator<Item = (usize, f64)>, Error>;
}

/// One side's relative frequencies, as two slices. They are checked once, here, so this is the quickest
/// form for a side that is scored many times.
#[derive(Debug, Clone, Copy)]
pub struct Frequencies<'a> {
    columns: &'a [u32],
    values: &'a [f32],
    last_column: Option<u32>,
}

impl<'a> Frequencies<'a> {
    /// Pairs distinct columns with their frequencies.
    pub fn new(columns: &'a [u32], values: &'a [f32]) -> Result<Self, Error> {
        if columns.len() != values.len() {
            return Err(Error::RowShape {
                columns: columns.len(),
                values: values.len(),
            });
        }
        check_values(values)?;
        Ok(Self {
            columns,
            values,
            last_column: columns.iter().copied().max(),
        })
    }
}

impl FrequencyRow for Frequencies<'_> {
    fn entries(self, size: usize) -> Result<impl Iterator<Item = (usize, f64)>, Error> {
        match self.last_column {
            Some(index) if index as usize >= size => Err(Error::OutOfRange { index, size }),
            _ => Ok(sparse_entries(self.columns, self.values)),
        }
    }
}

impl FrequencyRow for &Frequencies<'_> {
    fn entries(self, width: usize) -> Result<impl Iterator<Item = (usize, f64)>, Error> {
        (*self).entries(width)
    }
}

impl<T: Copy + Into<f64>, I: SpIndex> FrequencyRow for CsVecViewI<'_, T, I> {
    fn entries(self, width: usize) -> Result<impl Iterator<Item = (usize, f64)>, Error> {
        check_width(self.dim(), width)?;
        let (columns, values) = self.into_raw_storage();
        check_values(values)?;
        Ok(sparse_entries(columns, values))
    }
}

impl<T, I, Columns, Values> FrequencyRow for &CsVecBase<Columns, Values, T, I>
where
    T: Copy + Into<f64>,
    I: SpIndex,
    Columns: Deref<Target = [I]>,
    Values: Deref<Target = [T]>,
{
    fn entries(self, width: usize) -> Result<impl Iterator<Item = (usize, f64)>, Error> {
        self.view().entries(width)
    }
}

impl<T: Copy + Into<f64>> FrequencyRow for ArrayView1<'_, T> {
    fn entries(self, width: usize) -> Result<impl Iterator<Item = (usize, f64)>, Error> {
        check_width(self.len(), width)?;
        check_values(self)?;
        Ok(self.into_iter().map(|&p| p.into()).enumerate())
    }
}

impl<T: Copy + Into<f64>, S: Data<Elem = T>> FrequencyRow for &ArrayBase<S, Ix1, T> {
    fn entries(self, width: usize) -> Result<impl Iterator<Item = (usize, f64)>, Error> {
        self.view().entries(width)
    }
}

fn sparse_entries<T: Copy + Into<f64>>(
    columns: &[impl SpIndex],
    values: &[T],
) -> impl Iterator<Item = (usize, f64)> {
    let entries = columns.iter().zip(values);
    entries.map(|(column, &p)| (column.index_unchecked(), p.into()))
}

fn check_width(found: usize, expected: usize) -> Result<(), Error> {
    if found == expected {
        return Ok(());
    }
    Err(Error::Width { found, expected })
}

fn check_values<'a, T: Copy + Into<f64> + 'a>(
    values: impl IntoIterator<Item = &'a T>,
) -> Result<(), Error> {
    let mut values = values.into_iter().map(|&p| p.into());
    match values.find(|p| !(0.0..=1.0).contains(p)) {
        Some(value) => Err(Error::Setting {
            name: "a frequency",
            value,
            range: "from 0 to 1",
        }),
        None => Ok(()),
    }
}
