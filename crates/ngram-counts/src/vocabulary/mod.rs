//! The n-grams that become the columns of a matrix.

mod builder;
mod column_tables;
mod rows;

use std::ops::Range;

pub use builder::{VocabularyBuilder, VocabularyOptions};
pub use rows::{Matrix, Row};
use serde::{Deserialize, Serialize};

use self::column_tables::ColumnTables;
use crate::error::{Error, require};
use crate::{Counts, Ngram};

/// N-grams chosen from a background by a [`VocabularyBuilder`], or taken from a list. Columns are
/// sorted by order and then by tokens.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Vocabulary {
    /// The chosen n-grams with their totals in the background.
    background: Counts,
    #[serde(skip)]
    tables: ColumnTables,
}

impl Vocabulary {
    /// A column for each distinct n-gram of a list, each n-gram given as its tokens.
    ///
    /// Columns are sorted like any others, so ask [`column`](Self::column) where one went. With no
    /// background to count, every n-gram has a background count of 1.
    ///
    /// # Errors
    /// An empty list, or an n-gram that [`Counts::from_pairs`] refuses.
    pub fn from_ngrams<N>(ngrams: impl IntoIterator<Item = N>) -> Result<Self, Error>
    where
        N: IntoIterator<Item: AsRef<str>>,
    {
        let listed = Counts::from_pairs(ngrams.into_iter().map(|ngram| (ngram, 1.0)))?;
        require(!listed.is_empty(), "a vocabulary needs at least one n-gram")?;
        // An n-gram that is listed twice has been counted twice.
        let distinct = listed.iter().map(|(ngram, _)| (ngram.tokens(), 1.0));
        Ok(Self::of(Counts::from_pairs(distinct)?))
    }

    fn of(background: Counts) -> Self {
        let tables = ColumnTables::default();
        Self { background, tables }
    }

    /// The number of columns.
    pub fn len(&self) -> usize {
        self.background.len()
    }

    /// Whether there are no columns. Neither a builder nor a list gives such a vocabulary.
    pub fn is_empty(&self) -> bool {
        self.background.is_empty()
    }

    /// The order to which a side must be counted.
    pub fn order(&self) -> usize {
        self.background.order()
    }

    /// The columns of one order.
    pub fn columns_of_order(&self, order: usize) -> Range<usize> {
        let size = |order| self.background.grams(order).counts.len();
        let first = (1..order.min(self.order() + 1)).map(size).sum();
        first..first + size(order)
    }

    /// The n-gram of a column.
    ///
    /// # Panics
    ///
    /// If `column` is not below [`len`](Self::len).
    pub fn ngram(&self, column: usize) -> Ngram<'_> {
        let order =
            (1..=self.order()).find(|&order| self.columns_of_order(order).contains(&column));
        let order = order.expect("the column is in the vocabulary");
        Ngram::at(
            &self.background,
            order,
            column - self.columns_of_order(order).start,
        )
    }

    /// The column of an n-gram.
    pub fn column(&self, ngram: &[impl AsRef<str>]) -> Option<usize> {
        Some(self.background.position(ngram)? + self.columns_of_order(ngram.len()).start)
    }

    /// The n-grams with their totals in the background, in column order.
    pub fn background(&self) -> &Counts {
        &self.background
    }

    /// f for each column: its background count over the total for the columns of its order.
    pub fn background_frequencies(&self) -> Vec<f64> {
        let of_order = |order| {
            let total = self.background.total(order);
            self.background
                .grams(order)
                .counts
                .iter()
                .map(move |count| count / total)
        };
        (1..=self.order()).flat_map(of_order).collect()
    }
}
