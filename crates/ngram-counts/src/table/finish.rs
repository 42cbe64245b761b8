//! From the table to sorted [`Counts`].

use super::{NO_ROW, ROOT, Table};
use crate::counts::{Counts, Grams, id_width, push_id};
use crate::error::Result;
use crate::token::TokenIds;

/// A count outside the dense rows.
#[derive(Clone, Copy)]
struct Entry {
    context: u32,
    token: u32,
    count: f64,
}

impl Table {
    /// The counts of orders 1 to `order`.
    ///
    /// With `fold`, each n-gram is added to its suffixes. Every token was counted once, after
    /// the longest context that it has, so this yields all the lower orders.
    pub fn finish(mut self, tokens: &TokenIds, order: usize, fold: bool) -> Result<Counts> {
        self.clear_backlog()?;
        (self.children, self.backlog) = Default::default();
        (self.limit, self.sparse_limit) = (usize::MAX, usize::MAX);
        let names = tokens.names();
        let mut by_name: Vec<u32> = (0..names.len() as u32).collect();
        by_name.sort_unstable_by_key(|&id| names[id as usize]);
        let mut token_ranks = vec![0; names.len()];
        for (&id, rank) in by_name.iter().zip(0..) {
            token_ranks[id as usize] = rank;
        }

        let (levels, context_ranks) = self.sort_contexts(order, &token_ranks);
        let mut entries = vec![Vec::new(); order];
        if fold {
            self.give_suffixes_rows()?;
        }
        for (key, count) in std::mem::take(&mut self.sparse) {
            let entry = Entry {
                context: (key >> 32) as u32,
                token: key as u32,
                count,
            };
            self.place(entry, &mut entries);
        }
        let columns: Vec<(u32, usize)> = (0..)
            .zip(by_name.iter().map(|&id| id as usize))
            .filter(|&(_, id)| id < self.width)
            .collect();
        let mut orders = Vec::new();
        for contexts in levels.iter().rev() {
            let mut level = entries.pop().unwrap_or_default();
            // Stable, so that repeats are summed in an order that the hash table has no say in.
            level.sort_by_key(|entry| {
                super::key(
                    context_ranks[entry.context as usize],
                    token_ranks[entry.token as usize],
                )
            });
            level.dedup_by(|later, first| {
                let same = (later.context, later.token) == (first.context, first.token);
                first.count += if same { later.count } else { 0.0 };
                same
            });
            orders.push(self.gather(contexts, &level, &columns, &token_ranks));
            if fold && !entries.is_empty() {
                self.fold_rows(contexts)?;
                for entry in level {
                    let context = self.contexts[entry.context as usize].suffix;
                    self.place(Entry { context, ..entry }, &mut entries);
                }
            }
        }
        orders.reverse();
        Ok(Counts::from_sorted(
            by_name
                .iter()
                .map(|&id| names[id as usize].to_owned())
                .collect(),
            orders,
        ))
    }

    /// Folding needs these rows. A suffix is older than its context, so one pass reaches all.
    fn give_suffixes_rows(&mut self) -> Result<()> {
        for id in (1..self.contexts.len()).rev() {
            if self.contexts[id].row != NO_ROW {
                self.row(self.contexts[id].suffix)?;
            }
        }
        Ok(())
    }

    /// Adds a count to its dense row if there is one, or else lists it by its context's length.
    #[inline]
    fn place(&mut self, entry: Entry, entries: &mut [Vec<Entry>]) {
        let context = &self.contexts[entry.context as usize];
        if context.row != NO_ROW && (entry.token as usize) < self.width {
            self.dense[context.row as usize * self.width + entry.token as usize] += entry.count;
        } else {
            entries[context.length as usize].push(entry);
        }
    }

    /// The contexts of each length in the order of their tokens, and each one's place there.
    fn sort_contexts(&self, order: usize, token_ranks: &[u32]) -> (Vec<Vec<u32>>, Vec<u32>) {
        let mut levels = vec![Vec::new(); order];
        for (context, id) in self.contexts.iter().zip(0..) {
            levels[context.length as usize].push(id);
        }
        let mut ranks = vec![0; self.contexts.len()];
        for level in &mut levels {
            level.sort_by_cached_key(|&id| {
                let context = &self.contexts[id as usize];
                super::key(
                    ranks[context.prefix as usize],
                    token_ranks[context.last as usize],
                )
            });
            for (&id, rank) in level.iter().zip(0..) {
                ranks[id as usize] = rank;
            }
        }
        (levels, ranks)
    }

    /// Merges the rows of sorted `contexts` with their sorted `entries`. `columns` pairs the rank
    /// of each token in a dense row with its place there.
    fn gather(
        &self,
        contexts: &[u32],
        mut entries: &[Entry],
        columns: &[(u32, usize)],
        token_ranks: &[u32],
    ) -> Grams {
        let width = id_width(token_ranks.len());
        let (mut grams, mut prefix, mut row) = (Grams::default(), Vec::new(), Vec::new());
        // Growing these by steps would touch twice the memory.
        let rows = contexts.iter().map(|&id| self.contexts[id as usize]);
        let length = rows
            .clone()
            .next()
            .map_or(0, |context| context.length as usize + 1);
        let most =
            entries.len() + columns.len() * rows.filter(|context| context.row != NO_ROW).count();
        grams.counts.reserve(most);
        grams.keys.reserve(most * length * width);
        for &id in contexts {
            let own = entries
                .iter()
                .take_while(|entry| entry.context == id)
                .count();
            row.clear();
            let context = self.contexts[id as usize];
            if context.row != NO_ROW {
                let counts = &self.dense[context.row as usize * self.width..][..self.width];
                row.resize(columns.len(), (0, 0.0));
                let mut used = 0;
                for &(rank, column) in columns {
                    row[used] = (rank, counts[column]);
                    used += usize::from(counts[column] > 0.0);
                }
                row.truncate(used);
            }
            let dense = row.len();
            let seen = entries[..own].iter().filter(|entry| entry.count > 0.0);
            row.extend(seen.map(|entry| (token_ranks[entry.token as usize], entry.count)));
            if row.len() > dense {
                row.sort_by_key(|&(rank, _)| rank);
            }
            entries = &entries[own..];
            prefix.clear();
            self.spell(id, token_ranks, width, &mut prefix);
            grams.push_row(&prefix, width, &row);
        }
        grams
    }

    fn spell(&self, context: u32, token_ranks: &[u32], width: usize, key: &mut Vec<u8>) {
        if context != ROOT {
            let context = self.contexts[context as usize];
            self.spell(context.prefix, token_ranks, width, key);
            push_id(key, token_ranks[context.last as usize], width);
        }
    }

    fn fold_rows(&mut self, contexts: &[u32]) -> Result<()> {
        for &id in contexts {
            let context = self.contexts[id as usize];
            if context.row != NO_ROW {
                let (from, to) = (context.row as usize * self.width, self.row(context.suffix)?);
                let rows = self
                    .dense
                    .get_disjoint_mut([from..from + self.width, to..to + self.width]);
                let [from, to] = rows.expect("a context and its suffix have different rows");
                for (sum, count) in to.iter_mut().zip(from) {
                    *sum += *count;
                }
            }
        }
        Ok(())
    }
}
