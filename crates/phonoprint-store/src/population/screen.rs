//! Telling whether new material is like enough to the background to be judged by it.

use std::collections::BTreeMap;

use ngram_counts::{Counts, START};
use phonoprint_corpus::Argument;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Needs, Side, Streams, View};
use rayon::prelude::*;

use super::content_words::common_words;
use super::habits::{Habits, Tally};
use super::profile::Profile;
use crate::Amount;
use crate::disk::format::{Leeway, Screen};

/// The least speech that any store accepts, in tokens or in tenths of a second, whatever its background holds.
const LEAST_SPEECH: f64 = 8.0;
/// Sets a store's own least amount of speech. That is half the length of a short calibration sample, where one sample
/// in this many is shorter still.
const SHORT_ONE_IN: usize = 20;
/// The share of a sample's tokens that may always be missing from the background.
const ALWAYS_UNKNOWN: f64 = 0.1;
/// A sample with a greater share of unknown tokens than this is always refused.
const NEVER_UNKNOWN: f64 = 0.75;
/// A new speaker can be expected to bring about as many unknown tokens as each background speaker
/// has tokens that no other uses. This many times that share is allowed too.
const PERSONAL_MARGIN: f64 = 3.0;
/// The phone loop's counts fall apart in pieces of fewer tokens than this, which is under two
/// seconds, unless the background's pieces are about as short.
const SHORT_PIECE: f64 = 40.0;
/// Rough rates of speech, which only put a refusal's amounts in seconds where no length was measured. The phone loop
/// counts more tokens than there are phones.
const PHONES_A_SECOND: f64 = 10.0;
const LOOP_TOKENS_A_SECOND: f64 = 25.0;
/// How many tokens a refusal shows.
const EXAMPLES: usize = 5;

/// How often the background has a token, and who says it if only one speaker does.
struct Usage<'a> {
    count: f64,
    only_speaker: Option<&'a str>,
}

/// What the screens need of one view of a side, which is loaded once for it.
struct Survey {
    /// Of a view that is not of counts, only its tokens.
    tally: Tally,
    is_of_counts: bool,
    tokens_in_a_piece: f64,
}

impl Survey {
    fn of(side: &Side, view: &View) -> Result<Self> {
        let features = side.features(view)?;
        let counts = features.as_counts();
        Ok(Self {
            is_of_counts: counts.is_some(),
            tokens_in_a_piece: counts
                .as_ref()
                .map_or(0.0, |counts| tokens_in_a_piece(counts, side.speech(view))),
            tally: counts.map_or_else(
                || Tally::of_tokens(features.token_counts()),
                |counts| Tally::of(&counts),
            ),
        })
    }

    fn tokens(&self) -> impl Iterator<Item = (&String, &f64)> {
        self.tally
            .tokens
            .iter()
            .filter(|(token, _)| *token != START)
    }

    fn into_tally(self) -> Option<Tally> {
        self.is_of_counts.then_some(self.tally)
    }
}

impl Screen {
    /// A screen for each view that measures speech. The background's sides have their portions, and
    /// `others` are the same in other conditions, or as tests.
    pub fn all(
        streams: &Streams,
        needs: &Needs,
        background: &[Side],
        others: &[&Side],
    ) -> Result<Vec<Self>> {
        let views = needs.views().filter(|view| view.measures_speech());
        let screen = |view: &View| {
            let stream = &streams[&view.stream];
            let sides = background.par_iter().chain(others.par_iter().copied());
            let surveys = sides
                .map(|side| Survey::of(side, view))
                .collect::<Result<Vec<_>>>()?;
            let (own, altered) = surveys.split_at(background.len());
            let mut screen = Self::new(view, needs, background, own);
            if stream.has_soft_counts() {
                let mut lengths = Vec::from_iter(own.iter().map(|survey| survey.tokens_in_a_piece));
                lengths.sort_by(f64::total_cmp);
                screen.least_in_a_piece =
                    SHORT_PIECE.min(lengths[lengths.len() / SHORT_ONE_IN] / 2.0);
            }
            for (token, _) in altered.iter().flat_map(Survey::tokens) {
                if !screen.tokens.contains(token) {
                    screen.tokens.insert(token.clone());
                }
            }
            screen.learn_counts(
                stream.holds_words(background, view)?,
                &Vec::from_iter(surveys.into_iter().filter_map(Survey::into_tally)),
            );
            Ok(screen)
        };
        views.map(screen).collect()
    }

    /// Makes every check but that of the amount of speech, which is made for all the screens together.
    pub fn check(&self, side: &Side, leeway: &Leeway) -> Result<()> {
        self.check_pieces(side)?;
        self.check_tokens(
            side,
            (leeway.unknown_tokens * self.most_unknown).min(NEVER_UNKNOWN),
        )?;
        if leeway.has_other_counts {
            return Ok(());
        }
        self.check_counts(side)
    }

    /// Learns what the background's counts show: those of each side, or one entry for all of them.
    pub fn learn_counts(&mut self, are_words: bool, sides: &[Tally]) {
        if !are_words {
            self.profile = Profile::of(sides);
        } else if !sides.is_empty() {
            let pooled = Tally::pooled(sides);
            self.common_words = Some(common_words(&pooled));
            self.habits = (!self.view.is_prose()).then(|| Habits::of(&pooled));
        }
    }

    /// Refuses a side that is typed or decoded otherwise than the background.
    pub fn check_counts(&self, side: &Side) -> Result<()> {
        let Some(counts) = side.features(&self.view)?.as_counts() else {
            return Ok(());
        };
        let (tally, name, stream) = (Tally::of(&counts), &side.id, &self.view.stream);
        if let Some(difference) = self
            .habits
            .as_ref()
            .and_then(|habits| habits.difference(&tally))
        {
            return Err(Error::refusal(format!(
                "{name} {difference}, and this system would take that for a habit of the speaker; type it as the \
                 background is typed, or train the default recipe, which allows for typing"
            )));
        }
        if self
            .profile
            .as_ref()
            .is_some_and(|profile| !profile.fits(&tally))
        {
            return Err(Error::refusal(format!(
                "the phones of {name} in stream {stream:?} occur in other proportions than anywhere in the \
                 background, as happens with music, another language or another channel; give references that are \
                 like this sample, or train on a background that is"
            )).cured_by(Argument::References));
        }
        Ok(())
    }

    fn new(view: &View, needs: &Needs, background: &[Side], surveys: &[Survey]) -> Self {
        let mut amounts = Vec::new();
        let mut tokens: BTreeMap<&String, Usage> = BTreeMap::new();
        for (side, survey) in background.iter().zip(surveys) {
            let shortest = side.quarter(needs).or(side.half(needs));
            amounts.push(shortest.unwrap_or(side).speech(view));
            for (token, count) in survey.tokens() {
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
        Self {
            view: view.clone(),
            least_speech: (amounts[amounts.len() / SHORT_ONE_IN] / 2.0).max(LEAST_SPEECH),
            least_in_a_piece: 0.0,
            habits: None,
            profile: None,
            common_words: None,
            most_unknown: most_unknown.min(NEVER_UNKNOWN),
            tokens: tokens.into_keys().cloned().collect(),
        }
    }

    /// A side's speech as a share of the least that is needed.
    pub fn share_of_least(&self, side: &Side) -> f64 {
        side.speech(&self.view) / self.least_speech
    }

    /// The refusal of a side that has too little speech. `length` is what the store reports of that side.
    pub fn too_short(&self, side: &Side, length: Option<Amount>) -> Error {
        let speech = side.speech(&self.view);
        let own = Amount::of(speech, &self.view);
        let is_in_seconds = |amount: &Amount| amount.unit.starts_with("seconds");
        let counted = |unit: &str| Amount {
            value: speech,
            unit: unit.into(),
        };
        let mut in_seconds = String::new();
        let found = match length {
            _ if is_in_seconds(&own) => own,
            Some(length) if speech > 0.0 && (is_in_seconds(&length) || length.unit == "words") => {
                length
            }
            _ if self.common_words.is_some() => counted("words"),
            _ if self.least_in_a_piece > 0.0 => Amount {
                value: speech / LOOP_TOKENS_A_SECOND,
                unit: "seconds".into(),
            },
            _ => {
                let seconds = (self.least_speech / PHONES_A_SECOND).ceil();
                in_seconds = format!(" (roughly {seconds} s of speech)");
                if own.unit == "tokens" {
                    counted("phones")
                } else {
                    own
                }
            }
        };
        let needed = match speech > 0.0 {
            true => found.value * self.least_speech / speech,
            false => Amount::of(self.least_speech, &self.view).value,
        };
        // The two are rounded apart, so that they never read as equal.
        let steps = if is_in_seconds(&found) { 10.0 } else { 1.0 };
        let (has, needs) = (
            (found.value * steps).floor() / steps,
            (needed * steps).ceil() / steps,
        );
        let unit = found.unit.trim_end_matches(" of speech");
        Error::refusal(format!(
            "{} has too little speech: {has} {unit}, where this store needs about {needs} {unit}{in_seconds}; give a \
             longer sample",
            side.id
        ))
    }

    fn check_pieces(&self, side: &Side) -> Result<()> {
        if self.least_in_a_piece == 0.0
            || tokens_in_a_piece(&*side.get(&self.view)?, side.speech(&self.view))
                >= self.least_in_a_piece
        {
            return Ok(());
        }
        Err(Error::refusal(format!(
            "{} is cut into pieces much shorter than the background's, which changes the counts of \
             stream {:?}; give whole turns of two seconds or more, not single words",
            side.id, self.view.stream
        )))
    }

    fn check_tokens(&self, side: &Side, most_unknown: f64) -> Result<()> {
        let counts = side.features(&self.view)?.token_counts();
        let mut unknown: Vec<&String> = counts.keys().collect();
        unknown.retain(|token| !self.tokens.contains(*token));
        let total: f64 = counts.values().sum();
        let share = unknown.iter().map(|token| counts[*token]).sum::<f64>() / total.max(1.0);
        if share <= most_unknown {
            return Ok(());
        }
        unknown.sort_by(|a, b| counts[*b].total_cmp(&counts[*a]));
        unknown.truncate(EXAMPLES);
        let known: Vec<_> = self
            .tokens
            .iter()
            .step_by(self.tokens.len() / EXAMPLES + 1)
            .collect();
        Err(Error::refusal(format!(
            "{:.0}% of the tokens of {} in stream {:?} are unknown to this store, such as \
             {unknown:?} where it knows {known:?}; use the background's recogniser, phone set and \
             language, with times if it had them",
            share * 100.0,
            side.id,
            self.view.stream
        )))
    }
}

/// The mean over a side's utterances, given its `counts` and its amount of `speech`.
fn tokens_in_a_piece(counts: &Counts, speech: f64) -> f64 {
    speech / counts.get(&[START]).max(1.0)
}
