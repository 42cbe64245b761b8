//! The kernel rows most recently used by one solve.

use super::KernelRows;
use crate::Error;
use crate::rows::first_beyond;

pub(super) struct RowCache<'a, K: ?Sized> {
    kernel: &'a K,
    /// Empty where a row is not held.
    rows: Vec<Vec<f32>>,
    last_use: Vec<u64>,
    held: Vec<usize>,
    capacity: usize,
    clock: u64,
}

impl<'a, K: KernelRows + ?Sized> RowCache<'a, K> {
    /// Holds at most `values` kernel values, but always the two rows that a step needs.
    pub fn new(kernel: &'a K, values: usize) -> Self {
        let size = kernel.size();
        Self {
            kernel,
            rows: vec![Vec::new(); size],
            last_use: vec![0; size],
            held: Vec::new(),
            capacity: (values / size).max(2),
            clock: 0,
        }
    }

    /// Fetches a row unless it is held.
    pub fn load(&mut self, index: usize) -> Result<&[f32], Error> {
        self.clock += 1;
        self.last_use[index] = self.clock;
        if self.rows[index].is_empty() {
            let mut row = self.evict().unwrap_or_else(|| vec![0.0; self.rows.len()]);
            self.kernel.fill_row(index, &mut row);
            if first_beyond(&row, f32::MAX).is_some() {
                return Err(Error::Kernel(index));
            }
            self.rows[index] = row;
            self.held.push(index);
        }
        Ok(&self.rows[index])
    }

    /// Fetches two rows unless they are held.
    pub fn load_pair(&mut self, first: usize, second: usize) -> Result<[&[f32]; 2], Error> {
        self.load(first)?;
        self.load(second)?;
        Ok([&self.rows[first], &self.rows[second]])
    }

    /// When the cache is full, gives up the storage of the row unused for longest.
    fn evict(&mut self) -> Option<Vec<f32>> {
        if self.held.len() < self.capacity {
            return None;
        }
        let oldest = (0..self.held.len()).min_by_key(|&slot| self.last_use[self.held[slot]])?;
        Some(std::mem::take(
            &mut self.rows[self.held.swap_remove(oldest)],
        ))
    }
}
