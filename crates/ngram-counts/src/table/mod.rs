//! Where counts accumulate: a trie of contexts, each with a row of counts for the next token.
//!
//! A context that many tokens follow, as with phones, gets a dense row. The rest, as with words,
//! share a hash table. An n-gram's count is the sum of the two.

mod backlog;
mod finish;
mod outer;
mod pair_rows;
mod token_rows;

use rustc_hash::FxHashMap;

use self::backlog::{Backlog, Extension, Queue, Sizes};
use self::outer::DenseRow;
pub(crate) use self::pair_rows::FEW_TOKENS;
use crate::error::{Error, Result, check_limit};
use crate::sums::Weighted;
use crate::token::NO_TOKEN;

/// The empty context.
pub(crate) const ROOT: u32 = 0;
const NO_ROW: u32 = u32::MAX;
/// Rows stop growing when there are more tokens than this.
const MAX_WIDTH: usize = 512;
/// A context gets a dense row once one token in this many follows it at the same time.
const ROW_SHARE: usize = 16;
/// The memory of a hashed count, in dense cells.
const HASHED_COUNT_CELLS: usize = 4;
/// The memory of a context, in dense cells.
const CONTEXT_CELLS: usize = 8;

/// How many histories and next tokens may wait, at 16 bytes each.
const BACKLOG_CAPACITY: usize = 1 << 21;
/// A table with fewer contexts fits the cache as it is.
const CACHED_CONTEXTS: usize = 1 << 13;
/// A table of fewer cells grows in large steps: room that is never touched costs nothing, and copies do.
const SMALL_TABLE_CELLS: usize = 1 << 22;

pub(crate) struct Table {
    contexts: Vec<Context>,
    /// From [`key`] to the context one token longer.
    children: FxHashMap<u64, u32>,
    /// Dense rows cover the token ids below this.
    width: usize,
    /// Whether they cover every token so far.
    pub is_narrow: bool,
    dense: Vec<f64>,
    /// From [`key`] to count.
    sparse: FxHashMap<u64, f64>,
    limit: usize,
    sparse_limit: usize,
    backlog: Backlog,
    /// Working memory for one outer product: where its rows start, and its columns spread out.
    rows: Vec<DenseRow>,
    spread: Vec<f64>,
    /// The dense row after each pair of tokens, if those are few and it has been needed.
    pair_rows: Vec<u32>,
    simd: pulp::Arch,
}

#[derive(Clone, Copy)]
struct Context {
    /// The context without its last token.
    prefix: u32,
    last: u32,
    /// The context without its first token.
    suffix: u32,
    length: u32,
    row: u32,
}

#[inline]
fn key(context: u32, token: u32) -> u64 {
    u64::from(context) << 32 | u64::from(token)
}

impl Table {
    /// A table with room for `limit` n-grams, `sparse_limit` of it outside dense rows.
    pub fn new(limit: usize, sparse_limit: usize) -> Self {
        Self {
            contexts: vec![Context {
                prefix: ROOT,
                last: 0,
                suffix: ROOT,
                length: 0,
                row: NO_ROW,
            }],
            children: FxHashMap::default(),
            width: 0,
            is_narrow: false,
            dense: Vec::new(),
            sparse: FxHashMap::default(),
            limit,
            sparse_limit,
            backlog: Backlog::default(),
            rows: Vec::new(),
            spread: Vec::new(),
            pair_rows: Vec::new(),
            simd: pulp::Arch::new(),
        }
    }

    /// Widens the dense rows to cover `tokens` ids, if they are few enough.
    pub fn expect_tokens(&mut self, tokens: usize) -> Result<()> {
        self.is_narrow = tokens <= MAX_WIDTH;
        if tokens <= self.width || tokens > MAX_WIDTH {
            return Ok(());
        }
        let (old, new) = (self.width, tokens.next_multiple_of(4));
        let rows = self.dense.len().checked_div(old).unwrap_or(0);
        self.check_room(rows * (new - old))?;
        self.dense.resize(rows * new, 0.0);
        for row in (0..rows).rev() {
            self.dense
                .copy_within(row * old..(row + 1) * old, row * new);
            self.dense[row * new + old..(row + 1) * new].fill(0.0);
        }
        self.width = new;
        Ok(())
    }

    /// `context` followed by `token`.
    #[inline]
    pub fn extend(&mut self, context: u32, token: u32) -> Result<u32> {
        match self.children.get(&key(context, token)) {
            Some(&child) => Ok(child),
            None => self.insert(context, token),
        }
    }

    #[inline(never)]
    fn insert(&mut self, prefix: u32, last: u32) -> Result<u32> {
        self.check_room(0)?;
        let Context { suffix, length, .. } = self.contexts[prefix as usize];
        let suffix = if prefix == ROOT {
            ROOT
        } else {
            self.extend(suffix, last)?
        };
        let id = self.contexts.len() as u32;
        self.contexts.push(Context {
            prefix,
            last,
            suffix,
            length: length + 1,
            row: NO_ROW,
        });
        self.children.insert(key(prefix, last), id);
        Ok(id)
    }

    /// `context` without its first token if it has `length` tokens, else as it is.
    #[inline]
    pub fn shorten(&self, context: u32, length: usize) -> u32 {
        let entry = &self.contexts[context as usize];
        if entry.length as usize == length {
            entry.suffix
        } else {
            context
        }
    }

    /// Adds the outer product: each of `next` after each of `contexts`, their weights multiplied.
    pub fn add(&mut self, contexts: &[Weighted], next: &[Weighted]) -> Result<()> {
        let width = self.width;
        let covered = next
            .iter()
            .filter(|&&(token, _)| (token as usize) < width)
            .count();
        let deserves_row = covered > 1 && covered * ROW_SHARE >= width;
        self.rows.clear();
        for &(context, mass) in contexts {
            if self.contexts[context as usize].row == NO_ROW && !deserves_row {
                self.add_sparse(context, mass, next.iter())?;
                continue;
            }
            let start = self.row(context)?;
            self.rows.push(DenseRow { start, mass });
            if covered < next.len() {
                self.add_sparse(
                    context,
                    mass,
                    next.iter().filter(|&&(token, _)| token as usize >= width),
                )?;
            }
        }
        if self.rows.is_empty() {
            return Ok(());
        }
        if covered < next.len() || covered * 2 >= width {
            self.spread.clear();
            self.spread.resize(width, 0.0);
            for &(token, probability) in next.iter().filter(|&&(token, _)| (token as usize) < width)
            {
                self.spread[token as usize] += probability;
            }
            outer::add_whole_rows(self.simd, &mut self.dense, &self.rows, &self.spread);
        } else {
            outer::add_columns(&mut self.dense, &self.rows, next);
        }
        Ok(())
    }

    #[inline(never)]
    fn add_sparse<'a>(
        &mut self,
        context: u32,
        mass: f64,
        next: impl Iterator<Item = &'a Weighted>,
    ) -> Result<()> {
        for &(token, probability) in next {
            *self.sparse.entry(key(context, token)).or_insert(0.0) += mass * probability;
        }
        self.check_room(0)
    }

    /// Where the context's dense row starts; makes one if need be.
    #[inline(always)]
    fn row(&mut self, context: u32) -> Result<usize> {
        if self.contexts[context as usize].row == NO_ROW {
            self.check_room(self.width)?;
            self.contexts[context as usize].row = (self.dense.len() / self.width) as u32;
            self.dense.resize(self.dense.len() + self.width, 0.0);
        }
        Ok(self.contexts[context as usize].row as usize * self.width)
    }

    /// Makes room for `more` dense cells, the unit in which all memory is counted.
    fn check_room(&mut self, more: usize) -> Result<()> {
        let (sparse, dense) = (
            HASHED_COUNT_CELLS * self.sparse.len() + CONTEXT_CELLS * self.contexts.len(),
            self.dense.len() + more,
        );
        check_limit(
            sparse,
            self.sparse_limit,
            "distinct n-grams (sparse ones count extra)",
        )?;
        check_limit(sparse + dense, self.limit, "distinct n-grams")?;
        if dense > self.dense.capacity() {
            let spare = if dense < SMALL_TABLE_CELLS {
                3 * dense
            } else {
                dense / 2
            };
            self.dense
                .try_reserve_exact(more.max(spare))
                .map_err(|_| Error::OutOfMemory)?;
        }
        Ok(())
    }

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
        queue.sizes.push(Sizes {
            histories: histories.len(),
            next: next.len(),
        });
        self.backlog.waiting += histories.len() + next.len();
        if self.backlog.waiting < BACKLOG_CAPACITY {
            Ok(())
        } else {
            self.clear_backlog()
        }
    }

    fn clear_backlog(&mut self) -> Result<()> {
        let mut backlog = std::mem::take(&mut self.backlog);
        let unextended = Extension {
            token: NO_TOKEN,
            context: ROOT,
        };
        backlog.extensions.resize(self.contexts.len(), unextended);
        for (queue, token) in backlog.queues.iter_mut().zip(0..) {
            let mut factors = &mut queue.factors[..];
            for Sizes { histories, next } in queue.sizes.drain(..) {
                let product;
                (product, factors) = factors.split_at_mut(histories + next);
                let (contexts, next) = product.split_at_mut(histories);
                for (context, _) in contexts.iter_mut() {
                    let last = &mut backlog.extensions[*context as usize];
                    if last.token != token {
                        let context = self.extend(*context, token)?;
                        *last = Extension { token, context };
                    }
                    *context = last.context;
                }
                self.add(contexts, next)?;
            }
            queue.factors.shrink_to(2 * queue.factors.len());
            queue.factors.clear();
        }
        backlog.waiting = 0;
        self.backlog = backlog;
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
