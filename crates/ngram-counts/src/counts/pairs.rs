//! Counts that were made elsewhere.

use std::collections::{BTreeMap, BTreeSet};

use super::{Counts, Grams, id_width, push_id};
use crate::error::{Error, check_order};

impl Counts {
    /// Counts from `(n-gram, count)` pairs in any order, each n-gram given as its tokens.
    ///
    /// Repeated n-grams are summed, and those with a count of 0 are left out. Nothing is added:
    /// no `<s>` or `</s>`, and no lower orders. [`order`](Self::order) is that of the longest
    /// n-gram given.
    ///
    /// # Errors
    /// An n-gram with no tokens or more than [`MAX_ORDER`](crate::limits::MAX_ORDER), or a count
    /// that is negative or not finite.
    pub fn from_pairs<N>(pairs: impl IntoIterator<Item = (N, f64)>) -> Result<Self, Error>
    where
        N: IntoIterator<Item: AsRef<str>>,
    {
        let mut sums: BTreeMap<Vec<String>, f64> = BTreeMap::new();
        for (ngram, count) in pairs {
            let ngram: Vec<String> = ngram
                .into_iter()
                .map(|token| token.as_ref().into())
                .collect();
            check_order(ngram.len())?;
            let sum = sums.get(&ngram).unwrap_or(&0.0) + count;
            if count < 0.0 || !sum.is_finite() {
                return Err(Error::Count {
                    ngram: ngram.join(" "),
                    count,
                });
            }
            sums.insert(ngram, sum);
        }
        let mut orders = vec![Grams::default(); sums.keys().map(Vec::len).max().unwrap_or(0)];
        sums.retain(|_, sum| *sum > 0.0);

        let tokens: BTreeSet<&String> = sums.keys().flatten().collect();
        let tokens: Vec<String> = tokens.into_iter().cloned().collect();
        let mut key = Vec::new();
        for (ngram, &count) in &sums {
            key.clear();
            for token in ngram {
                let id = tokens.partition_point(|other| other < token);
                push_id(&mut key, id as u32, id_width(tokens.len()));
            }
            orders[ngram.len() - 1].push(&key, count);
        }
        Ok(Self::from_sorted(tokens, orders))
    }
}
