//! Choosing a vocabulary from the background, one side at a time.

use serde::{Deserialize, Serialize};

use super::Vocabulary;
use crate::Counts;
use crate::counts::ids;
use crate::error::{Error, check_order, require};
use crate::limits::MAX_BACKGROUND_NGRAMS;
use crate::table::{ROOT, Table};
use crate::token::TokenIds;

/// Which n-grams of the background a [`Vocabulary`] keeps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct VocabularyOptions {
    /// The orders to keep. The default is 1 and 2.
    pub orders: Vec<usize>,
    /// The least total in the background. The default, 0, keeps all that were seen.
    pub min_count: f64,
    /// Of those, keep only this many of the most frequent over all orders together. Ties go to
    /// the n-gram whose tokens sort first.
    pub top: Option<usize>,
}

impl Default for VocabularyOptions {
    fn default() -> Self {
        Self {
            orders: vec![1, 2],
            min_count: 0.0,
            top: None,
        }
    }
}

/// Pools the background's counts. The same sides in the same order give the same bits.
pub struct VocabularyBuilder {
    options: VocabularyOptions,
    order: usize,
    tokens: TokenIds,
    table: Table,
    incomplete: bool,
}

impl VocabularyBuilder {
    /// A builder that has seen no side.
    pub fn new(options: &VocabularyOptions) -> Result<Self, Error> {
        require(
            !options.orders.is_empty(),
            "orders must list at least one order, such as [1, 2]",
        )?;
        for &order in &options.orders {
            check_order(order)?;
        }
        require(options.min_count >= 0.0, "min_count must be 0 or more")?;
        require(options.top != Some(0), "top must be 1 or more")?;
        Ok(Self {
            options: options.clone(),
            order: options.orders.iter().copied().fold(1, usize::max),
            tokens: TokenIds::default(),
            table: Table::new(MAX_BACKGROUND_NGRAMS, MAX_BACKGROUND_NGRAMS),
            incomplete: false,
        })
    }

    /// Adds one side of the background.
    pub fn add(&mut self, side: &Counts) -> Result<(), Error> {
        if side.order() < self.order && !side.is_empty() {
            return Err(Error::OrderNotCounted {
                wanted: self.order,
                counted: side.order(),
            });
        }
        let was_incomplete = std::mem::replace(&mut self.incomplete, true);
        let background_ids: Vec<u32> = side
            .tokens()
            .iter()
            .map(|token| self.tokens.intern(token))
            .collect();
        self.table.expect_tokens(self.tokens.len())?;
        let mut next = Vec::new();
        for order in (1..=self.order).filter(|order| self.options.orders.contains(order)) {
            for (prefix, row) in side.grams(order).rows(order, side.width()) {
                let mut context = ROOT;
                for id in ids(prefix, side.width()) {
                    context = self.table.extend(context, background_ids[id as usize])?;
                }
                next.clear();
                next.extend(row.map(|(id, count)| (background_ids[id as usize], count)));
                self.table.add(&[(context, 1.0)], &next)?;
            }
        }
        self.incomplete = was_incomplete;
        Ok(())
    }

    /// The vocabulary, which has at least one column.
    pub fn finish(self) -> Result<Vocabulary, Error> {
        if self.incomplete {
            return Err(Error::Incomplete);
        }
        let pooled = self.table.finish(&self.tokens, self.order, false)?;
        let mut keep: Vec<bool> = pooled
            .iter()
            .map(|(_, count)| count >= self.options.min_count)
            .collect();
        if let Some(top) = self.options.top {
            keep_top(&pooled, top, &mut keep);
        }
        let background = pooled.select(&keep);
        if background.is_empty() {
            Err(Error::EmptyVocabulary)
        } else {
            Ok(Vocabulary::of(background))
        }
    }
}

/// Clears `keep` for all but the `top` most frequent.
fn keep_top(pooled: &Counts, top: usize, keep: &mut [bool]) {
    let mut counts: Vec<f64> = pooled.iter().map(|(_, count)| count).collect();
    if counts.len() <= top {
        return;
    }
    let (above, &mut least, _) = counts.select_nth_unstable_by(top - 1, |a, b| b.total_cmp(a));
    let places_left = top - above.iter().filter(|&&count| count > least).count();
    let mut tied = Vec::new();
    for (index, (ngram, count)) in pooled.iter().enumerate() {
        keep[index] &= count >= least;
        if count == least {
            tied.push((ngram.key(), index));
        }
    }
    tied.sort();
    for &(_, index) in &tied[places_left..] {
        keep[index] = false;
    }
}
