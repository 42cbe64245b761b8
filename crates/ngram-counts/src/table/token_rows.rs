//! The dense rows of single tokens, reached without hashing.

use super::{ROOT, Table};
use crate::error::Result;
use crate::sums::Weighted;

pub(crate) struct TokenRows<'a> {
    table: &'a mut Table,
    /// Where each token's row starts, once it is used.
    starts: Vec<Option<usize>>,
}

impl Table {
    /// The table must be narrow.
    pub fn rows_of_tokens(&mut self) -> TokenRows<'_> {
        TokenRows {
            starts: vec![None; self.width],
            table: self,
        }
    }
}

impl TokenRows<'_> {
    /// Adds `mass` times each of `next` after `token`.
    #[inline(always)]
    pub fn add(&mut self, token: u32, mass: f64, next: &[Weighted]) -> Result<()> {
        let start = match self.starts[token as usize] {
            Some(start) => start,
            None => {
                let context = self.table.extend(ROOT, token)?;
                *self.starts[token as usize].insert(self.table.row(context)?)
            }
        };
        let row = &mut self.table.dense[start..];
        for &(next, probability) in next {
            row[next as usize] += mass * probability;
        }
        Ok(())
    }
}
