//! The loop of phones, in which any may follow any other.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, require};
use crate::limits::{MAX_PHONES, MAX_STATES};
use crate::rows::LANES;

/// One phone's hidden Markov model. It is entered at its first state.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Phone {
    /// Its name.
    pub label: String,
    /// Whether it is silence or noise. A run of such phones is one pause.
    pub is_pause: bool,
    /// For each emitting state, the weights of moving to each state, and last of leaving the phone.
    pub transitions: Vec<Vec<f64>>,
}

/// Phones with equal numbers of states. At the start and after each, all are equally likely.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct PhoneLoop {
    phones: Vec<Phone>,
    frame_seconds: f64,
    /// The transitions that any phone has.
    #[serde(skip)]
    pub(crate) moves: Vec<Move>,
    /// The log weight of entering each phone.
    #[serde(skip)]
    pub(crate) entry: Vec<f64>,
}

/// One transition, in all phones at once.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Move {
    pub from: usize,
    /// The number of states stands for leaving the phone.
    pub to: usize,
    pub log_weights: Vec<f64>,
}

#[derive(Deserialize)]
struct Unchecked {
    phones: Vec<Phone>,
    frame_seconds: f64,
}

impl PhoneLoop {
    /// A loop whose frames are `frame_seconds` apart. The speech phones come first, then at least
    /// one pause.
    pub fn new(phones: Vec<Phone>, frame_seconds: f64) -> Result<Self> {
        check(&phones, frame_seconds)?;
        let states = phones[0].transitions.len();
        let log_row = |weight: &dyn Fn(&Phone) -> f64| {
            let mut row = Vec::from_iter(phones.iter().map(|phone| weight(phone).ln()));
            row.resize(phones.len().next_multiple_of(LANES), f64::NEG_INFINITY);
            row
        };
        let mut moves = Vec::new();
        for from in 0..states {
            for to in 0..=states {
                let log_weights = log_row(&|phone| phone.transitions[from][to]);
                if log_weights.iter().any(|weight| weight.is_finite()) {
                    moves.push(Move {
                        from,
                        to,
                        log_weights,
                    });
                }
            }
        }
        Ok(Self {
            entry: log_row(&|_| 1.0 / phones.len() as f64),
            phones,
            frame_seconds,
            moves,
        })
    }

    /// Every phone.
    pub fn phones(&self) -> &[Phone] {
        &self.phones
    }

    /// The first of the phones, which are not pauses.
    pub fn speech_phones(&self) -> &[Phone] {
        &self.phones[..self.phones.partition_point(|phone| !phone.is_pause)]
    }

    /// The number of emitting states in each phone.
    pub fn states_per_phone(&self) -> usize {
        self.phones[0].transitions.len()
    }

    /// The number of states in all. State s of phone p is number p × `states_per_phone` + s.
    pub fn state_count(&self) -> usize {
        self.phones.len() * self.states_per_phone()
    }

    /// Seconds from one frame to the next.
    pub fn frame_seconds(&self) -> f64 {
        self.frame_seconds
    }

    /// The length of a row that has a number for each phone.
    pub(crate) fn width(&self) -> usize {
        self.entry.len()
    }

    /// The label of a phone in strings and lattices.
    pub(crate) fn word(&self, phone: usize) -> &str {
        match &self.phones[phone] {
            phone if phone.is_pause => htk_lattice::NULL_WORD,
            phone => &phone.label,
        }
    }
}

fn check(phones: &[Phone], frame_seconds: f64) -> Result<()> {
    require(
        (0.001..=1.0).contains(&frame_seconds),
        "frames must be from 0.001 to 1 s apart",
    )?;
    require(
        phones.len() <= MAX_PHONES
            && phones.is_sorted_by_key(|phone| phone.is_pause)
            && phones.first().is_some_and(|phone| !phone.is_pause)
            && phones.last().is_some_and(|phone| phone.is_pause),
        &format!("a loop needs speech phones and then pauses, {MAX_PHONES} at most in all"),
    )?;
    let states = phones[0].transitions.len();
    let is_row = |row: &Vec<f64>| {
        row.len() == states + 1 && row.iter().all(|weight| (0.0..f64::MAX).contains(weight))
    };
    let is_whole =
        |phone: &Phone| phone.transitions.len() == states && phone.transitions.iter().all(is_row);
    require(
        (1..=MAX_STATES).contains(&states) && phones.iter().all(is_whole),
        &format!(
            "all phones must have the same number of states, from 1 to {MAX_STATES}, and each state \
             a weight of 0 or more for every state and the exit"
        ),
    )
}

impl TryFrom<Unchecked> for PhoneLoop {
    type Error = Error;

    fn try_from(unchecked: Unchecked) -> Result<Self> {
        Self::new(unchecked.phones, unchecked.frame_seconds)
    }
}
