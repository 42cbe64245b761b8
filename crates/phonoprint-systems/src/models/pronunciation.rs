//! Conditional pronunciation, from open-loop phones and the aligned phones of the words.

use std::collections::HashMap;

use llr_model::{PairCounts, Phone, PhonePairs, PronunciationBackground, Smoothing};
use ngram_counts::PAUSE;
use phonoprint_config::PronunciationSpec;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Form, Needs, Side, TokenStrings, Utterance, View, check_pairing};
use rayon::prelude::*;

use crate::stored::AnySystem;
use crate::{Context, Evidence, Recipe, System, TrialScores, Trials, stored};

impl Recipe for PronunciationSpec {
    fn needs(&self) -> Needs {
        let need = |stream: &String| Needs::of(View::new(stream, Form::Tokens), 0);
        [&self.heard, &self.aligned].into_iter().map(need).collect()
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem> {
        let streams = stored::PhoneStreams {
            heard: View::new(&self.heard, Form::Tokens),
            aligned: View::new(&self.aligned, Form::Tokens),
            silence: self
                .pause_labels
                .iter()
                .cloned()
                .chain([PAUSE.into()])
                .collect(),
        };
        let background = context.once(streams.clone(), background, || {
            let sides = background.par_iter().map(|side| pairs(&streams, side));
            let mut pooled = PhonePairs::default();
            for side in sides.collect::<Result<Vec<_>>>()? {
                pooled.add(&side);
            }
            Ok(PronunciationBackground::fit(&pooled)?)
        })?;
        Ok(AnySystem::Pronunciation(stored::Pronunciation {
            streams,
            background,
            alpha: context.value(&self.alpha),
        }))
    }
}

impl System for stored::Pronunciation {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let alpha = Smoothing::new(self.alpha)?;
        let count = |side: &Side| Ok(self.background.count(&pairs(&self.streams, side)?));
        trials.score_prepared(count, |enrolment, tests| {
            let speaker = self
                .background
                .adapt(&PairCounts::pool(enrolment)?, alpha)?;
            tests
                .into_iter()
                .map(|test| Ok(speaker.score(test)?))
                .collect()
        })
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        self.explain_as_whole(trial, "Pronunciation", &self.streams.heard.stream)
    }
}

/// How long each phone is heard while the words call for each phone.
fn pairs(streams: &stored::PhoneStreams, side: &Side) -> Result<PhonePairs> {
    let [heard, aligned] =
        [&streams.heard, &streams.aligned].map(|view| side.get::<TokenStrings>(view));
    let (heard, aligned) = (&heard?.0, &aligned?.0);
    let is_one_utterance = check_pairing(heard, aligned).map_err(|problem| {
        Error::system(format!(
            "side {:?} has files for {:?} and {:?} that cannot be paired: {problem}",
            side.id, streams.heard.stream, streams.aligned.stream
        ))
    })?;
    let id = |utterance: &Utterance| (!is_one_utterance).then(|| utterance.id.clone());
    let mut heard_in: HashMap<_, Vec<Phone>> = HashMap::new();
    for utterance in heard.iter() {
        heard_in
            .entry(id(utterance))
            .or_default()
            .extend(timed(utterance));
    }
    for phones in heard_in.values_mut() {
        *phones = with_gaps_as_pauses(phones);
    }
    let mut pairs = PhonePairs::default();
    for utterance in aligned.iter() {
        let spoken = timed(utterance).filter(|phone| !streams.silence.contains(phone.label));
        let heard = heard_in.get(&id(utterance)).map_or(&[][..], Vec::as_slice);
        pairs.add_utterance(&spoken.collect::<Vec<_>>(), heard)?;
    }
    if pairs == PhonePairs::default() {
        return Err(Error::system(format!(
            "side {:?} has no frame with a phone in both {:?} and {:?}; both streams need times, and \
             the same utterances",
            side.id, streams.heard.stream, streams.aligned.stream
        )));
    }
    Ok(pairs)
}

fn timed(utterance: &Utterance) -> impl Iterator<Item = Phone<'_>> {
    utterance.tokens.iter().filter_map(|token| {
        Some(Phone {
            label: &token.label,
            start: token.time?.start,
            end: token.time?.end,
        })
    })
}

/// Hearing nothing where a phone is due is an outcome too.
fn with_gaps_as_pauses<'a>(phones: &[Phone<'a>]) -> Vec<Phone<'a>> {
    let label = PAUSE;
    let mut filled = Vec::new();
    let mut start = 0.0;
    for &phone in phones {
        if phone.start > start {
            let end = phone.start;
            filled.push(Phone { label, start, end });
        }
        filled.push(phone);
        start = phone.end.max(start);
    }
    if !filled.is_empty() {
        let end = f64::INFINITY;
        filled.push(Phone { label, start, end });
    }
    filled
}
