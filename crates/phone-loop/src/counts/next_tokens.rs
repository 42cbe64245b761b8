//! The probability of each token being the next one after a boundary.

use super::flow::Flow;
use super::outcomes::{END_ID, Outcomes};
use crate::chain::{Chain, share};
use crate::rows::{add_multiple, row, row_mut, vectorised};

/// Each has a row of tokens for each time.
pub(super) struct NextTokens {
    pub after_speech: Vec<f64>,
    /// Without the paths on which a pause phone comes next, so a row sums to less than 1.
    pub after_pause: Vec<f64>,
}

impl NextTokens {
    /// `flow` has followed every path and kept its starts.
    pub fn new(chain: &Chain, outcomes: &Outcomes, flow: &Flow) -> Self {
        let width = outcomes.width();
        let mut next = Self {
            after_speech: vec![0.0; (chain.frames + 1) * width],
            after_pause: vec![0.0; (chain.frames + 1) * width],
        };
        next.after_speech[chain.frames * width + END_ID] = 1.0;
        next.after_pause[chain.frames * width + END_ID] = 1.0;
        let mut bridges = Bridges::new(chain, outcomes);
        vectorised(
            #[inline(always)]
            || {
                for time in (0..chain.frames).rev() {
                    bridges.step_back(time, &next);
                    let mut now = ByFirstUnit {
                        speech: row_mut(&mut next.after_pause, time, width),
                        pause: row_mut(&mut next.after_speech, time, width),
                    };
                    add_unbridged(chain, outcomes, flow, time, &mut now);
                    bridges.add_to(time, &mut now);
                    add_multiple(now.pause, now.speech, 1.0);
                }
            },
        );
        next
    }
}

/// The next token's probabilities, split by the kind of unit that starts at the boundary.
struct ByFirstUnit<'a> {
    speech: &'a mut [f64],
    pause: &'a mut [f64],
}

/// Adds the tokens that start at `time` itself.
#[inline(always)]
fn add_unbridged(
    chain: &Chain,
    outcomes: &Outcomes,
    flow: &Flow,
    time: usize,
    next: &mut ByFirstUnit,
) {
    let (entry, arrival) = (chain.entry(time), flow.arrivals[time]);
    let last_class = outcomes.by_class.len() - 1;
    let starts = row(&flow.starts, time, last_class * entry.len());
    let add_unit = |unit: usize, mut left: f64, per_arrival: f64, tokens: &mut [f64]| {
        for (class, units) in outcomes.by_class.iter().enumerate() {
            // The last class has what the others leave.
            let start = starts.get(class * entry.len() + unit);
            let probability = start.map_or(left.max(0.0), |start| start * per_arrival);
            left -= probability;
            if let Some(outcome) = units[unit] {
                tokens[outcome.token] += probability;
            }
        }
    };
    let per_arrival = share(1.0, arrival.after_speech + arrival.after_pause);
    for (unit, &entered) in entry[..outcomes.pause].iter().enumerate() {
        add_unit(unit, entered, per_arrival, next.speech);
    }
    let entered = entry[outcomes.pause..].iter().sum();
    let per_arrival = share(1.0, arrival.after_speech);
    add_unit(outcomes.pause, entered, per_arrival, next.pause);
}

/// The backward pass through the phones that may be bridged.
struct Bridges<'a> {
    chain: &'a Chain<'a>,
    outcomes: &'a Outcomes,
    phones: Vec<usize>,
    ages: usize,
    /// For each age, phone and state, the row of tokens that come next if the phone is bridged.
    now: Vec<f64>,
    /// The same one frame later.
    later: Vec<f64>,
    on_exit: Vec<f64>,
}

impl<'a> Bridges<'a> {
    fn new(chain: &'a Chain, outcomes: &'a Outcomes) -> Self {
        let phones = 0..chain.phone_loop.phones().len();
        let phones = phones.filter(|&phone| outcomes.may_be_bridged(phone.min(outcomes.pause)));
        let phones: Vec<usize> = phones.collect();
        let ages = outcomes.classes.len().min(chain.frames + 1);
        let rows = ages * phones.len() * chain.phone_loop.states_per_phone();
        Self {
            chain,
            outcomes,
            phones,
            ages,
            now: vec![0.0; rows * outcomes.width()],
            later: vec![0.0; rows * outcomes.width()],
            on_exit: vec![0.0; outcomes.width()],
        }
    }

    /// The row of a first state. `place` is the phone's among those that may be bridged.
    #[inline(always)]
    fn first_row(&self, age: usize, place: usize) -> usize {
        (age * self.phones.len() + place) * self.chain.phone_loop.states_per_phone()
    }

    #[inline(always)]
    fn step_back(&mut self, time: usize, next: &NextTokens) {
        let (phone_loop, width) = (self.chain.phone_loop, self.outcomes.width());
        std::mem::swap(&mut self.now, &mut self.later);
        self.now.fill(0.0);
        for age in 0..self.ages {
            let older = (age + 1).min(self.ages - 1);
            for place in 0..self.phones.len() {
                let phone = self.phones[place];
                self.fill_on_exit(phone, age, time + 1, next);
                let (first, first_later) =
                    (self.first_row(age, place), self.first_row(older, place));
                for (step, probabilities) in phone_loop.moves.iter().zip(self.chain.moves(time)) {
                    let tokens = if step.to == phone_loop.states_per_phone() {
                        &self.on_exit
                    } else {
                        row(&self.later, first_later + step.to, width)
                    };
                    let own = row_mut(&mut self.now, first + step.from, width);
                    add_multiple(own, tokens, probabilities[phone]);
                }
            }
        }
    }

    /// Finds the tokens that come next for mass of this age that leaves `phone` at time `end`.
    #[inline(always)]
    fn fill_on_exit(&mut self, phone: usize, age: usize, end: usize, next: &NextTokens) {
        let (pause, width) = (self.outcomes.pause, self.outcomes.width());
        self.on_exit.fill(0.0);
        if self.outcomes.by_class[self.outcomes.classes[age]][phone.min(pause)].is_none() {
            let after = if phone < pause {
                &next.after_speech
            } else {
                &next.after_pause
            };
            self.on_exit.copy_from_slice(row(after, end, width));
        }
        if phone < pause {
            return;
        }
        for (place, &other) in self.phones.iter().enumerate() {
            if other >= pause {
                let first = self.first_row((age + 1).min(self.ages - 1), place);
                let tokens = row(&self.later, first, width);
                add_multiple(&mut self.on_exit, tokens, self.chain.entry(end)[other]);
            }
        }
    }

    /// Adds the tokens that come after bridged phones which start at `time`.
    #[inline(always)]
    fn add_to(&self, time: usize, next: &mut ByFirstUnit) {
        for (place, &phone) in self.phones.iter().enumerate() {
            let target = if phone < self.outcomes.pause {
                &mut *next.speech
            } else {
                &mut *next.pause
            };
            let tokens = row(&self.now, self.first_row(0, place), self.outcomes.width());
            add_multiple(target, tokens, self.chain.entry(time)[phone]);
        }
    }
}
