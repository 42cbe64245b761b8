//! Exact expected n-gram counts over every path through the loop.
//!
//! What follows a boundary between phones does not depend on what preceded it, except that a pause
//! cannot follow a pause. So the count of a history h and a token k is
//!
//! Σₜ P(h ends at time t) · P(k is next | a boundary at t),
//!
//! which for all k, and all h that differ in their last token, is one matrix product. The ends of
//! longer histories come from following a shorter one's mass through one more token.

mod flow;
mod next_tokens;
mod outcomes;

use std::sync::Arc;

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use ngram_counts::{Counts, TokenRules};

use self::flow::{Arrival, Flow, Scope};
use self::next_tokens::NextTokens;
use self::outcomes::{END_ID, Outcomes, START_ID};
use crate::chain::Chain;
use crate::error::{Error, Result, require};
use crate::limits::MAX_NGRAMS;
use crate::{Likelihoods, PathWeights, PhoneLoop};

/// Smaller counts are dropped. They are all but impossible n-grams, such as `<s> </s>`, whose
/// inverse frequencies would swamp a scaling.
const NEGLIGIBLE: f64 = 1e-12;

/// Sums the expected n-grams of orders 1 to N over utterances.
///
/// The counts are those that [`ngram_counts::Counter`] would give for each path, weighted by the
/// path's posterior, with a run of pause phones as a `!NULL` that spans time. Two things differ:
/// pauses are joined only if they touch, and under `pause_boundary` an utterance without tokens
/// counts for nothing.
pub struct Counter {
    phone_loop: Arc<PhoneLoop>,
    order: usize,
    outcomes: Outcomes,
    /// Order n is at index n − 1, and has a cell for every n-gram. The last token varies fastest.
    tables: Vec<Vec<f64>>,
}

/// One utterance at one scale.
struct Utterance<'a> {
    chain: &'a Chain<'a>,
    next: &'a NextTokens,
}

impl Counter {
    /// A counter of orders 1 to `order`, for utterances of this loop.
    pub fn new(phone_loop: Arc<PhoneLoop>, order: usize, rules: &TokenRules) -> Result<Self> {
        require(order > 0, "the order must be 1 or more")?;
        let outcomes = Outcomes::new(&phone_loop, rules)?;
        // Empty utterances are found by their bigram.
        let counted = order.max(if outcomes.has_breaks() { 2 } else { 1 });
        let tokens = outcomes.tokens.len();
        if (tokens as f64).powf(counted as f64) > MAX_NGRAMS as f64 {
            return Err(Error::TooManyNgrams { tokens, order });
        }
        let tables = (1..=counted as u32).map(|order| vec![0.0; tokens.pow(order)]);
        Ok(Self {
            phone_loop,
            order,
            outcomes,
            tables: tables.collect(),
        })
    }

    /// Adds one utterance.
    pub fn add(&mut self, likelihoods: &Likelihoods, weights: PathWeights) -> Result<()> {
        require(
            *likelihoods.phone_loop() == self.phone_loop,
            "the likelihoods are of another model than the counter's; use one model throughout",
        )?;
        let chain = Chain::new(likelihoods, weights)?;
        let keeps_starts = self.tables.len() > 1;
        let flow = Flow::new(&chain, &self.outcomes, Scope::Everything { keeps_starts });
        self.add_unigrams(&chain, &flow);
        if keeps_starts {
            let utterance = Utterance {
                chain: &chain,
                next: &NextTokens::new(&chain, &self.outcomes, &flow),
            };
            self.add_longer(&utterance, &flow.ends, 0, 2);
        }
        Ok(())
    }

    /// The counts.
    pub fn finish(mut self) -> Result<Counts> {
        let tokens = &self.outcomes.tokens;
        if self.outcomes.has_breaks() {
            let empty = std::mem::take(&mut self.tables[1][START_ID * tokens.len() + END_ID]);
            self.tables[0][START_ID] -= empty;
        }
        self.tables[0][END_ID] = self.tables[0][START_ID];
        for count in self.tables.iter_mut().flatten() {
            if *count < NEGLIGIBLE {
                *count = 0.0;
            }
        }
        Ok(Counts::from_tables(tokens, &self.tables[..self.order])?)
    }

    fn add_unigrams(&mut self, chain: &Chain, flow: &Flow) {
        let Outcomes {
            sources,
            first_pause_source,
            pause,
            ..
        } = &self.outcomes;
        let mut totals = vec![0.0; sources.len()];
        for (time, ends) in flow.ends.chunks(sources.len()).enumerate() {
            let pause_ends = (1.0 - chain.entry(time)[*pause..].iter().sum::<f64>()).max(0.0);
            for (source, (total, mass)) in totals.iter_mut().zip(ends).enumerate() {
                let is_pause = source >= *first_pause_source;
                *total += if is_pause { mass * pause_ends } else { *mass };
            }
        }
        for (&token, total) in sources.iter().zip(totals) {
            self.tables[0][token] += total;
        }
    }

    /// Adds the n-grams of `order` and above that start with the one in cell `prefix` of the table
    /// two orders lower. `ends` has the mass of that prefix followed by each source.
    fn add_longer(&mut self, utterance: &Utterance, ends: &[f64], prefix: usize, order: usize) {
        let products = self.products(utterance, ends);
        let (tokens, sources) = (self.outcomes.tokens.len(), self.outcomes.sources.len());
        for (source, counts) in products.chunks(self.outcomes.width()).enumerate() {
            let token = self.outcomes.sources[source];
            if token == START_ID && order > 2 {
                continue;
            }
            let history = prefix * tokens + token;
            let cells = &mut self.tables[order - 1][history * tokens..][..tokens];
            for (cell, count) in cells.iter_mut().zip(counts) {
                *cell += count;
            }
            if order < self.tables.len() && counts.iter().any(|&count| count > 0.0) {
                let arrival = |&mass: &f64| {
                    let is_pause = source >= self.outcomes.first_pause_source;
                    Arrival {
                        after_speech: if is_pause { 0.0 } else { mass },
                        after_pause: if is_pause { mass } else { 0.0 },
                    }
                };
                let arrivals = Vec::from_iter(ends[source..].iter().step_by(sources).map(arrival));
                let flow = Flow::new(utterance.chain, &self.outcomes, Scope::NextToken(&arrivals));
                self.add_longer(utterance, &flow.ends, history, order + 1);
            }
        }
    }

    /// For each source, the row of expected tokens after it.
    fn products(&self, utterance: &Utterance, ends: &[f64]) -> Vec<f64> {
        let (sources, width) = (self.outcomes.sources.len(), self.outcomes.width());
        let (times, split) = (ends.len() / sources, self.outcomes.first_pause_source);
        let mut products = vec![0.0; sources * width];
        let (of_speech, of_pauses) =
            MatMut::from_column_major_slice_mut(&mut products, width, sources)
                .split_at_col_mut(split);
        let (speech_ends, pause_ends) =
            MatRef::from_row_major_slice(ends, times, sources).split_at_col(split);
        for (product, ends, next) in [
            (of_speech, speech_ends, &utterance.next.after_speech),
            (of_pauses, pause_ends, &utterance.next.after_pause),
        ] {
            let next = MatRef::from_column_major_slice(next, width, times);
            matmul(product, Accum::Replace, next, ends, 1.0, Par::Seq);
        }
        products
    }
}
