//! Binary decision trees over symbol histories, after Navrátil, Jin, Andrews and Campbell (2003).
//!
//! Each inner node asks "is the symbol k back in the set S?" and each node predicts the next symbol.
//! With n the counts that reach a node and N their sum:
//!
//! - background: P(s) = (n(s) + τ · P(s | parent)) / (N + τ), from a uniform start;
//! - speaker: Q(s) = (n(s) + r · prior(s)) / (N + r), where prior(s) ∝ P(s) · Q(s | parent) / P(s | parent),
//!   so that a leaf with little data inherits its parent's departure from the background.
//!
//! The score is the mean of ln(Q / P) at the leaves that the test's symbols reach.

mod grow;

use serde::{Deserialize, Serialize};

use crate::error::{Error, positive};

/// τ above, in counts.
const PARENT_COUNTS: f64 = 20.0;

/// How far a tree grows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TreeSettings {
    /// How many symbols back a question may look, from 1 to 8.
    pub history: usize,
    /// The fewest background symbols that a leaf may hold.
    pub min_leaf: usize,
}

/// A tree grown on the background.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DecisionTree {
    symbols: usize,
    /// Parents come before their children.
    nodes: Vec<Node>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Node {
    parent: Option<usize>,
    probabilities: Vec<f64>,
    question: Option<Question>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Question {
    back: usize,
    /// One answer per symbol, and a last one for "before the utterance began".
    members: Vec<bool>,
    /// The node for "no"; the node for "yes" follows it.
    children: usize,
}

/// The symbol `back` places before `position`, or `symbols` before the start.
fn earlier(utterance: &[u32], position: usize, back: usize, symbols: usize) -> usize {
    position
        .checked_sub(back)
        .map_or(symbols, |at| utterance[at] as usize)
}

fn check(utterances: &[Vec<u32>], size: usize) -> Result<(), Error> {
    match utterances
        .iter()
        .flatten()
        .find(|&&symbol| symbol as usize >= size)
    {
        Some(&index) => Err(Error::OutOfRange { index, size }),
        None => Ok(()),
    }
}

/// Counts smoothed towards `prior`, which weighs as much as `weight` counts.
fn smooth(counts: &[f64], prior: &[f64], weight: f64) -> Vec<f64> {
    let total = counts.iter().sum::<f64>() + weight;
    counts
        .iter()
        .zip(prior)
        .map(|(n, p)| (n + weight * p) / total)
        .collect()
}

impl DecisionTree {
    /// Grows a tree on utterances whose symbols lie in `0..symbols`, choosing each question by
    /// its gain in entropy.
    pub fn grow(
        utterances: &[Vec<u32>],
        symbols: usize,
        settings: TreeSettings,
    ) -> Result<Self, Error> {
        if !(1..=grow::MAX_HISTORY).contains(&settings.history) {
            return Err(Error::Setting {
                name: "history",
                value: settings.history as f64,
                range: "from 1 to 8",
            });
        }
        positive("min_leaf", settings.min_leaf as f64)?;
        check(utterances, symbols)?;
        if utterances.iter().all(Vec::is_empty) {
            return Err(Error::EmptyBackground);
        }
        Ok(Self {
            symbols,
            nodes: grow::nodes(utterances, symbols, settings),
        })
    }

    /// The number of leaves.
    pub fn leaves(&self) -> usize {
        self.nodes.len().div_ceil(2)
    }

    /// Sends every symbol of a side down to its leaf.
    pub fn count(&self, utterances: &[Vec<u32>]) -> Result<LeafCounts, Error> {
        check(utterances, self.symbols)?;
        let mut cells = Vec::new();
        for utterance in utterances {
            for (position, &symbol) in utterance.iter().enumerate() {
                let mut node = 0;
                while let Some(question) = &self.nodes[node].question {
                    let asked = earlier(utterance, position, question.back, self.symbols);
                    node = question.children + usize::from(question.members[asked]);
                }
                cells.push(node * self.symbols + symbol as usize);
            }
        }
        cells.sort_unstable();
        Ok(LeafCounts(
            cells
                .chunk_by(|a, b| a == b)
                .map(|run| (run[0], run.len() as f64))
                .collect(),
        ))
    }

    /// Adapts the tree to a speaker's sides. `relevance` is r: the counts at which a node
    /// trusts the speaker as much as its prior.
    pub fn adapt(&self, sides: &[&LeafCounts], relevance: f64) -> Result<TreeSpeaker, Error> {
        positive("relevance", relevance)?;
        let width = self.symbols;
        let mut counts = vec![0.0; self.nodes.len() * width];
        for &(cell, count) in sides.iter().flat_map(|side| &side.0) {
            counts[cell] += count;
        }
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let Some(parent) = node.parent else { continue };
            for symbol in 0..width {
                counts[parent * width + symbol] += counts[index * width + symbol];
            }
        }
        let mut ratios: Vec<f64> = Vec::with_capacity(counts.len());
        for (node, counts) in self.nodes.iter().zip(counts.chunks(width)) {
            let mut prior = node.probabilities.clone();
            if let Some(parent) = node.parent {
                prior
                    .iter_mut()
                    .zip(&ratios[parent * width..])
                    .for_each(|(p, ratio)| *p *= ratio);
                let total: f64 = prior.iter().sum();
                prior.iter_mut().for_each(|p| *p /= total);
            }
            let adapted = smooth(counts, &prior, relevance);
            ratios.extend(adapted.iter().zip(&node.probabilities).map(|(q, p)| q / p));
        }
        Ok(TreeSpeaker {
            log_ratios: ratios.into_iter().map(f64::ln).collect(),
        })
    }
}

/// How often each symbol of one side reached each leaf of one tree.
#[derive(Debug, Clone)]
pub struct LeafCounts(Vec<(usize, f64)>);

/// A speaker's log ratio to the background at every node.
#[derive(Debug, Clone)]
pub struct TreeSpeaker {
    log_ratios: Vec<f64>,
}

impl TreeSpeaker {
    /// The mean log ratio per symbol of a test counted by the same tree; 0 for an empty test.
    pub fn score(&self, test: &LeafCounts) -> f64 {
        let total: f64 = test.0.iter().map(|cell| cell.1).sum();
        test.0
            .iter()
            .map(|&(cell, count)| count / total * self.log_ratios[cell])
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn asks_about_the_symbol_that_predicts() {
        // Each symbol repeats the one two back; the one just before says nothing.
        let utterances: Vec<Vec<u32>> = [[0, 0], [0, 1], [1, 0], [1, 1]]
            .iter()
            .map(|pair| pair.repeat(50))
            .collect();
        let tree = DecisionTree::grow(
            &utterances,
            2,
            TreeSettings {
                history: 3,
                min_leaf: 150,
            },
        )
        .unwrap();
        let question = tree.nodes[0].question.as_ref().unwrap();
        assert_eq!((question.back, tree.leaves()), (2, 2));
        assert_ne!(question.members[0], question.members[1]);
    }

    #[test]
    fn scores_a_split_tree_worked_by_hand() {
        let node = |parent, p: f64, question| Node {
            parent,
            probabilities: vec![p, 1.0 - p],
            question,
        };
        let after_one = Question {
            back: 1,
            members: vec![false, true, false],
            children: 1,
        };
        let nodes = vec![
            node(None, 0.5, Some(after_one)),
            node(Some(0), 0.8, None),
            node(Some(0), 0.2, None),
        ];
        let tree = DecisionTree { symbols: 2, nodes };
        let speaker = tree
            .adapt(&[&tree.count(&[vec![0, 0]]).unwrap()], 2.0)
            .unwrap();
        // Root: Q = (3/4, 1/4), so the ratios are (3/2, 1/2).
        // "No" leaf: prior (12/13, 1/13) and counts (2, 0) give Q(1) = 1/26.
        // "Yes" leaf: no counts, so Q = prior = (3/7, 4/7).
        let expected = ((1.0 / 26.0 / 0.2_f64).ln() + (3.0 / 7.0 / 0.2_f64).ln()) / 2.0;
        assert!((speaker.score(&tree.count(&[vec![1, 0]]).unwrap()) - expected).abs() < 1e-12);
    }
}
