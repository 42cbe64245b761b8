//! The rules for runs of pauses, applied by splitting each node by the run that it is in.
//!
//! A run's `<pause>` or boundary is emitted when the run closes, since only then is its length
//! known. A silence label that stays a token cannot wait, so there the chain forks: one branch
//! emits it and promises a short run, the other drops it and promises a long one. Each path keeps
//! its promise on exactly one branch, and conditioning on that restores the probabilities.

use std::ops::Range;

use htk_lattice::Span;
use rustc_hash::FxHashMap;

use super::{Chain, Role, Step};
use crate::error::{Result, check_limit};
use crate::labels::{Label, Labels, milliseconds};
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

impl State {
    fn during(self, run: Run) -> Self {
        let run = Some(run);
        Self { run, ..self }
    }
}

pub(super) fn apply(chain: Chain, roles: &[Role], labels: &mut Labels) -> Result<Chain> {
    if !labels.rules.uses_pauses() {
        return Ok(chain);
    }
    let boundary = labels.rules.pause_boundary.map(milliseconds);
    let longest = labels
        .min_duration
        .max(labels.bins.last().copied().unwrap_or(0));
    let mut splitter = Splitter {
        old: &chain,
        roles,
        new: Chain {
            first: Vec::new(),
            steps: Vec::with_capacity(chain.steps.len() * 3 / 2),
            spans: Vec::new(),
            extent: chain.extent,
        },
        labels,
        has_forked: false,
        keeps_spans: chain.spans.len() == chain.steps.len(),
        boundary,
        longest: longest.max(boundary.map_or(0, |boundary| boundary + 1)),
        waiting: vec![Vec::new(); chain.node_count()],
        ids: FxHashMap::default(),
        // The first ids are kept for each node's SPEAKING state, which most steps lead to.
        positions: vec![UNREACHED; chain.node_count()],
    };
    let spoken = boundary.is_none();
    splitter.id(0, State { spoken, run: None });
    for node in 0..chain.node_count() {
        splitter.split(node)?;
    }
    let mut new = splitter.new;
    new.first.push(new.steps.len() as u32);
    for step in &mut new.steps {
        step.target = splitter.positions[step.target as usize];
    }
    Ok(if splitter.has_forked {
        condition_on_reaching_the_end(new)
    } else {
        new
    })
}

struct Splitter<'a, 'r> {
    old: &'a Chain,
    /// One for each of its steps.
    roles: &'a [Role],
    /// Until the last node is split, its targets are ids and not positions.
    new: Chain,
    labels: &'a mut Labels<'r>,
    /// Whether any step has promised a length of run.
    has_forked: bool,
    keeps_spans: bool,
    boundary: Option<u32>,
    /// No rule tells longer runs from this one, so they share a state.
    longest: u32,
    /// For each old node, the states other than [`SPEAKING`] that it is reached in, with their ids.
    waiting: Vec<Vec<(State, u32)>>,
    /// The same, for the states of a node past its first [`LISTED_STATES`].
    ids: FxHashMap<(u32, State), u32>,
    /// For each id, its node in the new chain.
    positions: Vec<u32>,
}

const UNREACHED: u32 = u32::MAX;
const REACHED: u32 = u32::MAX - 1;
/// Searching so many states in a list is quicker than hashing one.
const LISTED_STATES: usize = 16;

impl Splitter<'_, '_> {
    #[inline]
    fn id(&mut self, node: u32, state: State) -> u32 {
        if state == SPEAKING {
            self.positions[node as usize] = REACHED;
            return node;
        }
        let waiting = &mut self.waiting[node as usize];
        let mut listed = waiting.iter().take(LISTED_STATES);
        if let Some(&(_, id)) = listed.find(|(other, _)| *other == state) {
            return id;
        }
        let is_listed = waiting.len() < LISTED_STATES;
        let mut add = || {
            let id = self.positions.len() as u32;
            self.positions.push(REACHED);
            waiting.push((state, id));
            id
        };
        if is_listed {
            add()
        } else {
            *self.ids.entry((node, state)).or_insert_with(add)
        }
    }

    fn begin(&mut self, id: u32) {
        self.positions[id as usize] = self.new.first.len() as u32;
        self.new.first.push(self.new.steps.len() as u32);
    }

    #[inline]
    fn push(&mut self, target: u32, token: u32, probability: f64, span: Option<Span>) {
        self.new.steps.push(Step {
            target,
            token,
            probability,
        });
        if self.keeps_spans {
            self.new.spans.push(span);
        }
    }

    /// Emits a new node for each state of `node`, then one that their runs close into.
    fn split(&mut self, node: usize) -> Result<()> {
        let old = self.old;
        let (leaving, roles) = (old.leaving(node), self.roles);
        let at_end = node + 1 == old.node_count();
        let waiting = std::mem::take(&mut self.waiting[node]);
        let is_speech = |&index: &usize| roles[index] == Role::Speech;
        let is_all_speech = leaving.clone().all(|index| is_speech(&index));
        let speaking = (self.positions[node] == REACHED).then_some((SPEAKING, node as u32));
        // A run that meets only speech closes into the state of speaking, which needs no copy of the steps.
        if is_all_speech && !at_end && waiting.iter().all(|(state, _)| state.run.is_some()) {
            for &(state, id) in &waiting {
                self.begin(id);
                self.close_run(state, node as u32, 1.0, false);
            }
            if speaking.is_some() || !waiting.is_empty() {
                self.begin(node as u32);
                self.copy(leaving);
            }
            return self.finish_node(node, &waiting);
        }
        let speech = leaving.clone().filter(is_speech);
        let speech_share = if at_end {
            1.0
        } else {
            speech
                .clone()
                .map(|index| old.steps[index].probability)
                .sum()
        };
        let mut closed = None;
        for &(state, id) in speaking.iter().chain(&waiting) {
            self.begin(id);
            for index in leaving.clone() {
                match roles[index] {
                    Role::Pause(length) => self.lengthen_run(index, length, state),
                    Role::Nothing => self.follow(index, NO_TOKEN, state),
                    Role::Speech if state.run.is_none() => {
                        self.follow(index, old.steps[index].token, SPEAKING)
                    }
                    Role::Speech => {}
                }
            }
            if at_end || state.run.is_some() && speech_share > 0.0 {
                let target = *closed.get_or_insert_with(|| {
                    self.positions.push(REACHED);
                    self.positions.len() as u32 - 1
                });
                self.close_run(state, target, speech_share, at_end);
            }
            self.check_growth()?;
        }
        if let Some(id) = closed {
            self.begin(id);
            let first = self.new.steps.len();
            speech.for_each(|index| self.copy(index..index + 1));
            for step in &mut self.new.steps[first..] {
                step.probability /= speech_share;
            }
        }
        self.finish_node(node, &waiting)
    }

    fn finish_node(&mut self, node: usize, waiting: &[(State, u32)]) -> Result<()> {
        for &(state, _) in waiting.iter().skip(LISTED_STATES) {
            self.ids.remove(&(node as u32, state));
        }
        self.check_growth()
    }

    #[inline]
    fn check_growth(&self) -> Result<()> {
        let added = self.new.steps.len().saturating_sub(self.old.steps.len());
        check_limit(added, MAX_EXPANSION, "links added by the pause rules")
    }

    /// Takes over steps of speech as they are.
    #[inline]
    fn copy(&mut self, indices: Range<usize>) {
        let steps = &self.old.steps[indices.clone()];
        for step in steps {
            self.positions[step.target as usize] = REACHED;
        }
        self.new.steps.extend_from_slice(steps);
        self.new
            .spans
            .extend(self.old.spans.get(indices).unwrap_or_default());
    }

    fn span(&self, index: usize) -> Option<Span> {
        self.old.spans.get(index).copied().flatten()
    }

    #[inline]
    fn follow(&mut self, index: usize, token: u32, state: State) {
        let step = self.old.steps[index];
        let target = self.id(step.target, state);
        self.push(target, token, step.probability, self.span(index));
    }

    fn lengthen_run(&mut self, index: usize, length: Option<u32>, state: State) {
        let (token, span) = (self.old.steps[index].token, self.span(index));
        let mut run = state.run.unwrap_or_default();
        if let Some(length) = length {
            run.milliseconds = Some(
                run.milliseconds
                    .unwrap_or(0)
                    .saturating_add(length)
                    .min(self.longest),
            );
        }
        if let Some(span) = span {
            run.span = Some([
                run.span.map_or(span.start.to_bits(), |[start, _]| start),
                span.end.to_bits(),
            ]);
        }
        if token == NO_TOKEN {
            return self.follow(index, NO_TOKEN, state.during(run));
        }
        self.has_forked = true;
        let promised_long = run.promised_long;
        for (long, token) in [(false, token), (true, NO_TOKEN)] {
            if promised_long != Some(!long) {
                run.promised_long = Some(long);
                self.follow(index, token, state.during(run));
            }
        }
    }

    fn close_run(&mut self, state: State, target: u32, probability: f64, at_end: bool) {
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
        self.push(target, token, probability, span);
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
                if !chain.spans.is_empty() {
                    chain.spans[kept] = chain.spans[index];
                }
                kept += 1;
            }
        }
    }
    chain.first[end + 1] = kept as u32;
    chain.steps.truncate(kept);
    chain.spans.truncate(kept);
    chain
}
