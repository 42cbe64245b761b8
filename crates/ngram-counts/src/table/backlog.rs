//! Outer products put off until many with the same token can be added together.
//!
//! Phone 4-grams fill some 20 MB, and one lattice touches them all over. The rows of contexts that
//! end in one token fit the processor's cache.

use super::Table;
use crate::error::Result;
use crate::sums::Weighted;

/// How many histories and next tokens may wait, at 16 bytes each.
const CAPACITY: usize = 1 << 20;
/// A table with fewer contexts fits the cache as it is.
const CACHED_CONTEXTS: usize = 1 << 13;

#[derive(Default)]
pub(super) struct Backlog {
    /// Indexed by token.
    queues: Vec<Queue>,
    waiting: usize,
    contexts: Vec<Weighted>,
}

#[derive(Default)]
struct Queue {
    /// For each product, its histories and then its next tokens.
    factors: Vec<Weighted>,
    /// For each product, how many there are of both.
    sizes: Vec<(usize, usize)>,
}

impl Table {
    /// Adds each of `next` after `token` after each of `histories`, now or later.
    #[inline]
    pub fn add_after(
        &mut self,
        histories: &[Weighted],
        token: u32,
        next: &[Weighted],
    ) -> Result<()> {
        if self.contexts.len() < CACHED_CONTEXTS || token as usize >= self.width {
            return self.add_now(histories, token, next);
        }
        self.backlog.queues.resize_with(self.width, Queue::default);
        let queue = &mut self.backlog.queues[token as usize];
        queue.factors.extend_from_slice(histories);
        queue.factors.extend_from_slice(next);
        queue.sizes.push((histories.len(), next.len()));
        self.backlog.waiting += histories.len() + next.len();
        if self.backlog.waiting < CAPACITY {
            Ok(())
        } else {
            self.clear_backlog()
        }
    }

    pub(super) fn clear_backlog(&mut self) -> Result<()> {
        let mut queues = std::mem::take(&mut self.backlog.queues);
        for (queue, token) in queues.iter_mut().zip(0..) {
            let mut factors = &queue.factors[..];
            for (histories, next) in queue.sizes.drain(..) {
                self.add_now(&factors[..histories], token, &factors[histories..][..next])?;
                factors = &factors[histories + next..];
            }
            queue.factors.shrink_to(2 * queue.factors.len());
            queue.factors.clear();
        }
        (self.backlog.queues, self.backlog.waiting) = (queues, 0);
        Ok(())
    }

    #[inline]
    fn add_now(&mut self, histories: &[Weighted], token: u32, next: &[Weighted]) -> Result<()> {
        let mut contexts = std::mem::take(&mut self.backlog.contexts);
        contexts.clear();
        for &(history, mass) in histories {
            contexts.push((self.extend(history, token)?, mass));
        }
        self.add(&contexts, next)?;
        self.backlog.contexts = contexts;
        Ok(())
    }
}
