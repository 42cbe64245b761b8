//! One side's counts in the cells of a background, such as the pairs of phones that it knows.

use crate::error::Error;

#[derive(Debug, Clone)]
pub(crate) struct Cells {
    /// How many cells the background has.
    size: usize,
    /// Those in which the side has counts. After pooling, a cell may be listed more than once.
    used: Vec<Cell>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cell {
    index: usize,
    count: f64,
    /// The count over the side's total.
    share: f64,
}

impl Cell {
    pub fn new(index: usize, count: f64) -> Self {
        Self {
            index,
            count,
            share: 0.0,
        }
    }
}

impl Cells {
    /// Every index is below `size`, and every count is above 0.
    pub fn new(size: usize, mut used: Vec<Cell>) -> Self {
        let total: f64 = used.iter().map(|cell| cell.count).sum();
        for cell in &mut used {
            cell.share = cell.count / total;
        }
        Self { size, used }
    }

    /// The sum of one or more sides.
    pub fn pool(sides: &[&Self]) -> Result<Self, Error> {
        let size = sides.first().ok_or(Error::NoSides)?.size;
        let mut used = Vec::with_capacity(sides.iter().map(|side| side.used.len()).sum());
        for side in sides {
            side.check_size(size)?;
            used.extend_from_slice(&side.used);
        }
        Ok(Self::new(size, used))
    }

    /// Adds the side to `counts`, which has a place for each cell of the background.
    pub fn add_to(&self, counts: &mut [f64]) -> Result<(), Error> {
        self.check_size(counts.len())?;
        for cell in &self.used {
            counts[cell.index] += cell.count;
        }
        Ok(())
    }

    /// The mean of the cells' `values`, weighted by the counts; 0 if there are no counts.
    pub fn mean_of(&self, values: &[f64]) -> Result<f64, Error> {
        self.check_size(values.len())?;
        let terms = self.used.iter().map(|cell| cell.share * values[cell.index]);
        Ok(terms.sum())
    }

    fn check_size(&self, size: usize) -> Result<(), Error> {
        if self.size == size {
            Ok(())
        } else {
            Err(Error::OtherBackground)
        }
    }
}
