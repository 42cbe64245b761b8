//! A score over n-grams, split by n-gram.

use ngram_counts::{Counts, END, PAUSE, Row, START, Vocabulary};
use speech_features::name_phones;

use crate::kinds::kind::Trial;
use crate::{Aspect, Counting, Item, Label, Rates};

/// The aspect of n-grams that hold nothing but sentence markers. It has no value.
const EDGES: Aspect = Aspect {
    name: "edges",
    class: Some("starts and ends of utterances"),
    unit: "",
    least_weight: Some(1.0),
    ..Aspect::RATE
};

/// The relative frequencies of some sides' summed counts.
pub fn pooled_frequencies<'a>(
    vocabulary: &Vocabulary,
    counts: impl Iterator<Item = &'a Row>,
) -> Row {
    let mut sums = vec![0.0; vocabulary.len()];
    for (column, &count) in counts.flat_map(Row::iter) {
        sums[column] += f64::from(count);
    }
    let mut columns = Vec::new();
    let mut values = Vec::new();
    for order in 1..=vocabulary.order() {
        let range = vocabulary.columns_of_order(order);
        let total: f64 = sums[range.clone()].iter().sum();
        for column in range.filter(|&column| sums[column] > 0.0) {
            columns.push(column as u32);
            values.push((sums[column] / total) as f32);
        }
    }
    Row::new(vocabulary.len(), columns, values)
}

/// An item for each column that contributes.
pub(super) fn explain(
    vocabulary: &Vocabulary,
    trial: &Trial<Counts>,
    contributions: &[f64],
) -> Vec<Item> {
    let known = Vec::from_iter(trial.known.iter().map(|side| vocabulary.counts(side)));
    let speaker = pooled_frequencies(vocabulary, known.iter());
    let test = pooled_frequencies(vocabulary, [&vocabulary.counts(&trial.test)].into_iter());
    let background = vocabulary.background_frequencies();
    let rate = |row: &Row, column| row.get(column).map_or(0.0, |&rate| f64::from(rate));
    let item = |column: usize| {
        let tokens = Vec::from_iter(vocabulary.ngram(column).tokens().map(String::from));
        Item {
            name: Vec::from_iter(tokens.iter().map(|token| spelled(trial.options, token)))
                .join(" "),
            labels: labels(trial.options, &tokens),
            tokens,
            aspect: &Aspect::RATE,
            contribution: contributions[column],
            rates: Rates {
                test: rate(&test, column),
                speaker: rate(&speaker, column),
                background: background[column],
            },
        }
    };
    let contributing = (0..contributions.len()).filter(|&column| contributions[column] != 0.0);
    contributing.map(item).collect()
}

/// The token with any duration tag spelled out, `AH:1` as `AH:55-115ms`.
fn spelled(counting: &Counting, token: &str) -> String {
    let (label, Some(class)) = counting.untagged(token) else {
        return token.into();
    };
    let edges = &counting.durations;
    let from = class
        .checked_sub(1)
        .map_or(0.0, |edge| edges[edge] * 1000.0);
    match edges.get(class) {
        Some(to) => format!("{label}:{from:.0}-{:.0}ms", to * 1000.0),
        None => format!("{label}:{from:.0}+ms"),
    }
}

/// A tagged token is evidence of its duration, except that pauses are too coarsely tagged for that to be
/// told apart from their rate.
fn labels(counting: &Counting, tokens: &[String]) -> Vec<Label> {
    let label = |token: &String| {
        let (text, class) = counting.untagged(token);
        let is_timed = class.is_some() && text != PAUSE && !name_phones(&[text])[0].is_pause;
        Label {
            aspect: if is_timed {
                &Aspect::DURATION
            } else {
                &Aspect::RATE
            },
            text: Some(text.into()),
        }
    };
    let spoken = tokens
        .iter()
        .filter(|token| *token != START && *token != END);
    let mut labels = Vec::from_iter(spoken.map(label));
    if labels.is_empty() {
        labels.push(Label {
            aspect: &EDGES,
            text: None,
        });
    }
    labels
}
