//! Applying the token rules to a lattice or a string.

use htk_lattice::{Lattice, Span, Weights};

use super::{Chain, Role, Step, pauses};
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
                    span: chain.spans[index],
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
        keeps_spans: bool,
    ) -> Result<Self> {
        let transitions = lattice.transitions(weights)?;
        let words: Vec<Label> = lattice.words().map(|word| labels.label(word)).collect();
        let (links, uses_pauses) = (lattice.links(), labels.rules.uses_pauses());
        let times = lattice.times().filter(|_| labels.rules.uses_durations());
        let mut roles = Vec::with_capacity(if uses_pauses { links.len() } else { 0 });
        let mut steps = Vec::with_capacity(links.len());
        for (link, &probability) in links.iter().zip(&*transitions) {
            let label = words[link.word as usize];
            let length = times.map(|times| {
                milliseconds(times[link.target as usize] - times[link.source as usize])
            });
            let token = labels.token(label, length);
            if uses_pauses {
                roles.push(Role::of(label, token, length));
            }
            steps.push(Step {
                target: link.target,
                token,
                probability,
            });
        }
        let with_spans = if keeps_spans { links } else { &[] };
        let spans = with_spans.iter().map(|link| lattice.span(link)).collect();
        let starts = (0..lattice.node_count()).map(|node| lattice.outgoing(node).start);
        let first = starts
            .chain([steps.len()])
            .map(|index| index as u32)
            .collect();
        let extent = lattice.times().map(|times| Span {
            start: times[0],
            end: times[times.len() - 1],
        });
        let chain = Self {
            first,
            steps,
            spans,
            extent,
        };
        pauses::apply(chain, &roles, labels)
    }

    pub fn of_tokens<'a>(
        tokens: impl IntoIterator<Item = impl Into<Token<'a>>>,
        labels: &mut Labels,
        keeps_spans: bool,
    ) -> Result<Self> {
        let (mut steps, mut roles, mut spans) = (Vec::new(), Vec::new(), Vec::new());
        let mut push = |labels: &mut Labels, label: Label, span: Option<Span>| {
            let length = duration(span);
            let token = labels.token(label, length);
            steps.push(Step {
                target: steps.len() as u32 + 1,
                token,
                probability: 1.0,
            });
            roles.push(Role::of(label, token, length));
            spans.extend(keeps_spans.then_some(span));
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
                    let pause = Span {
                        start: gap,
                        end: start,
                    };
                    push(labels, Label::NULL, Some(pause));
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
        let chain = Self {
            first,
            steps,
            spans,
            extent,
        };
        pauses::apply(chain, &roles, labels)
    }
}
