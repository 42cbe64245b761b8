//! Following probability forward through the chain, to the times at which tokens end.
//!
//! Mass inside a phone is kept apart by its age, which is the number of frames that it has spent
//! there. Mass that goes from one pause phone to another keeps its age, so that they are one pause.

use super::outcomes::Outcomes;
use crate::chain::Chain;
use crate::rows::{add_multiple, row, row_mut, vectorised};

/// Mass at a boundary between phones.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrival {
    /// What any phone may follow.
    pub after_speech: f64,
    /// What has just left a pause phone. It counts only as far as it goes on to speech or the end.
    pub after_pause: f64,
}

/// Where the mass went.
pub(super) struct Flow {
    /// For each time, the mass of each source that ends then.
    pub ends: Vec<f64>,
    /// For each time, all the mass at the boundary.
    pub arrivals: Vec<Arrival>,
    /// For each time and each class but the last, the row of units that start then. Empty unless it
    /// was asked for.
    pub starts: Vec<f64>,
}

/// What to follow.
#[derive(Clone, Copy)]
pub(super) enum Scope<'a> {
    /// Every path, from start to end.
    Everything { keeps_starts: bool },
    /// This mass at each time, as far as its next token.
    NextToken(&'a [Arrival]),
}

impl Flow {
    pub fn new(chain: &Chain, outcomes: &Outcomes, scope: Scope) -> Self {
        let times = chain.frames + 1;
        let mut flow = Self {
            ends: vec![0.0; times * outcomes.sources.len()],
            arrivals: vec![Arrival::default(); times],
            starts: Vec::new(),
        };
        match scope {
            Scope::NextToken(arrivals) => flow.arrivals.copy_from_slice(arrivals),
            Scope::Everything { keeps_starts } => {
                flow.arrivals[0].after_speech = 1.0;
                flow.ends[0] = 1.0;
                if keeps_starts {
                    let classes = outcomes.by_class.len() - 1;
                    flow.starts = vec![0.0; times * classes * chain.phone_loop.width()];
                }
            }
        }
        vectorised(
            #[inline(always)]
            || flow.run(chain, outcomes, matches!(scope, Scope::Everything { .. })),
        );
        flow
    }

    #[inline(always)]
    fn run(&mut self, chain: &Chain, outcomes: &Outcomes, goes_past_tokens: bool) {
        let (states, width) = (
            chain.phone_loop.states_per_phone(),
            chain.phone_loop.width(),
        );
        let (pause, classes) = (outcomes.pause, outcomes.by_class.len());
        let oldest = outcomes.classes.len() - 1;
        // For each age, a row for each state and one for the exits.
        let size = (states + 1) * width;
        let mut mass = vec![0.0; (oldest.min(chain.frames) + 1) * size];
        let mut moved = vec![0.0; size];
        let mut by_class = vec![0.0; classes * width];
        for time in 0..chain.frames {
            enter(
                &mut mass[..width],
                chain.entry(time),
                self.arrivals[time],
                pause,
            );
            let next_pauses = &chain.entry(time + 1)[pause..];
            let pause_ends = 1.0 - next_pauses.iter().sum::<f64>();
            by_class.fill(0.0);
            for age in (0..=oldest.min(time)).rev() {
                moved.fill(0.0);
                chain.step(time, row(&mass, age, size), &mut moved);
                let (staying, exits) = moved.split_at_mut(states * width);
                exits[pause] = exits[pause..].iter().sum();
                for (first_state, entry) in staying[pause..].iter_mut().zip(next_pauses) {
                    *first_state += exits[pause] * entry;
                }
                if age + 1 == oldest && time > age {
                    add_multiple(row_mut(&mut mass, oldest, size), staying, 1.0);
                } else {
                    let older = row_mut(&mut mass, oldest.min(age + 1), size);
                    older[..staying.len()].copy_from_slice(staying);
                }
                let class = outcomes.classes[age];
                add_multiple(row_mut(&mut by_class, class, width), exits, 1.0);
                if age < oldest && !self.starts.is_empty() {
                    exits[pause] *= pause_ends;
                    let start = (time - age) * (classes - 1) + class;
                    add_multiple(row_mut(&mut self.starts, start, width), exits, 1.0);
                }
            }
            if oldest > 0 {
                mass[..size].fill(0.0);
            }
            self.arrive(time + 1, &by_class, outcomes, goes_past_tokens);
        }
    }

    /// Records the units that end at `time`, given a row of them for each class.
    #[inline(always)]
    fn arrive(&mut self, time: usize, ending: &[f64], outcomes: &Outcomes, goes_past_tokens: bool) {
        let ends = row_mut(&mut self.ends, time, outcomes.sources.len());
        let mut arrival = self.arrivals[time];
        let rows = ending.chunks_exact(ending.len() / outcomes.by_class.len());
        for (row, units) in rows.zip(&outcomes.by_class) {
            for (unit, (&mass, outcome)) in row.iter().zip(units).enumerate() {
                if let Some(outcome) = outcome {
                    ends[outcome.source] += mass;
                    if !goes_past_tokens {
                        continue;
                    }
                }
                if unit == outcomes.pause {
                    arrival.after_pause += mass;
                } else {
                    arrival.after_speech += mass;
                }
            }
        }
        self.arrivals[time] = arrival;
    }
}

/// Adds the mass at a boundary to the first state of each phone that it may enter.
#[inline(always)]
fn enter(first_states: &mut [f64], entry: &[f64], arrival: Arrival, pause: usize) {
    add_multiple(first_states, entry, arrival.after_speech);
    for (mass, entry) in first_states[..pause].iter_mut().zip(entry) {
        *mass += arrival.after_pause * entry;
    }
}
