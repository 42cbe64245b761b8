//! Choosing questions by entropy gain.

use std::collections::VecDeque;

use super::node::{Node, Question, earlier, smooth};

/// The furthest back that a question may look, which fixes the size of an [`Event`].
pub(super) const MAX_HISTORY: usize = 8;
/// τ: the number of counts at which a node trusts its own as much as its parent's distribution.
const PARENT_COUNTS: f64 = 20.0;
/// A split that gains no more than this, in nats over all its counts, gains only rounding error.
const MIN_GAIN: f64 = 1e-6;

/// How far a tree grows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TreeSettings {
    /// How many symbols back a question may look, from 1 to 8.
    pub history: usize,
    /// The fewest background symbols that a leaf may hold.
    pub min_leaf: usize,
}

/// A symbol (at 0) and those before it.
type Event = [u32; MAX_HISTORY + 1];

/// A node still to be made.
struct Waiting {
    parent: Option<usize>,
    events: Vec<Event>,
}

/// A set of earlier symbols to ask about.
struct Split {
    members: Vec<bool>,
    /// The entropy that is left after asking, times the number of events.
    cost: f64,
}

pub(super) fn nodes(utterances: &[&[u32]], symbols: usize, settings: TreeSettings) -> Vec<Node> {
    let mut events: Vec<Event> = Vec::new();
    for utterance in utterances {
        let event = |at| std::array::from_fn(|back| earlier(utterance, at, back, symbols) as u32);
        events.extend((0..utterance.len()).map(event));
    }
    let uniform = vec![1.0 / symbols as f64; symbols];
    let mut nodes: Vec<Node> = Vec::new();
    let mut waiting = VecDeque::from([Waiting {
        parent: None,
        events,
    }]);
    while let Some(Waiting { parent, events }) = waiting.pop_front() {
        let mut counts = vec![0.0; symbols];
        for event in &events {
            counts[event[0] as usize] += 1.0;
        }
        let prior = parent.map_or(&uniform, |parent| &nodes[parent].probabilities);
        let probabilities = smooth(&counts, prior, PARENT_COUNTS);

        let (mut question, mut least) = (None, f64::INFINITY);
        for back in 1..=settings.history {
            let table = table(&events, back, symbols);
            if let Some(split) = best_split(&table, settings.min_leaf as f64)
                && split.cost < least
            {
                least = split.cost;
                question = Some(Question {
                    back,
                    members: split.members,
                    children: nodes.len() + waiting.len() + 1,
                });
            }
        }
        if let Some(Question { back, members, .. }) = &question {
            let (yes, no) = events
                .into_iter()
                .partition(|event| members[event[*back] as usize]);
            let parent = Some(nodes.len());
            waiting.extend([no, yes].map(|events| Waiting { parent, events }));
        }
        nodes.push(Node {
            parent,
            probabilities,
            question,
        });
    }
    nodes
}

/// Counts of each next symbol (columns) after each symbol `back` places earlier (rows).
fn table(events: &[Event], back: usize, symbols: usize) -> Vec<Vec<f64>> {
    let mut table = vec![vec![0.0; symbols]; symbols + 1];
    for event in events {
        table[event[back] as usize][event[0] as usize] += 1.0;
    }
    table
}

/// N times the entropy of counts that sum to N.
fn cost(counts: impl Iterator<Item = f64>) -> f64 {
    let x_ln_x = |x: f64| if x > 0.0 { x * x.ln() } else { 0.0 };
    let (total, terms) = counts.fold((0.0, 0.0), |(total, terms), n| {
        (total + n, terms + x_ln_x(n))
    });
    x_ln_x(total) - terms
}

/// Adds rows to the set one at a time, always the one that leaves the least entropy, and returns
/// the best set on that path with `min_leaf` counts on both sides.
fn best_split(table: &[Vec<f64>], min_leaf: f64) -> Option<Split> {
    let width = table[0].len();
    let mut outside: Vec<f64> = (0..width)
        .map(|s| table.iter().map(|row| row[s]).sum())
        .collect();
    let mut inside = vec![0.0; width];
    let mut members = vec![false; table.len()];
    let mut candidates: Vec<usize> = (0..table.len())
        .filter(|&row| table[row].iter().any(|&n| n > 0.0))
        .collect();
    let mut least = cost(outside.iter().copied()) - MIN_GAIN;
    let mut best = None;
    while outside.iter().sum::<f64>() > min_leaf {
        let after = |row: &[f64]| {
            cost(inside.iter().zip(row).map(|(a, n)| a + n))
                + cost(outside.iter().zip(row).map(|(a, n)| a - n))
        };
        let (position, split) = candidates
            .iter()
            .map(|&row| after(&table[row]))
            .enumerate()
            .min_by(|(_, a), (_, b)| a.total_cmp(b))?;
        let row = candidates.remove(position);
        members[row] = true;
        for (symbol, n) in table[row].iter().enumerate() {
            inside[symbol] += n;
            outside[symbol] -= n;
        }
        let smaller = inside.iter().sum::<f64>().min(outside.iter().sum());
        if smaller >= min_leaf && split < least {
            least = split;
            best = Some(Split {
                members: members.clone(),
                cost: split,
            });
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(3), ..Default::default() })]
        /// With three rows every split sets one row apart, so the greedy search is exhaustive.
        #[test]
        fn finds_the_split_of_least_entropy(rows in prop::collection::vec(prop::collection::vec(1..40_u8, 4), 3)) {
            let table: Vec<Vec<f64>> = rows.iter().map(|row| row.iter().map(|&n| n.into()).collect()).collect();
            let entropy = |rows: &[usize]| -> f64 {
                let counts: Vec<f64> = (0..4).map(|s| rows.iter().map(|&row| table[row][s]).sum()).collect();
                let total: f64 = counts.iter().sum();
                counts.iter().map(|n| -n * (n / total).ln()).sum()
            };
            let expected = (0..3)
                .map(|alone| entropy(&[alone]) + entropy(&[(alone + 1) % 3, (alone + 2) % 3]))
                .fold(f64::INFINITY, f64::min);
            prop_assert!((best_split(&table, 1.0).unwrap().cost - expected).abs() < 1e-9);
        }
    }
}
