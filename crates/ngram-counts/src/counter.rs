//! Accumulating the utterances of one side.

use htk_lattice::{Lattice, Weights};

use crate::chain::Chain;
use crate::error::{Error, check_order};
use crate::expectation::Expectation;
use crate::labels::Labels;
use crate::limits::{MAX_NGRAMS, MAX_SPARSE_NGRAMS};
use crate::table::Table;
use crate::{Counts, Token, TokenRules};

/// Sums the n-grams of orders 1 to N over utterances.
///
/// Each utterance is wrapped in one `<s>` and one `</s>`, even if it has no tokens, and no n-gram
/// crosses from one to the next. A counter is cheap to make.
pub struct Counter<'r> {
    pub(crate) order: usize,
    pub(crate) labels: Labels<'r>,
    pub(crate) table: Table,
    expectation: Expectation,
    /// Set while an utterance is partly in the table, so it stays set if counting fails.
    pub(crate) incomplete: bool,
}

impl<'r> Counter<'r> {
    /// A counter of orders 1 to `order`.
    pub fn new(order: usize, rules: &'r TokenRules) -> Result<Self, Error> {
        check_order(order)?;
        let limit = if order <= 5 {
            MAX_NGRAMS
        } else {
            MAX_SPARSE_NGRAMS
        };
        let (labels, table) = (Labels::new(rules)?, Table::new(limit, MAX_SPARSE_NGRAMS));
        Ok(Self {
            order,
            labels,
            table,
            expectation: Expectation::default(),
            incomplete: false,
        })
    }

    /// Adds the exact expected counts: Σ over paths of P(path) × the count on that path.
    pub fn add_lattice(&mut self, lattice: &Lattice, weights: &Weights) -> Result<(), Error> {
        let chain = Chain::of_lattice(lattice, weights, &mut self.labels, false)?;
        self.add(chain)
    }

    /// Adds the counts of the lattice's best path alone.
    pub fn add_best_path(&mut self, lattice: &Lattice, weights: &Weights) -> Result<(), Error> {
        self.add_tokens(lattice.best_path(weights)?.words())
    }

    /// Adds one utterance given as `&str` labels, `(&str, Option<Span>)` pairs or [`Token`]s.
    pub fn add_tokens<'a>(
        &mut self,
        tokens: impl IntoIterator<Item = impl Into<Token<'a>>>,
    ) -> Result<(), Error> {
        let chain = Chain::of_tokens(tokens, &mut self.labels, false)?;
        self.add(chain)
    }

    /// The counts. Fails if the last utterances pass a limit, or an error left one partly counted.
    pub fn finish(self) -> Result<Counts, Error> {
        if self.incomplete {
            return Err(Error::Incomplete);
        }
        drop(self.expectation);
        self.table.finish(&self.labels.tokens, self.order, true)
    }

    fn add(&mut self, chain: Chain) -> Result<(), Error> {
        self.begin_utterance()?;
        self.expectation.count(chain, self.order, &mut self.table)?;
        self.incomplete = false;
        Ok(())
    }

    /// Call once the utterance's tokens have their ids.
    pub(crate) fn begin_utterance(&mut self) -> Result<(), Error> {
        if std::mem::replace(&mut self.incomplete, true) {
            return Err(Error::Incomplete);
        }
        self.table.expect_tokens(self.labels.tokens.len())
    }
}
