//! The expected trigrams of a lattice whose tokens are as few as phones.
//!
//! The method is that of `expectation`. Here a distribution over tokens is a dense row, which takes a few vector
//! instructions where a list takes many branches. Nothing fuses a multiply with an add, so every processor gives
//! the same bits.

use std::iter::zip;

use crate::chain::Chain;
use crate::error::Result;
use crate::simd::vectorised;
use crate::table::{FEW_TOKENS, ROOT, Table};
use crate::token::{END_ID, NO_TOKEN, START_ID};

/// The rows of a chain with more nodes would not fit the processor's cache.
const MOST_NODES: usize = 1 << 13;

/// A weight for each token.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([f64; FEW_TOKENS]);

const ZEROS: Row = Row([0.0; FEW_TOKENS]);

/// Working memory, kept from one utterance to the next. Each has an entry for each node.
#[derive(Default)]
pub(crate) struct PhoneTrigrams {
    /// The distribution of the next token.
    upcoming: Vec<Row>,
    /// The probability of reaching the node with each token as the last.
    histories: Vec<Row>,
    /// A bit for each of those tokens.
    last_tokens: Vec<u64>,
}

impl PhoneTrigrams {
    /// Whether the chain has enough steps to repay dense rows, and is one utterance.
    pub fn suits(chain: &Chain, table: &Table) -> bool {
        let nodes = chain.node_count();
        table.has_few_tokens()
            && nodes <= MOST_NODES
            && chain.steps.len() > 2 * nodes
            && chain.steps.iter().all(|step| step.token != END_ID)
    }

    /// The chain's steps are grouped by token.
    pub fn count(&mut self, chain: &Chain, table: &mut Table) -> Result<()> {
        vectorised(
            #[inline(always)]
            || {
                self.look_ahead(chain);
                self.count_from_start(chain, table)
            },
        )
    }

    #[inline(always)]
    fn look_ahead(&mut self, chain: &Chain) {
        let last = chain.node_count() - 1;
        self.upcoming.clear();
        self.upcoming.resize(last + 1, ZEROS);
        self.upcoming[last].0[END_ID as usize] = 1.0;
        for node in (0..last).rev() {
            let (own, later) = self.upcoming.split_at_mut(node + 1);
            for step in &chain.steps[chain.leaving(node)] {
                match step.token {
                    NO_TOKEN => {
                        own[node].add(step.probability, &later[step.target as usize - node - 1])
                    }
                    token => own[node].0[token as usize] += step.probability,
                }
            }
        }
    }

    #[inline(always)]
    fn count_from_start(&mut self, chain: &Chain, table: &mut Table) -> Result<()> {
        let nodes = chain.node_count();
        let first_tokens = (0..)
            .zip(self.upcoming[0].0)
            .filter(|&(_, share)| share > 0.0);
        let start = table.extend(ROOT, START_ID)?;
        table.add(&[(ROOT, 1.0)], &[(START_ID, 1.0)])?;
        table.add(&[(start, 1.0)], &Vec::from_iter(first_tokens))?;

        self.histories.clear();
        self.histories.resize(nodes, ZEROS);
        self.last_tokens.clear();
        self.last_tokens.resize(nodes, 0);
        self.histories[0].0[START_ID as usize] = 1.0;
        self.last_tokens[0] = 1 << START_ID;
        for node in 0..nodes {
            let (own, later) = self.histories.split_at_mut(node + 1);
            let (histories, last_tokens) = (&own[node], self.last_tokens[node]);
            let mass = histories.sum();
            for steps in chain.steps[chain.leaving(node)].chunk_by(|a, b| a.token == b.token) {
                let token = steps[0].token;
                if token == NO_TOKEN {
                    for step in steps {
                        later[step.target as usize - node - 1].add(step.probability, histories);
                        self.last_tokens[step.target as usize] |= last_tokens;
                    }
                    continue;
                }
                let mut next = ZEROS;
                for step in steps {
                    let target = step.target as usize;
                    next.add(step.probability, &self.upcoming[target]);
                    later[target - node - 1].0[token as usize] += mass * step.probability;
                    self.last_tokens[target] |= 1 << token;
                }
                let mut left = last_tokens;
                while left != 0 {
                    let last = left.trailing_zeros();
                    table.add_after_pair(last, token, histories.0[last as usize], &next.0)?;
                    left &= left - 1;
                }
            }
        }
        Ok(())
    }
}

impl Row {
    #[inline(always)]
    fn add(&mut self, factor: f64, other: &Self) {
        for (own, other) in zip(&mut self.0, &other.0) {
            *own += factor * other;
        }
    }

    #[inline(always)]
    fn sum(&self) -> f64 {
        let mut sums = [0.0; 8];
        for some in self.0.as_chunks::<8>().0 {
            for (sum, value) in zip(&mut sums, some) {
                *sum += value;
            }
        }
        sums.iter().sum()
    }
}
