//! The n-gram counts of one side.

mod keys;
mod merge;
mod pairs;
mod stored;
mod tables;
mod text;

use std::fmt;

pub(crate) use keys::{Grams, id_width, ids, push_id};
use serde::{Deserialize, Serialize};

use self::keys::compare;
use crate::error::Error;
use crate::limits::MAX_ORDER;

/// Counts of n-grams of orders 1 to N, with their own table of tokens.
///
/// N-grams are sorted by order and then by their tokens' bytes, all counts are positive and all
/// tokens are in use, so the same counts always compare equal and serialise to the same bytes.
/// A phone trigram takes 11 bytes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Counts {
    /// Sorted.
    tokens: Vec<String>,
    /// Order n is at index n − 1.
    orders: Vec<Grams>,
}

/// One n-gram of a [`Counts`] or a [`Vocabulary`](crate::Vocabulary). It displays as its tokens
/// with spaces between them.
#[derive(Clone, Copy)]
pub struct Ngram<'a> {
    tokens: &'a [String],
    key: &'a [u8],
}

impl Counts {
    /// The highest order that was counted.
    pub fn order(&self) -> usize {
        self.orders.len()
    }

    /// The number of distinct n-grams of all orders.
    pub fn len(&self) -> usize {
        self.orders.iter().map(|grams| grams.counts.len()).sum()
    }

    /// Whether there is no n-gram at all.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The distinct tokens, sorted.
    pub fn tokens(&self) -> &[String] {
        &self.tokens
    }

    /// Every n-gram with its count, sorted by order and then by tokens.
    pub fn iter(&self) -> impl Iterator<Item = (Ngram<'_>, f64)> {
        (1..=self.order()).flat_map(|order| self.of_order(order))
    }

    /// The n-grams of one order with their counts; none if that order was not counted.
    pub fn of_order(&self, order: usize) -> impl ExactSizeIterator<Item = (Ngram<'_>, f64)> {
        let grams = self.grams(order);
        let keys = grams.keys.chunks_exact(self.key_length(order.max(1)));
        let tokens = &self.tokens[..];
        keys.zip(&grams.counts)
            .map(move |(key, &count)| (Ngram { tokens, key }, count))
    }

    /// The count of one n-gram, 0 if it was not seen.
    pub fn get(&self, ngram: &[impl AsRef<str>]) -> f64 {
        self.position(ngram)
            .map_or(0.0, |index| self.grams(ngram.len()).counts[index])
    }

    /// The sum of the counts of one order.
    pub fn total(&self, order: usize) -> f64 {
        self.grams(order)
            .counts
            .iter()
            .fold(0.0, |total, count| total + count)
    }

    /// Roughly the memory that the counts hold, in bytes.
    pub fn heap_bytes(&self) -> usize {
        let tokens: usize = self
            .tokens
            .iter()
            .map(|token| size_of::<String>() + token.capacity())
            .sum();
        let grams = self
            .orders
            .iter()
            .map(|grams| size_of::<Grams>() + grams.keys.capacity() + 8 * grams.counts.capacity());
        tokens + grams.sum::<usize>()
    }

    /// From sorted tokens, not all of which need be in use, and sorted n-grams.
    pub(crate) fn from_sorted(tokens: Vec<String>, orders: Vec<Grams>) -> Self {
        let mut counts = Self { tokens, orders };
        let used = counts.used_tokens();
        if used.contains(&false) {
            let old_width = counts.width();
            let (mut new_ids, mut kept) = (Vec::with_capacity(used.len()), 0);
            for &is_used in &used {
                new_ids.push(kept);
                kept += u32::from(is_used);
            }
            let mut used = used.into_iter();
            counts.tokens.retain(|_| used.next() == Some(true));
            let width = counts.width();
            for grams in &mut counts.orders {
                grams.keys = keys::renumber(&grams.keys, old_width, &new_ids, width);
            }
        }
        for grams in &mut counts.orders {
            grams.keys.shrink_to_fit();
            grams.counts.shrink_to_fit();
        }
        counts
    }

    fn used_tokens(&self) -> Vec<bool> {
        // Usually each token has a unigram, and there is no need to look.
        let all = self.grams(1).counts.len() == self.tokens.len();
        let mut used = vec![all; self.tokens.len()];
        for grams in self.orders.iter().filter(|_| !all) {
            for id in ids(&grams.keys, self.width()) {
                used[id as usize] = true;
            }
        }
        used
    }

    /// Only the n-grams that `keep` accepts, by their place in [`Counts::iter`].
    pub(crate) fn select(&self, keep: &[bool]) -> Self {
        let mut orders = vec![Grams::default(); self.order()];
        for ((ngram, count), &is_kept) in self.iter().zip(keep) {
            if is_kept {
                orders[ngram.order() - 1].push(ngram.key, count);
            }
        }
        Self::from_sorted(self.tokens.clone(), orders)
    }

    pub(crate) fn grams(&self, order: usize) -> &Grams {
        static NONE: Grams = Grams {
            keys: Vec::new(),
            counts: Vec::new(),
        };
        self.orders.get(order.wrapping_sub(1)).unwrap_or(&NONE)
    }

    /// Bytes for each token id in a key.
    pub(crate) fn width(&self) -> usize {
        id_width(self.tokens.len())
    }

    pub(crate) fn key_length(&self, order: usize) -> usize {
        order.saturating_mul(self.width())
    }

    pub(crate) fn token_id(&self, token: &str) -> Option<u32> {
        self.tokens
            .binary_search_by(|known| known.as_str().cmp(token))
            .ok()
            .map(|id| id as u32)
    }

    /// An n-gram's place among those of its order.
    pub(crate) fn position(&self, ngram: &[impl AsRef<str>]) -> Option<usize> {
        let mut key = Vec::new();
        for token in ngram {
            push_id(&mut key, self.token_id(token.as_ref())?, self.width());
        }
        self.grams(ngram.len()).search(&key, 0).ok()
    }
}

impl<'a> Ngram<'a> {
    /// The number of tokens.
    pub fn order(&self) -> usize {
        self.key.len() / id_width(self.tokens.len())
    }

    /// The tokens, first to last.
    pub fn tokens(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        let tokens = self.tokens;
        ids(self.key, id_width(tokens.len())).map(move |id| tokens[id as usize].as_str())
    }

    pub(crate) fn at(counts: &'a Counts, order: usize, index: usize) -> Self {
        let length = counts.key_length(order);
        Self {
            tokens: &counts.tokens,
            key: &counts.grams(order).keys[index * length..][..length],
        }
    }

    /// Compares as the tokens do, among the n-grams of one [`Counts`].
    pub(crate) fn key(&self) -> &'a [u8] {
        self.key
    }
}

impl fmt::Display for Ngram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.tokens().collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Debug for Ngram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.tokens()).finish()
    }
}

/// Counts as they were read back, before their invariants are checked.
#[derive(Deserialize)]
struct Unchecked {
    tokens: Vec<String>,
    orders: Vec<Grams>,
}

impl TryFrom<Unchecked> for Counts {
    type Error = Error;

    fn try_from(Unchecked { tokens, orders }: Unchecked) -> Result<Self, Error> {
        check(orders.len() <= MAX_ORDER, "too many orders")?;
        check(tokens.is_sorted_by(|a, b| a < b), "tokens out of order")?;
        let width = id_width(tokens.len());
        for (Grams { keys, counts }, order) in orders.iter().zip(1..) {
            let length = order * width;
            check(
                keys.len() == counts.len() * length,
                "keys and counts differ in number",
            )?;
            let highest = if width == 1 {
                keys.iter().copied().max().map(u32::from)
            } else {
                ids(keys, width).max()
            };
            check(
                highest.is_none_or(|id| (id as usize) < tokens.len()),
                "an unknown token",
            )?;
            check(
                keys.chunks_exact(length)
                    .is_sorted_by(|a, b| compare(a, b).is_lt()),
                "n-grams out of order",
            )?;
            let invalid = counts
                .iter()
                .filter(|&&count| !(count > 0.0 && count < f64::INFINITY))
                .count();
            check(invalid == 0, "a count that is not positive")?;
        }
        let counts = Self { tokens, orders };
        check(!counts.used_tokens().contains(&false), "an unused token")?;
        Ok(counts)
    }
}

fn check(valid: bool, fault: &'static str) -> Result<(), Error> {
    if valid {
        Ok(())
    } else {
        Err(Error::Damaged(fault))
    }
}
