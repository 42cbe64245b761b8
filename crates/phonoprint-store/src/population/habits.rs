//! How a background of words was typed, for systems that count the typing as well as the words.

use std::collections::BTreeMap;

use ngram_counts::{Counts, END, START};
use phonoprint_extract::FILLERS;
use serde::{Deserialize, Serialize};

/// A word's share of line ends is kept if the background has it this often.
const LEAST_COUNT: f64 = 10.0;
/// Nothing is concluded from fewer occurrences than this, seen or expected.
const TELLING_COUNT: f64 = 10.0;
/// A text is taken to be wrapped in mid-sentence if the words that end its lines are less typical line ends than this
/// share of what the background's own are.
const LEAST_AGREEMENT: f64 = 0.45;

/// A kind of token whose share of a text is up to its typist.
struct Habit {
    name: &'static str,
    is_shown_by: fn(&str) -> bool,
    /// A text may have this many times the background's share, or that much less.
    tolerance: f64,
}

/// Stores hold their shares in this order.
const HABITS: [Habit; 4] = [
    Habit {
        name: "line ends",
        is_shown_by: |token| token == START,
        tolerance: 3.2,
    },
    Habit {
        name: "capitals",
        is_shown_by: |token| token.contains(char::is_uppercase),
        tolerance: 3.2,
    },
    Habit {
        name: "punctuation marks",
        is_shown_by: |token| token.ends_with(['.', ',', '?', '!']),
        tolerance: 3.2,
    },
    Habit {
        name: "fillers",
        is_shown_by: is_filler,
        tolerance: 12.0,
    },
];

#[derive(Serialize, Deserialize)]
pub(crate) struct Habits {
    /// For each of [`HABITS`], its count over that of the words.
    shares: Vec<f64>,
    /// For each common word, the share of its occurrences that end a line.
    line_ends: BTreeMap<String, f64>,
    /// The mean of that over the background's own line ends.
    agreement: f64,
}

/// How often each token occurs, and how often it ends a line.
#[derive(Default)]
pub(crate) struct Tally {
    pub tokens: BTreeMap<String, f64>,
    line_ends: BTreeMap<String, f64>,
}

impl Tally {
    /// Counts that lack unigrams, as a vocabulary's may, give the first tokens of their n-grams.
    pub fn of(counts: &Counts) -> Self {
        let mut tally = Self::default();
        let lowest = (1..=counts.order()).find(|&order| counts.of_order(order).len() > 0);
        for (ngram, count) in lowest.into_iter().flat_map(|order| counts.of_order(order)) {
            add(
                &mut tally.tokens,
                ngram.tokens().next().unwrap_or(END),
                count,
            );
        }
        tally.tokens.remove(END);
        for token in tally.tokens.keys().filter(|_| counts.order() > 1) {
            add(
                &mut tally.line_ends,
                token,
                counts.get(&[token.as_str(), END]),
            );
        }
        tally
    }

    /// A tally without line ends.
    pub fn of_tokens(tokens: BTreeMap<String, f64>) -> Self {
        Self {
            tokens,
            line_ends: BTreeMap::new(),
        }
    }

    pub fn pooled(all: &[Self]) -> Self {
        let mut pooled = Self::default();
        for tally in all {
            tally
                .tokens
                .iter()
                .for_each(|(token, &count)| add(&mut pooled.tokens, token, count));
            tally
                .line_ends
                .iter()
                .for_each(|(token, &count)| add(&mut pooled.line_ends, token, count));
        }
        pooled
    }

    /// The number of tokens, without the sentence markers.
    pub fn words(&self) -> f64 {
        self.count(|token| token != START)
    }

    fn count(&self, is_counted: impl Fn(&str) -> bool) -> f64 {
        self.tokens
            .iter()
            .filter(|(token, _)| is_counted(token))
            .fold(0.0, |sum, (_, count)| sum + count)
    }

    /// The mean over its line ends of how often their words end the lines of a background.
    fn agreement(&self, background: &BTreeMap<String, f64>) -> Option<f64> {
        let known = self
            .line_ends
            .iter()
            .filter_map(|(word, count)| Some((count, background.get(word)?)));
        let (lines, sum) = known.fold((0.0, 0.0), |(lines, sum), (count, share)| {
            (lines + count, sum + count * share)
        });
        (lines >= TELLING_COUNT).then(|| sum / lines)
    }
}

impl Habits {
    pub fn of(background: &Tally) -> Self {
        let common = background
            .tokens
            .iter()
            .filter(|&(_, &count)| count >= LEAST_COUNT);
        let share = |(word, count): (&String, &f64)| {
            (
                word.clone(),
                background.line_ends.get(word).unwrap_or(&0.0) / count,
            )
        };
        let line_ends = common.map(share).collect();
        Self {
            shares: HABITS
                .iter()
                .map(|habit| background.count(habit.is_shown_by) / background.words().max(1.0))
                .collect(),
            agreement: background.agreement(&line_ends).unwrap_or_default(),
            line_ends,
        }
    }

    /// How a text differs from the background, if it does by more than speakers do.
    pub fn difference(&self, text: &Tally) -> Option<String> {
        for (habit, share) in HABITS.iter().zip(&self.shares) {
            let (found, expected) = (text.count(habit.is_shown_by), share * text.words());
            let (less, more) = (found.min(expected), found.max(expected));
            if more >= TELLING_COUNT && more > habit.tolerance * less {
                return Some(format!(
                    "has {found:.0} {}, where as much of the background has {expected:.0}",
                    habit.name
                ));
            }
        }
        let is_wrapped = text.agreement(&self.line_ends)? < LEAST_AGREEMENT * self.agreement;
        is_wrapped
            .then(|| "has lines that end in mid-sentence, which the background's do not".into())
    }
}

fn add(sums: &mut BTreeMap<String, f64>, token: &str, count: f64) {
    match sums.get_mut(token) {
        Some(sum) => *sum += count,
        None if count > 0.0 => drop(sums.insert(token.into(), count)),
        None => {}
    }
}

fn is_filler(token: &str) -> bool {
    let word = token.trim_matches(|c: char| !c.is_alphabetic());
    FILLERS
        .iter()
        .any(|filler| filler.eq_ignore_ascii_case(word))
}
