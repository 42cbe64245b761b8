//! The parts of a tree.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Node {
    pub parent: Option<usize>,
    pub probabilities: Vec<f64>,
    pub question: Option<Question>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Question {
    pub back: usize,
    /// One answer per symbol, and a last one for "before the utterance began".
    pub members: Vec<bool>,
    /// The node for "no"; the node for "yes" follows it.
    pub children: usize,
}

/// The symbol `back` places before `position`, or `symbols` before the start.
pub(super) fn earlier(utterance: &[u32], position: usize, back: usize, symbols: usize) -> usize {
    position
        .checked_sub(back)
        .map_or(symbols, |at| utterance[at] as usize)
}

/// Counts smoothed towards `prior`, which weighs as much as `weight` counts.
pub(super) fn smooth(counts: &[f64], prior: &[f64], weight: f64) -> Vec<f64> {
    let total = counts.iter().sum::<f64>() + weight;
    counts
        .iter()
        .zip(prior)
        .map(|(n, p)| (n + weight * p) / total)
        .collect()
}
