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
mod node;

use serde::{Deserialize, Serialize};

pub use self::grow::TreeSettings;
use self::node::{Node, earlier, smooth};
use crate::cells::{Cell, Cells};
use crate::error::{Error, positive, require};
use crate::smoothing::Relevance;

/// Growing takes a table of every symbol after every other, which at this size fills 2 GB.
const MAX_SYMBOLS: usize = 1 << 14;

/// A tree grown on the background.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct DecisionTree {
    symbols: usize,
    /// Parents come before their children.
    nodes: Vec<Node>,
}

fn check(utterances: &[impl AsRef<[u32]>], size: usize) -> Result<(), Error> {
    match utterances
        .iter()
        .flat_map(AsRef::as_ref)
        .find(|&&symbol| symbol as usize >= size)
    {
        Some(&index) => Err(Error::OutOfRange { index, size }),
        None => Ok(()),
    }
}

impl DecisionTree {
    /// Grows a tree on utterances whose symbols lie in `0..symbols`, choosing each question by
    /// its gain in entropy.
    pub fn grow(
        utterances: &[impl AsRef<[u32]>],
        symbols: usize,
        settings: TreeSettings,
    ) -> Result<Self, Error> {
        let is_in_reach = (1..=grow::MAX_HISTORY).contains(&settings.history);
        require(
            is_in_reach,
            "history",
            settings.history as f64,
            "from 1 to 8",
        )?;
        positive("min_leaf", settings.min_leaf as f64)?;
        let fits_memory = symbols <= MAX_SYMBOLS;
        require(fits_memory, "symbols", symbols as f64, "at most 16384")?;
        check(utterances, symbols)?;
        let utterances: Vec<&[u32]> = utterances.iter().map(AsRef::as_ref).collect();
        if utterances.iter().all(|utterance| utterance.is_empty()) {
            return Err(Error::EmptyBackground);
        }
        Ok(Self {
            symbols,
            nodes: grow::nodes(&utterances, symbols, settings),
        })
    }

    /// The number of leaves.
    pub fn leaves(&self) -> usize {
        self.nodes.len().div_ceil(2)
    }

    /// Prepares a side for adapting or scoring, by sending each of its symbols down to a leaf.
    pub fn count(&self, utterances: &[impl AsRef<[u32]>]) -> Result<LeafCounts, Error> {
        check(utterances, self.symbols)?;
        let mut cells = Vec::new();
        for utterance in utterances {
            let utterance = utterance.as_ref();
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
        let runs = cells.chunk_by(|a, b| a == b);
        let used = runs
            .map(|run| Cell::new(run[0], run.len() as f64))
            .collect();
        Ok(LeafCounts(Cells::new(
            self.nodes.len() * self.symbols,
            used,
        )))
    }

    /// Adapts every node of the tree to a speaker.
    pub fn adapt(&self, speaker: &LeafCounts, relevance: Relevance) -> Result<TreeSpeaker, Error> {
        let Relevance(relevance) = relevance;
        let width = self.symbols;
        let mut counts = vec![0.0; self.nodes.len() * width];
        speaker.0.add_to(&mut counts)?;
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
                for (p, ratio) in prior.iter_mut().zip(&ratios[parent * width..]) {
                    *p *= ratio;
                }
                let total: f64 = prior.iter().sum();
                for p in &mut prior {
                    *p /= total;
                }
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
pub struct LeafCounts(Cells);

impl LeafCounts {
    /// The sum of one or more sides.
    pub fn pool<'a>(sides: impl IntoIterator<Item = &'a Self>) -> Result<Self, Error> {
        let cells: Vec<&Cells> = sides.into_iter().map(|side| &side.0).collect();
        Cells::pool(&cells).map(Self)
    }
}

/// A speaker's log ratio to the background at every node.
#[derive(Debug, Clone)]
pub struct TreeSpeaker {
    log_ratios: Vec<f64>,
}

impl TreeSpeaker {
    /// The mean log ratio per symbol of a test counted by the same tree; 0 for an empty test.
    pub fn score(&self, test: &LeafCounts) -> Result<f64, Error> {
        test.0.mean_of(&self.log_ratios)
    }
}

#[derive(Deserialize)]
struct Unchecked {
    symbols: usize,
    nodes: Vec<Node>,
}

impl TryFrom<Unchecked> for DecisionTree {
    type Error = Error;

    fn try_from(Unchecked { symbols, nodes }: Unchecked) -> Result<Self, Error> {
        if symbols == 0 || nodes.is_empty() {
            return Err(Error::EmptyBackground);
        }
        for (index, node) in nodes.iter().enumerate() {
            if node.probabilities.len() != symbols {
                return Err(Error::Damaged("a node has the wrong number of symbols"));
            }
            for &probability in &node.probabilities {
                positive("a background probability", probability)?;
            }
            if node.parent.is_some_and(|parent| parent >= index) {
                return Err(Error::Damaged("a node comes before its parent"));
            }
            if let Some(question) = &node.question {
                let has_children = (index + 1..nodes.len() - 1).contains(&question.children);
                if !has_children || question.members.len() != symbols + 1 {
                    return Err(Error::Damaged("a question leads nowhere"));
                }
            }
        }
        Ok(Self { symbols, nodes })
    }
}

#[cfg(test)]
mod tests {
    use super::node::Question;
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
            .adapt(&tree.count(&[[0, 0]]).unwrap(), Relevance(2.0))
            .unwrap();
        // Root: Q = (3/4, 1/4), so the ratios are (3/2, 1/2).
        // "No" leaf: prior (12/13, 1/13) and counts (2, 0) give Q(1) = 1/26.
        // "Yes" leaf: no counts, so Q = prior = (3/7, 4/7).
        let expected = ((1.0 / 26.0 / 0.2_f64).ln() + (3.0 / 7.0 / 0.2_f64).ln()) / 2.0;
        let score = speaker.score(&tree.count(&[[1, 0]]).unwrap()).unwrap();
        assert!((score - expected).abs() < 1e-12);
    }
}
