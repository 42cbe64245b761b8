//! Telling whether new material is like enough to the background to be judged by it.

use std::collections::BTreeMap;
use std::fmt::Display;

use phonoprint_extract::{Error, ErrorKind, Form, Needs, Result, Side, View};

use crate::format::Screen;

/// No side is judged on less speech than this, whatever the background holds.
const LEAST_SPEECH: f64 = 8.0;
/// A side may have half as much speech as the calibration's side that one in this many is shorter than.
const SHORT_ONE_IN: usize = 20;
/// The share of unknown tokens that is always allowed, and the share that never is.
const ALWAYS_UNKNOWN: f64 = 0.1;
const NEVER_UNKNOWN: f64 = 0.75;
/// A new speaker can be expected to bring about as many unknown tokens as each background speaker
/// has tokens that no other uses. This many times that share is allowed too.
const PERSONAL_MARGIN: f64 = 3.0;
/// How many tokens a refusal shows.
const EXAMPLES: usize = 5;

/// How often the background has a token, and who says it if only one speaker does.
struct Usage<'a> {
    count: f64,
    only_speaker: Option<&'a str>,
}

/// An error for material that can be read but not honestly judged.
pub(crate) fn refusal(reason: impl Display) -> Error {
    Error::new(ErrorKind::Refused, format!("refused: {reason}"))
}

impl Screen {
    /// A screen for each view that measures speech. The background's sides have their portions.
    pub fn all(needs: &Needs, background: &[Side]) -> Result<Vec<Self>> {
        let views = needs.views().filter(|view| view.measures_speech());
        views
            .map(|view| Self::new(view, needs, background))
            .collect()
    }

    pub fn check(&self, side: &Side) -> Result<()> {
        self.check_amount(side)?;
        self.check_tokens(side)
    }

    fn new(view: &View, needs: &Needs, background: &[Side]) -> Result<Self> {
        let mut amounts = Vec::new();
        let mut tokens: BTreeMap<String, Usage> = BTreeMap::new();
        for side in background {
            let shortest = side.quarters(needs).pop().or(side.halves(needs).pop());
            amounts.push(shortest.unwrap_or(side).speech(view));
            for (token, count) in side.features(view)?.token_counts() {
                let usage = tokens.entry(token).or_insert(Usage {
                    count: 0.0,
                    only_speaker: Some(&side.speaker),
                });
                usage.count += count;
                usage
                    .only_speaker
                    .take_if(|speaker| *speaker != side.speaker);
            }
        }
        amounts.sort_by(f64::total_cmp);
        let total: f64 = tokens.values().map(|usage| usage.count).sum();
        let personal = tokens.values().filter(|usage| usage.only_speaker.is_some());
        let personal: f64 = personal.map(|usage| usage.count).sum();
        let most_unknown = ALWAYS_UNKNOWN + PERSONAL_MARGIN * personal / total.max(1.0);
        Ok(Self {
            view: view.clone(),
            least_speech: (amounts[amounts.len() / SHORT_ONE_IN] / 2.0).max(LEAST_SPEECH),
            most_unknown: most_unknown.min(NEVER_UNKNOWN),
            tokens: tokens.into_keys().collect(),
        })
    }

    fn check_amount(&self, side: &Side) -> Result<()> {
        let speech = side.speech(&self.view);
        if speech >= self.least_speech {
            return Ok(());
        }
        let (unit, factor) = match self.view.form {
            Form::Frames | Form::Traits => ("seconds of speech", 0.1),
            Form::Syllables => ("syllables", 1.0),
            Form::Counts(_) | Form::Tokens | Form::Vector => ("tokens", 1.0),
        };
        let shown = |amount: f64| (amount * factor * 10.0).round() / 10.0;
        Err(refusal(format!(
            "{} has too little speech: {} {unit} in stream {:?}, where this store needs {}; give more",
            side.id,
            shown(speech),
            self.view.stream,
            shown(self.least_speech)
        )))
    }

    fn check_tokens(&self, side: &Side) -> Result<()> {
        let counts = side.features(&self.view)?.token_counts();
        let mut unknown: Vec<&String> = counts.keys().collect();
        unknown.retain(|token| !self.tokens.contains(*token));
        let total: f64 = counts.values().sum();
        let share = unknown.iter().map(|token| counts[*token]).sum::<f64>() / total.max(1.0);
        if share <= self.most_unknown {
            return Ok(());
        }
        unknown.sort_by(|a, b| counts[*b].total_cmp(&counts[*a]));
        unknown.truncate(EXAMPLES);
        let known: Vec<_> = self
            .tokens
            .iter()
            .step_by(self.tokens.len() / EXAMPLES + 1)
            .collect();
        Err(refusal(format!(
            "{:.0}% of the tokens of {} in stream {:?} are unknown to this store, such as \
             {unknown:?} where it knows {known:?}; use the background's recogniser, phone set and \
             language, with times if it had them",
            share * 100.0,
            side.id,
            self.view.stream
        )))
    }
}
