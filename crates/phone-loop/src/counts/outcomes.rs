//! What the token rules make of each phone at each duration.

use htk_lattice::NULL_WORD;
use ngram_counts::{END, START, Token, TokenRules};

use crate::PhoneLoop;
use crate::error::Result;
use crate::limits::MAX_FRAMES;
use crate::rows::LANES;

pub(super) const START_ID: usize = 0;
pub(super) const END_ID: usize = 1;

/// A **unit** is a speech phone or, after them, the pause. A **class** is a range of durations that
/// no rule tells apart.
pub(super) struct Outcomes {
    pub tokens: Vec<String>,
    /// The number of the pause among the units.
    pub pause: usize,
    /// The class of each duration from one frame on. The last stands for all longer ones too, and
    /// is alone in its class.
    pub classes: Vec<usize>,
    /// For each class and unit, its token, unless it is bridged.
    pub by_class: Vec<Vec<Option<Outcome>>>,
    /// The token of each source. The first is the start of the utterance.
    pub sources: Vec<usize>,
    /// The sources from this one on are pauses, which no other pause can follow.
    pub first_pause_source: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Outcome {
    /// Its token as the last of an n-gram.
    pub token: usize,
    /// Its place among the things that an n-gram can go on from. A pause that ends the utterance is
    /// `</s>` to what precedes it, and `<s>` to what follows.
    pub source: usize,
}

impl Outcomes {
    pub fn new(phone_loop: &PhoneLoop, rules: &TokenRules) -> Result<Self> {
        rules.validate()?;
        let durations = Durations::new(rules, phone_loop.frame_seconds());
        let pause = phone_loop.speech_phones().len();
        let mut outcomes = Self {
            tokens: vec![START.into(), END.into()],
            pause,
            by_class: vec![Vec::new(); durations.shortest.len()],
            classes: durations.classes,
            sources: vec![START_ID],
            first_pause_source: 0,
        };
        for unit in 0..=pause {
            if unit == pause {
                outcomes.first_pause_source = outcomes.sources.len();
            }
            for (class, &seconds) in durations.shortest.iter().enumerate() {
                let label = if unit == pause {
                    pause_token(rules, seconds)?
                } else {
                    speech_token(rules, phone_loop.word(unit), seconds)?
                };
                let outcome = label.map(|label| outcomes.intern(label));
                outcomes.by_class[class].push(outcome);
            }
        }
        Ok(outcomes)
    }

    /// Whether a unit is bridged at any duration.
    pub fn may_be_bridged(&self, unit: usize) -> bool {
        self.by_class.iter().any(|units| units[unit].is_none())
    }

    /// Whether a long pause ends the utterance.
    pub fn has_breaks(&self) -> bool {
        self.sources[1..].contains(&START_ID)
    }

    /// The length of a row that has a number for each token.
    pub fn width(&self) -> usize {
        self.tokens.len().next_multiple_of(LANES)
    }

    fn intern(&mut self, label: String) -> Outcome {
        let token = position(&mut self.tokens, 0, label);
        let as_history = if token == END_ID { START_ID } else { token };
        let source = position(&mut self.sources, self.first_pause_source, as_history);
        Outcome { token, source }
    }
}

/// The place of `item` at or after `from`, where it is added if it is new.
fn position<T: PartialEq>(items: &mut Vec<T>, from: usize, item: T) -> usize {
    let known = items[from..].iter().position(|other| *other == item);
    known.map(|place| from + place).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

fn speech_token(rules: &TokenRules, label: &str, seconds: f64) -> Result<Option<String>> {
    let utterances = rules.apply([Token::timed(label, 0.0, seconds)])?;
    let token = utterances.into_iter().flatten().next();
    Ok(token.map(|token| token.label.into_owned()))
}

fn pause_token(rules: &TokenRules, seconds: f64) -> Result<Option<String>> {
    if (rules.pause_boundary).is_some_and(|longest| milliseconds(seconds) > milliseconds(longest)) {
        return Ok(Some(END.into()));
    }
    speech_token(rules, NULL_WORD, seconds)
}

struct Durations {
    classes: Vec<usize>,
    /// The least seconds of each class.
    shortest: Vec<f64>,
}

impl Durations {
    fn new(rules: &TokenRules, frame_seconds: f64) -> Self {
        let reached = rules.duration_bins.iter().chain([&rules.min_duration]);
        let mut edges = Vec::from_iter(reached.map(|&edge| milliseconds(edge)));
        edges.extend(rules.pause_boundary.map(|edge| milliseconds(edge) + 1));
        edges.retain(|&edge| edge <= milliseconds(MAX_FRAMES as f64 * frame_seconds));
        let (mut classes, mut shortest) = (Vec::new(), Vec::new());
        while classes.is_empty() || !edges.is_empty() {
            let seconds = (classes.len() + 1) as f64 * frame_seconds;
            let waiting = edges.len();
            edges.retain(|&edge| edge > milliseconds(seconds));
            if classes.is_empty() || edges.len() < waiting {
                shortest.push(seconds);
            }
            classes.push(shortest.len() - 1);
        }
        Self { classes, shortest }
    }
}

/// The rules compare durations in whole milliseconds.
fn milliseconds(seconds: f64) -> u64 {
    (seconds * 1000.0).round() as u64
}
