//! A lattice or string, after the token rules, as a Markov chain that emits tokens.

mod build;
mod pauses;

use std::ops::Range;

use htk_lattice::Span;

use crate::labels::Label;
use crate::token::NO_TOKEN;

/// Nodes are in topological order, from the start, 0, to the end, the last. The probabilities of
/// the steps that leave a node sum to 1.
pub(crate) struct Chain {
    /// The steps that leave node `n` are `first[n]..first[n + 1]`.
    first: Vec<u32>,
    pub steps: Vec<Step>,
    /// One for each step if they were asked for.
    pub spans: Vec<Option<Span>>,
    /// The times of the start and the end.
    pub extent: Option<Span>,
}

#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub target: u32,
    /// `NO_TOKEN` emits nothing; `END_ID` ends the utterance and starts another.
    pub token: u32,
    pub probability: f64,
}

/// What a step is to the rules for pauses.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Speech,
    /// It neither emits a token nor takes time.
    Nothing,
    /// A pause of so many milliseconds, if it has times.
    Pause(Option<u32>),
}

impl Role {
    #[inline]
    fn of(label: Label, token: u32, milliseconds: Option<u32>) -> Self {
        match token {
            _ if label.is_pause(milliseconds) => Self::Pause(milliseconds),
            NO_TOKEN => Self::Nothing,
            _ => Self::Speech,
        }
    }
}

impl Chain {
    pub fn node_count(&self) -> usize {
        self.first.len() - 1
    }

    #[inline]
    pub fn leaving(&self, node: usize) -> Range<usize> {
        self.first[node] as usize..self.first[node + 1] as usize
    }

    /// Puts the steps that leave a node with the same token side by side, and drops the spans.
    pub fn group_by_token(&mut self) {
        self.spans = Vec::new();
        for node in 0..self.node_count() {
            let range = self.leaving(node);
            let steps = &mut self.steps[range];
            if !steps.is_sorted_by_key(|step| step.token) {
                steps.sort_by_key(|step| step.token);
            }
        }
    }
}
