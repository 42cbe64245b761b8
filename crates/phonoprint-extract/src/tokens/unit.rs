//! Telling words from phones by the tokens themselves.

use std::collections::{BTreeMap, HashMap};

use crate::{Result, Side, SourceSpec, StreamSpec, View};

/// No phone set has this many labels of letters alone.
const LEAST_WORDS: usize = 300;
/// Up to this many labels are phones, if at least this share of the tokens have no more characters than this.
const MOST_PHONES: usize = 100;
const SHORT_SHARE: f64 = 0.95;
const SHORT: usize = 3;
/// This many sides are enough to look at.
const MOST_SIDES: usize = 100;

/// Whether tokens that occur so often are words or phones. There is no answer if they could be either.
pub fn are_words<'a>(counts: impl IntoIterator<Item = (&'a str, f64)>) -> Option<bool> {
    let is_marker = |token: &str| token.starts_with(['<', '[']);
    let mut totals: HashMap<&str, f64> = HashMap::new();
    for (token, count) in counts.into_iter().filter(|(token, _)| !is_marker(token)) {
        *totals.entry(token).or_default() += count;
    }
    // A lattice has a trace of many tokens that were not said.
    totals.retain(|_, total| *total >= 0.5);
    let is_spelled = |token: &str| !token.contains(|c: char| c.is_numeric() || "_+".contains(c));
    if totals.keys().filter(|token| is_spelled(token)).count() >= LEAST_WORDS {
        return Some(true);
    }
    let short = totals
        .iter()
        .filter(|(token, _)| token.chars().count() <= SHORT);
    let short: f64 = short.map(|(_, total)| total).sum();
    let all: f64 = totals.values().sum();
    (totals.len() <= MOST_PHONES && short > SHORT_SHARE * all).then_some(false)
}

/// Whether some `sides` have words in a view, as far as their tokens show.
pub fn show_words(sides: &[Side], view: &View) -> Result<Option<bool>> {
    let mut counts: Vec<BTreeMap<String, f64>> = Vec::new();
    for side in sides
        .iter()
        .step_by(sides.len().div_ceil(MOST_SIDES).max(1))
    {
        counts.push(side.features(view)?.token_counts());
    }
    let untagged = |token| view.counting().map_or(token, |own| own.untagged(token).0);
    let all = counts.iter().flatten();
    Ok(are_words(
        all.map(|(token, &count)| (untagged(token), count)),
    ))
}

impl StreamSpec {
    /// Whether the tokens of some `sides` in one of its views are words. Its format decides only where neither
    /// the tokens nor `tokens = "words"` do.
    pub fn holds_words(&self, sides: &[Side], view: &View) -> Result<bool> {
        let is_said = matches!(&self.source, SourceSpec::Transcripts(own) if own.options.words);
        Ok(match show_words(sides, view)? {
            Some(false) => is_said && self.tokens.has_words,
            shown => shown.unwrap_or(self.tokens.has_words),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(tokens: impl Iterator<Item = String>) -> Option<bool> {
        let tokens = Vec::from_iter(tokens);
        are_words(tokens.iter().map(|token| (token.as_str(), 1.0)))
    }

    #[test]
    fn many_spelled_tokens_are_words_and_few_short_ones_are_phones() {
        let spelled = |number: u32| {
            String::from_iter([number / 26, number % 26].map(|at| char::from(b'a' + at as u8)))
        };
        assert_eq!(of((0..400).map(spelled)), Some(true));
        assert_eq!(of((0..40).map(spelled)), Some(false));
        let triphones = (0..400).map(|number| format!("a-{}+b", spelled(number)));
        assert_eq!(of(triphones), None);
        assert_eq!(of((0..500).map(|unit| unit.to_string())), None);
        assert_eq!(
            of(["zero", "one", "seven"].map(String::from).into_iter()),
            None
        );
    }
}
