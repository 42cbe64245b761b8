//! Exact expected n-gram counts of a Markov chain.
//!
//! Given a node, what came before it and what follows are independent. So the n-grams whose last
//! token but one is w, emitted on leaving node s, have the expected counts
//!
//! count(h w v) = P(the path reaches s after the N − 2 tokens h) × P(from s it emits w, then v),
//!
//! an outer product. Histories are two tokens shorter than the n-grams: one token for trigrams.

use std::ops::Range;

use crate::chain::{Chain, Step};
use crate::error::{Result, check_limit};
use crate::limits::{MAX_EXPANSION, MAX_HISTORIES, MAX_STEPS, STEPS_PER_LINK};
use crate::phone_trigrams::PhoneTrigrams;
use crate::sums::{Sums, Weighted};
use crate::table::{ROOT, Table};
use crate::token::{END_ID, NO_TOKEN, START_ID};

/// Working memory, kept from one utterance to the next.
#[derive(Default)]
pub(crate) struct Expectation {
    sums: Sums,
    /// For each node, where in `upcoming` the distribution of the next token lies.
    upcoming_at: Vec<Range<u32>>,
    upcoming: Vec<Weighted>,
    in_transit: InTransit,
    histories: Vec<Weighted>,
    onward: Vec<Weighted>,
    next: Vec<Weighted>,
    phone_trigrams: PhoneTrigrams,
}

impl Expectation {
    /// Counts each token of the chain after its longest context, up to `order` − 1 tokens.
    pub fn count(&mut self, mut chain: Chain, order: usize, table: &mut Table) -> Result<()> {
        if order == 1 {
            return count_unigrams(&chain, table);
        }
        if order == 2 && table.is_narrow && chain.steps.len() > 2 * chain.node_count() {
            return self.count_bigrams(&chain, table);
        }
        chain.group_by_token();
        if order == 3 && PhoneTrigrams::suits(&chain, table) {
            return self.phone_trigrams.count(&chain, table);
        }
        self.look_ahead(&chain)?;
        self.in_transit.reset(&chain);

        let start = table.extend(ROOT, START_ID)?;
        table.add(&[(ROOT, 1.0)], &[(START_ID, 1.0)])?;
        table.add(
            &[(start, 1.0)],
            upcoming(&self.upcoming, &self.upcoming_at[0]),
        )?;
        self.histories.clear();
        self.histories.push((table.shorten(start, order - 1), 1.0));

        let (mut steps_taken, allowed) = (0, MAX_STEPS + STEPS_PER_LINK * chain.steps.len());
        for node in 0..chain.node_count() - 1 {
            if node > 0 {
                self.in_transit.collect(node, &mut self.sums);
                self.sums.drain_over(&mut self.histories);
            }
            if self.histories.is_empty() {
                continue;
            }
            let leaving = &chain.steps[chain.leaving(node)];
            steps_taken += self.histories.len() * leaving.len();
            check_limit(steps_taken, allowed, "histories to follow in one lattice")?;
            for steps in leaving.chunk_by(|a, b| a.token == b.token) {
                if steps[0].token == NO_TOKEN {
                    self.in_transit
                        .send(self.histories.iter().copied(), steps)?;
                } else {
                    self.emit(steps, start, order, table)?;
                }
            }
        }
        Ok(())
    }

    /// Bigrams have no histories, so each step adds straight to its token's dense row. That suits the
    /// many steps and few tokens of a phone lattice.
    fn count_bigrams(&mut self, chain: &Chain, table: &mut Table) -> Result<()> {
        self.look_ahead(chain)?;
        let next = |node: u32| upcoming(&self.upcoming, &self.upcoming_at[node as usize]);
        let mut masses = vec![0.0; chain.node_count()];
        masses[0] = 1.0;
        let mut starts = 1.0;
        let mut rows = table.rows_of_tokens();
        rows.add(START_ID, 1.0, next(0))?;
        for node in 0..chain.node_count() {
            for step in &chain.steps[chain.leaving(node)] {
                let mass = masses[node] * step.probability;
                masses[step.target as usize] += mass;
                match step.token {
                    NO_TOKEN => {}
                    END_ID => {
                        starts += mass;
                        rows.add(START_ID, mass, next(step.target))?;
                    }
                    token => rows.add(token, mass, next(step.target))?,
                }
            }
        }
        table.add(&[(ROOT, 1.0)], &[(START_ID, starts)])
    }

    /// Counts what follows `steps`, which share a node and a token, and passes the histories on.
    #[inline]
    fn emit(&mut self, steps: &[Step], start: u32, order: usize, table: &mut Table) -> Result<()> {
        for step in steps {
            self.sums.add(
                upcoming(&self.upcoming, &self.upcoming_at[step.target as usize]),
                step.probability,
            );
        }
        self.sums.drain_over(&mut self.next);
        let token = steps[0].token;
        let mass = self.histories.iter().map(|&(_, mass)| mass).sum();
        if token == END_ID {
            table.add(&[(ROOT, mass)], &[(START_ID, total(steps))])?;
            table.add(&[(start, mass)], &self.next)?;
            return self
                .in_transit
                .send([(table.shorten(start, order - 1), mass)], steps);
        }
        table.add_after(&self.histories, token, &self.next)?;
        match order {
            2 => self.in_transit.send([(ROOT, mass)], steps),
            3 => self
                .in_transit
                .send([(table.extend(ROOT, token)?, mass)], steps),
            _ => {
                let shortened =
                    |&(history, mass): &Weighted| (table.shorten(history, order - 2), mass);
                self.sums.add_each(self.histories.iter().map(shortened));
                self.sums.drain_over(&mut self.onward);
                for (history, _) in &mut self.onward {
                    *history = table.extend(*history, token)?;
                }
                self.in_transit.send(self.onward.iter().copied(), steps)
            }
        }
    }

    /// Finds each node's distribution of the next token, looking across steps that emit none.
    fn look_ahead(&mut self, chain: &Chain) -> Result<()> {
        self.upcoming.clear();
        self.upcoming.push((END_ID, 1.0));
        self.upcoming_at.clear();
        self.upcoming_at.resize(chain.node_count(), 0..1);
        for node in (0..chain.node_count() - 1).rev() {
            let first = self.upcoming.len() as u32;
            match &chain.steps[chain.leaving(node)] {
                [
                    Step {
                        token: NO_TOKEN,
                        target,
                        ..
                    },
                ] => {
                    self.upcoming_at[node] = self.upcoming_at[*target as usize].clone();
                    continue;
                }
                [step, rest @ ..]
                    if step.token != NO_TOKEN
                        && rest.iter().all(|other| other.token == step.token) =>
                {
                    self.upcoming.push((step.token, 1.0))
                }
                steps => {
                    for step in steps {
                        match step.token {
                            NO_TOKEN => self.sums.add(
                                upcoming(&self.upcoming, &self.upcoming_at[step.target as usize]),
                                step.probability,
                            ),
                            token => self.sums.add_one(token, step.probability),
                        }
                    }
                    self.sums.drain_into(&mut self.upcoming);
                    check_limit(
                        self.upcoming.len(),
                        MAX_EXPANSION + chain.steps.len(),
                        "tokens to look at across !NULL links",
                    )?;
                }
            }
            self.upcoming_at[node] = first..self.upcoming.len() as u32;
        }
        Ok(())
    }
}

#[inline]
fn upcoming<'a>(all: &'a [Weighted], range: &Range<u32>) -> &'a [Weighted] {
    &all[range.start as usize..range.end as usize]
}

fn total(steps: &[Step]) -> f64 {
    steps.iter().map(|step| step.probability).sum()
}

fn count_unigrams(chain: &Chain, table: &mut Table) -> Result<()> {
    let mut masses = vec![0.0; chain.node_count()];
    masses[0] = 1.0;
    let mut tokens = vec![(START_ID, 1.0), (END_ID, 1.0)];
    for node in 0..chain.node_count() {
        for step in &chain.steps[chain.leaving(node)] {
            let mass = masses[node] * step.probability;
            masses[step.target as usize] += mass;
            match step.token {
                NO_TOKEN => {}
                END_ID => tokens.extend([(END_ID, mass), (START_ID, mass)]),
                token => tokens.push((token, mass)),
            }
        }
    }
    table.add(&[(ROOT, 1.0)], &tokens)
}

/// Lists of histories on their way along steps. A list is reused once all its steps have arrived,
/// so memory follows the width of the lattice and not its length.
#[derive(Default)]
struct InTransit {
    lists: Vec<HistoryList>,
    free: Vec<u32>,
    alive: usize,
    /// For each node, the latest of its arrivals.
    latest: Vec<u32>,
    arrivals: Vec<Arrival>,
}

#[derive(Default)]
struct HistoryList {
    histories: Vec<Weighted>,
    /// The number of its steps still to arrive.
    waiting: usize,
}

struct Arrival {
    list: u32,
    /// The arrival before this one at the same node.
    previous: u32,
    probability: f64,
}

const NO_ARRIVAL: u32 = u32::MAX;
/// A longer list gives its memory back, or every reused list would grow to the longest.
const MAX_KEPT_CAPACITY: usize = 1 << 12;

impl InTransit {
    fn reset(&mut self, chain: &Chain) {
        self.free.clear();
        self.free.extend((0..self.lists.len() as u32).rev());
        self.alive = 0;
        self.latest.clear();
        self.latest.resize(chain.node_count(), NO_ARRIVAL);
        self.arrivals.clear();
    }

    #[inline]
    fn send(
        &mut self,
        histories: impl IntoIterator<Item = Weighted>,
        steps: &[Step],
    ) -> Result<()> {
        let list = self.free.pop().unwrap_or_else(|| {
            self.lists.push(Default::default());
            self.lists.len() as u32 - 1
        });
        let sent = &mut self.lists[list as usize];
        sent.histories.clear();
        sent.histories.extend(histories);
        sent.waiting = steps.len();
        self.alive += sent.histories.len();
        for step in steps {
            let previous = std::mem::replace(
                &mut self.latest[step.target as usize],
                self.arrivals.len() as u32,
            );
            self.arrivals.push(Arrival {
                list,
                previous,
                probability: step.probability,
            });
        }
        check_limit(
            self.alive,
            MAX_HISTORIES,
            "distinct n-gram histories at one point of a lattice",
        )
    }

    #[inline]
    fn collect(&mut self, node: usize, sums: &mut Sums) {
        let mut index = self.latest[node];
        while let Some(arrival) = self.arrivals.get(index as usize) {
            let sent = &mut self.lists[arrival.list as usize];
            sums.add(&sent.histories, arrival.probability);
            sent.waiting -= 1;
            if sent.waiting == 0 {
                self.alive -= sent.histories.len();
                self.free.push(arrival.list);
                if sent.histories.capacity() > MAX_KEPT_CAPACITY {
                    sent.histories = Vec::new();
                }
            }
            index = arrival.previous;
        }
    }
}
