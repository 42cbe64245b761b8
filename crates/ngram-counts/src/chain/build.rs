//! Applying the token rules to a lattice or a string.

use htk_lattice::{Lattice, Span, Weights};

use super::{Chain, Note, Step, pauses};
use crate::error::{Error, Result};
use crate::labels::{Label, Labels, duration, milliseconds};
use crate::rules::TokenRules;
use crate::token::{END_ID, NO_TOKEN, Token};

impl TokenRules {
    /// The tokens that a [`Counter`](crate::Counter) would count in a string, without `<s>` and
    /// `</s>`: one utterance, or several where `pause_boundary` splits it.
    pub fn apply<'a>(
        &self,
        tokens: impl IntoIterator<Item = impl Into<Token<'a>>>,
    ) -> Result<Vec<Vec<Token<'static>>>> {
        let mut labels = Labels::new(self)?;
        let chain = Chain::of_tokens(tokens, &mut labels, true)?;
        let names = labels.tokens.names();
        let (mut utterances, mut utterance, mut node) = (Vec::new(), Vec::new(), 0);
        while let Some(index) = chain.leaving(node).next() {
            match chain.steps[index].token {
                NO_TOKEN => {}
                END_ID => utterances.push(std::mem::take(&mut utterance)),
                id => utterance.push(Token {
                    label: names[id as usize].to_owned().into(),
                    span: chain.notes[index].span,
                }),
            }
            node = chain.steps[index].target as usize;
        }
        utterances.push(utterance);
        Ok(utterances)
    }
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
}
