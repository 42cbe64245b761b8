//! The rules for runs of pauses, applied by splitting each node by the run that it is in.
//!
//! A run's `<pause>` or boundary is emitted when the run closes, since only then is its length
//! known. A silence label that stays a token cannot wait, so there the chain forks: one branch
//! emits it and promises a short run, the other drops it and promises a long one. Each path keeps
//! its promise on exactly one branch, and conditioning on that restores the probabilities.

use htk_lattice::Span;
use rustc_hash::FxHashMap;

use super::{Chain, Note, Step};
use crate::error::{Result, check_limit};
use crate::labels::{Label, Labels, duration, milliseconds};
use crate::limits::MAX_EXPANSION;
use crate::token::{END_ID, NO_TOKEN};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    /// A token has been emitted, so that a boundary leaves no empty utterance behind it.
    spoken: bool,
    run: Option<Run>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
struct Run {
    /// `None` until a pause with times.
    milliseconds: Option<u32>,
    promised_long: Option<bool>,
    /// The bits of the start and end, when spans are kept.
    span: Option<[u64; 2]>,
}

const SPEAKING: State = State {
    spoken: true,
    run: None,
};

pub(super) fn apply(chain: Chain, labels: &mut Labels, spans: bool) -> Result<Chain> {
    if !labels.rules.uses_pauses() {
        return Ok(chain);
    }
    let boundary = labels.rules.pause_boundary.map(milliseconds);
    let longest = labels
        .min_duration
        .max(labels.bins.last().copied().unwrap_or(0));
    let mut splitter = Splitter {
        old: &chain,
        new: Chain {
            first: Vec::new(),
            steps: Vec::with_capacity(chain.steps.len()),
            notes: Vec::new(),
            extent: chain.extent,
        },
        labels,
        spans,
        boundary,
        longest: longest.max(boundary.map_or(0, |boundary| boundary + 1)),
        waiting: vec![Vec::new(); chain.node_count()],
        ids: FxHashMap::default(),
        // The first ids are kept for each node's SPEAKING state, which most steps lead to.
        positions: vec![UNREACHED; chain.node_count()],
    };
    splitter.id(
        0,
        State {
            spoken: boundary.is_none(),
            run: None,
        },
    );
    for node in 0..chain.node_count() {
        splitter.split(node)?;
    }
    let Splitter {
        mut new, positions, ..
    } = splitter;
    new.first.push(new.steps.len() as u32);
    for step in &mut new.steps {
        step.target = positions[step.target as usize];
    }
    Ok(condition_on_reaching_the_end(new))
}

struct Splitter<'a, 'r> {
    old: &'a Chain,
    /// Until the last node is split, its targets are ids and not positions.
    new: Chain,
    labels: &'a mut Labels<'r>,
    spans: bool,
    boundary: Option<u32>,
    /// No rule tells longer runs from this one, so they share a state.
    longest: u32,
    /// For each old node, the states other than [`SPEAKING`] that it is reached in, with their ids.
    waiting: Vec<Vec<(State, u32)>>,
    ids: FxHashMap<(u32, State), u32>,
    /// For each id, its node in the new chain.
    positions: Vec<u32>,
}

const UNREACHED: u32 = u32::MAX;
const REACHED: u32 = u32::MAX - 1;

impl Splitter<'_, '_> {
    #[inline]
    fn id(&mut self, node: u32, state: State) -> u32 {
        if state == SPEAKING {
            self.positions[node as usize] = REACHED;
            return node;
        }
        *self.ids.entry((node, state)).or_insert_with(|| {
            let id = self.positions.len() as u32;
            self.positions.push(REACHED);
            self.waiting[node as usize].push((state, id));
            id
        })
    }

    fn begin(&mut self, id: u32) {
        self.positions[id as usize] = self.new.first.len() as u32;
        self.new.first.push(self.new.steps.len() as u32);
    }

    #[inline]
    fn push(&mut self, step: Step, span: Option<Span>) {
        self.new.steps.push(step);
        if self.spans {
            self.new.notes.push(Note { span, pause: false });
        }
    }

    /// Emits a new node for each state of `node`, then one that their runs close into.
    fn split(&mut self, node: usize) -> Result<()> {
        let old = self.old;
        let is_speech =
            |&index: &usize| old.steps[index].token != NO_TOKEN && !old.notes[index].pause;
        let at_end = node + 1 == old.node_count();
        let speaking = (self.positions[node] == REACHED).then_some((SPEAKING, node as u32));
        let mut closed = None;
        for (state, id) in speaking
            .into_iter()
            .chain(std::mem::take(&mut self.waiting[node]))
        {
            if state != SPEAKING {
                self.ids.remove(&(node as u32, state));
            }
            self.begin(id);
            for index in old.leaving(node) {
                if old.notes[index].pause {
                    self.lengthen_run(index, state);
                } else if !is_speech(&index) {
                    self.follow(index, NO_TOKEN, state);
                } else if state.run.is_none() {
                    self.follow(index, old.steps[index].token, SPEAKING);
                }
            }
            if at_end || state.run.is_some() && old.leaving(node).any(|index| is_speech(&index)) {
                let target = *closed.get_or_insert_with(|| {
                    self.positions.push(REACHED);
                    self.positions.len() as u32 - 1
                });
                self.close_run(state, target, at_end);
            }
            let added = self.new.steps.len().saturating_sub(old.steps.len());
            check_limit(added, MAX_EXPANSION, "links added by the pause rules")?;
        }
        if let Some(id) = closed {
            self.begin(id);
            for index in old.leaving(node).filter(is_speech) {
                self.follow(index, old.steps[index].token, SPEAKING);
            }
        }
        Ok(())
    }

    #[inline]
    fn follow(&mut self, index: usize, token: u32, state: State) {
        let step = self.old.steps[index];
        let target = self.id(step.target, state);
        self.push(
            Step {
                target,
                token,
                ..step
            },
            self.old.notes[index].span,
        );
    }

    fn lengthen_run(&mut self, index: usize, state: State) {
        let (token, span) = (self.old.steps[index].token, self.old.notes[index].span);
        let mut run = state.run.unwrap_or_default();
        if let Some(length) = duration(span) {
            run.milliseconds = Some(
                run.milliseconds
                    .unwrap_or(0)
                    .saturating_add(length)
                    .min(self.longest),
            );
        }
        if let Some(span) = span.filter(|_| self.spans) {
            run.span = Some([
                run.span.map_or(span.start.to_bits(), |[start, _]| start),
                span.end.to_bits(),
            ]);
        }
        if token == NO_TOKEN {
            return self.follow(
                index,
                NO_TOKEN,
                State {
                    run: Some(run),
                    ..state
                },
            );
        }
        for (long, token) in [(false, token), (true, NO_TOKEN)] {
            if run.promised_long != Some(!long) {
                self.follow(
                    index,
                    token,
                    State {
                        run: Some(Run {
                            promised_long: Some(long),
                            ..run
                        }),
                        ..state
                    },
                );
            }
        }
    }

    fn close_run(&mut self, state: State, target: u32, at_end: bool) {
        let run = state.run.unwrap_or_default();
        let long = match (self.boundary, run.milliseconds) {
            (Some(boundary), Some(length)) => length > boundary,
            _ => false,
        };
        if run.promised_long == Some(!long) {
            return;
        }
        let token = if long && state.spoken && !at_end {
            END_ID
        } else if !long && state.run.is_some() && self.labels.rules.pause_token {
            self.labels.token(Label::PAUSE, run.milliseconds)
        } else {
            NO_TOKEN
        };
        let span = run.span.map(|[start, end]| Span {
            start: f64::from_bits(start),
            end: f64::from_bits(end),
        });
        self.push(
            Step {
                target,
                token,
                probability: 1.0,
            },
            span,
        );
    }
}

/// Rescales the steps by the chance of reaching the end, and drops those with none.
fn condition_on_reaching_the_end(mut chain: Chain) -> Chain {
    let end = chain.node_count() - 1;
    let mut chance = vec![1.0; end + 1];
    for node in (0..end).rev() {
        let range = chain.leaving(node);
        let steps = &mut chain.steps[range];
        for step in steps.iter_mut() {
            step.probability *= chance[step.target as usize];
        }
        chance[node] = steps.iter().map(|step| step.probability).sum();
    }
    let mut kept = 0;
    for (node, chance) in chance.into_iter().enumerate() {
        let range = chain.leaving(node);
        chain.first[node] = kept as u32;
        for index in range {
            let step = chain.steps[index];
            if step.probability > 0.0 {
                chain.steps[kept] = Step {
                    probability: step.probability / chance,
                    ..step
                };
                if !chain.notes.is_empty() {
                    chain.notes[kept] = chain.notes[index];
                }
                kept += 1;
            }
        }
    }
    chain.first[end + 1] = kept as u32;
    chain.steps.truncate(kept);
    chain.notes.truncate(kept);
    chain
}
