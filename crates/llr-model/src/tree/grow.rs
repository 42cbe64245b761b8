//! Choosing questions by entropy gain.

use std::collections::VecDeque;

use super::{Node, PARENT_COUNTS, Question, TreeSettings, earlier, smooth};

pub(super) const MAX_HISTORY: usize = 8;

/// A symbol (at 0) and those before it.
type Event = [u32; MAX_HISTORY + 1];

pub(super) fn nodes(utterances: &[Vec<u32>], symbols: usize, settings: TreeSettings) -> Vec<Node> {
    let events: Vec<Event> = utterances
        .iter()
        .flat_map(|utterance| {
            (0..utterance.len())
                .map(|at| std::array::from_fn(|back| earlier(utterance, at, back, symbols) as u32))
        })
        .collect();
    let uniform = vec![1.0 / symbols as f64; symbols];
    let mut nodes: Vec<Node> = Vec::new();
    let mut waiting = VecDeque::from([(None, events)]);
    while let Some((parent, events)) = waiting.pop_front() {
        let mut counts = vec![0.0; symbols];
        events
            .iter()
            .for_each(|event| counts[event[0] as usize] += 1.0);
        let prior = parent.map_or(&uniform, |parent: usize| &nodes[parent].probabilities);
        let probabilities = smooth(&counts, prior, PARENT_COUNTS);
        let question = (1..=settings.history)
            .filter_map(|back| {
                Some((
                    back,
                    best_set(&table(&events, back, symbols), settings.min_leaf as f64)?,
                ))
            })
            .min_by(|a, b| a.1.0.total_cmp(&b.1.0))
            .map(|(back, (_, members))| Question {
                back,
                members,
                children: nodes.len() + waiting.len() + 1,
            });
        if let Some(Question { back, members, .. }) = &question {
            let (yes, no) = events
                .into_iter()
                .partition(|event| members[event[*back] as usize]);
            waiting.extend([(Some(nodes.len()), no), (Some(nodes.len()), yes)]);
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
    events
        .iter()
        .for_each(|event| table[event[back] as usize][event[0] as usize] += 1.0);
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
/// the best set on that path with `min_leaf` counts on both sides, and its cost.
fn best_set(table: &[Vec<f64>], min_leaf: f64) -> Option<(f64, Vec<bool>)> {
    let width = table[0].len();
    let mut outside: Vec<f64> = (0..width)
        .map(|s| table.iter().map(|row| row[s]).sum())
        .collect();
    let mut inside = vec![0.0; width];
    let mut members = vec![false; table.len()];
    let mut candidates: Vec<usize> = (0..table.len())
        .filter(|&row| table[row].iter().any(|&n| n > 0.0))
        .collect();
    let mut least = cost(outside.iter().copied()) - 1e-6;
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
            .min_by(|a, b| a.1.total_cmp(&b.1))?;
        let row = candidates.remove(position);
        members[row] = true;
        for (symbol, n) in table[row].iter().enumerate() {
            inside[symbol] += n;
            outside[symbol] -= n;
        }
        let smaller = inside.iter().sum::<f64>().min(outside.iter().sum());
        if smaller >= min_leaf && split < least {
            least = split;
            best = Some((split, members.clone()));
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
            prop_assert!((best_set(&table, 1.0).unwrap().0 - expected).abs() < 1e-9);
        }
    }
}
