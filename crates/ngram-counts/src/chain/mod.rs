//! A lattice or string, after the token rules, as a Markov chain that emits tokens.

mod pauses;

use std::ops::Range;

use htk_lattice::{Lattice, Span, Weights};

use crate::error::{Error, Result};
use crate::labels::{Label, Labels, duration, milliseconds};
use crate::token::Token;

/// Nodes are in topological order, from the start, 0, to the end, the last. The probabilities of
/// the steps that leave a node sum to 1.
pub(crate) struct Chain {
    /// The steps that leave node `n` are `first[n]..first[n + 1]`.
    first: Vec<u32>,
    pub steps: Vec<Step>,
    /// One for each step if spans were asked for, or the rules look at pauses.
    pub notes: Vec<Note>,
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

#[derive(Clone, Copy, Default)]
pub(crate) struct Note {
    pub span: Option<Span>,
    pause: bool,
}

impl Chain {
    pub fn of_lattice(
        lattice: &Lattice,
        weights: &Weights,
        labels: &mut Labels,
        spans: bool,
    ) -> Result<Self> {
        let transitions = lattice.posteriors(weights)?.transitions;
        let words: Vec<Label> = lattice.words().map(|word| labels.label(word)).collect();
        let (timed, noted) = (
            labels.rules.uses_durations(),
            spans || labels.rules.uses_pauses(),
        );
        let mut notes = Vec::with_capacity(if noted { transitions.len() } else { 0 });
        let steps = lattice
            .links()
            .iter()
            .zip(transitions)
            .map(|(link, probability)| {
                let label = words[link.word as usize];
                let length = if timed {
                    duration(lattice.span(link))
                } else {
                    None
                };
                if noted {
                    notes.push(Note {
                        span: lattice.span(link),
                        pause: label.is_pause(length),
                    });
                }
                Step {
                    target: link.target,
                    token: labels.token(label, length),
                    probability,
                }
            });
        let steps: Vec<Step> = steps.collect();
        let starts = (0..lattice.node_count()).map(|node| lattice.outgoing(node).start);
        let first = starts
            .chain([steps.len()])
            .map(|index| index as u32)
            .collect();
        let extent = lattice.times().map(|times| Span {
            start: times[0],
            end: times[times.len() - 1],
        });
        pauses::apply(
            Self {
                first,
                steps,
                notes,
                extent,
            },
            labels,
            spans,
        )
    }

    pub fn of_tokens<'a>(
        tokens: impl IntoIterator<Item = impl Into<Token<'a>>>,
        labels: &mut Labels,
        spans: bool,
    ) -> Result<Self> {
        let (mut steps, mut notes) = (Vec::new(), Vec::new());
        let mut push = |labels: &mut Labels, label: Label, span: Option<Span>| {
            let length = duration(span);
            steps.push(Step {
                target: steps.len() as u32 + 1,
                token: labels.token(label, length),
                probability: 1.0,
            });
            notes.push(Note {
                span,
                pause: label.is_pause(length),
            });
        };
        // An untimed token may fill the time between its neighbours, so no gap is inferred there.
        let (mut extent, mut previous_end) = (None::<Span>, None::<f64>);
        for token in tokens {
            let Token { label, span } = token.into();
            if let Some(Span { start, end }) = span {
                if !(start.is_finite() && end.is_finite()) {
                    return Err(Error::Time(label.into_owned()));
                }
                if let Some(gap) = previous_end.filter(|gap| milliseconds(start - gap) > 0) {
                    push(
                        labels,
                        Label::NULL,
                        Some(Span {
                            start: gap,
                            end: start,
                        }),
                    );
                }
                extent = Some(Span {
                    start: extent.map_or(start, |extent| extent.start),
                    end,
                });
            }
            previous_end = span.map(|span| span.end.max(previous_end.unwrap_or(span.end)));
            let label = labels.label(&label);
            push(labels, label, span);
        }
        let count = steps.len() as u32;
        let first = (0..=count).chain([count]).collect();
        pauses::apply(
            Self {
                first,
                steps,
                notes,
                extent,
            },
            labels,
            spans,
        )
    }

    pub fn node_count(&self) -> usize {
        self.first.len() - 1
    }

    #[inline]
    pub fn leaving(&self, node: usize) -> Range<usize> {
        self.first[node] as usize..self.first[node + 1] as usize
    }

    /// Puts the steps that leave a node with the same token side by side, and drops the notes.
    pub fn group_by_token(&mut self) {
        self.notes = Vec::new();
        for node in 0..self.node_count() {
            let range = self.leaving(node);
            let steps = &mut self.steps[range];
            if !steps.is_sorted_by_key(|step| step.token) {
                steps.sort_by_key(|step| step.token);
            }
        }
    }
}
