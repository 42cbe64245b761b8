//! Telling whether new material is like enough to the background to be judged by it.

use std::collections::{BTreeMap, BTreeSet};

use phonoprint_extract::{Form, Needs, Side, View};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// No side is judged on less speech than this, whatever the background holds.
const LEAST_SPEECH: f64 = 8.0;

/// What one view of a side must have.
#[derive(Serialize, Deserialize)]
pub(crate) struct Screen {
    view: View,
    /// Half of what the shortest twentieth of the calibration's sides have.
    least_speech: f64,
    tokens: BTreeSet<String>,
    /// A tenth, plus three times the share of the background's tokens that only one speaker uses,
    /// which is what a new speaker can be expected to bring; at most three quarters.
    most_unknown: f64,
}

impl Screen {
    pub fn all(needs: &Needs, background: &[Side]) -> Result<Vec<Self>> {
        needs
            .views()
            .filter(|view| view.form.measures_speech())
            .map(|view| Self::new(view, needs, background))
            .collect()
    }

    fn new(view: &View, needs: &Needs, background: &[Side]) -> Result<Self> {
        let shortest = |side: &Side| {
            side.quarters(needs)
                .pop()
                .or(side.halves(needs).pop())
                .unwrap_or(side)
                .speech(view)
        };
        let mut amounts: Vec<f64> = background.iter().map(shortest).collect();
        amounts.sort_by(f64::total_cmp);
        // Each token's count, and its speaker if it has only one.
        let mut tokens: BTreeMap<String, (f64, Option<&str>)> = BTreeMap::new();
        for side in background {
            for (token, count) in side.features(view)?.tokens() {
                let (total, only) = tokens.entry(token).or_insert((0.0, Some(&side.speaker)));
                (*total, *only) = (
                    *total + count,
                    only.filter(|speaker| *speaker == side.speaker),
                );
            }
        }
        let total: f64 = tokens.values().map(|token| token.0).sum();
        let personal: f64 = tokens
            .values()
            .filter(|token| token.1.is_some())
            .map(|token| token.0)
            .sum();
        Ok(Self {
            view: view.clone(),
            least_speech: (amounts[amounts.len() / 20] / 2.0).max(LEAST_SPEECH),
            most_unknown: (0.1 + 3.0 * personal / total.max(1.0)).min(0.75),
            tokens: tokens.into_keys().collect(),
        })
    }

    pub fn check(&self, side: &Side) -> Result<()> {
        let (name, stream, speech) = (&side.id, &self.view.stream, side.speech(&self.view));
        if speech < self.least_speech {
            let (unit, factor) = match self.view.form {
                Form::Frames => ("seconds of speech", 0.1),
                Form::Syllables => ("syllables", 1.0),
                _ => ("tokens", 1.0),
            };
            let [has, least] =
                [speech, self.least_speech].map(|amount| (amount * factor * 10.0).round() / 10.0);
            return Err(Error::Refused(format!(
                "{name} has too little speech: {has} {unit} in stream {stream:?}, where this store needs {least}; give more"
            )));
        }
        let tokens = side.features(&self.view)?.tokens();
        let mut unknown: Vec<(&String, &f64)> = tokens
            .iter()
            .filter(|(token, _)| !self.tokens.contains(*token))
            .collect();
        let share = unknown.iter().map(|token| token.1).sum::<f64>()
            / tokens.values().sum::<f64>().max(1.0);
        if share > self.most_unknown {
            unknown.sort_by(|a, b| b.1.total_cmp(a.1));
            let examples: Vec<_> = unknown.iter().take(5).map(|token| token.0).collect();
            let known: Vec<_> = self
                .tokens
                .iter()
                .step_by(self.tokens.len() / 5 + 1)
                .collect();
            return Err(Error::Refused(format!(
                "{:.0}% of the tokens of {name} in stream {stream:?} are unknown to this store, such as {examples:?} where it knows {known:?}; \
                 use the background's recogniser, phone set and language, with times if it had them",
                share * 100.0
            )));
        }
        Ok(())
    }
}
