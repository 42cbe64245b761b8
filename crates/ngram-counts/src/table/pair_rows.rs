//! The dense rows of pairs of tokens, reached without hashing.

use super::{NO_ROW, ROOT, Table};
use crate::error::Result;

/// This many tokens hold the phones of English, with their pauses and noises.
pub(crate) const FEW_TOKENS: usize = 48;

impl Table {
    pub fn has_few_tokens(&self) -> bool {
        self.is_narrow && self.width <= FEW_TOKENS
    }

    /// Adds `mass` times each of `next` after two tokens. The table must have few tokens.
    #[inline(always)]
    pub fn add_after_pair(
        &mut self,
        first: u32,
        second: u32,
        mass: f64,
        next: &[f64; FEW_TOKENS],
    ) -> Result<()> {
        let pair = first as usize * FEW_TOKENS + second as usize;
        if self.pair_rows.get(pair).is_none_or(|&row| row == NO_ROW) {
            self.pair_rows.resize(FEW_TOKENS * FEW_TOKENS, NO_ROW);
            self.pair_rows[pair] = self.row_of_pair(first, second)?;
        }
        let row = &mut self.dense[self.pair_rows[pair] as usize * self.width..][..self.width];
        for (counts, next) in row
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .zip(next.as_chunks::<4>().0)
        {
            let [a, b, c, d] = *counts;
            *counts = [
                a + mass * next[0],
                b + mass * next[1],
                c + mass * next[2],
                d + mass * next[3],
            ];
        }
        Ok(())
    }

    #[inline(never)]
    fn row_of_pair(&mut self, first: u32, second: u32) -> Result<u32> {
        let context = self.extend(ROOT, first)?;
        let context = self.extend(context, second)?;
        Ok((self.row(context)? / self.width) as u32)
    }
}
