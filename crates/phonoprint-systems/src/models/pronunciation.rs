//! Conditional pronunciation, from open-loop phones and the aligned phones of the words.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use llr_model::{Phone, PhonePairs, PronunciationBackground, Smoothing};
use phonoprint_extract::{Form, Needs, Side, Utterance, View};
use phonoprint_settings::{Key, Kind, Section};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{ALPHA, ModelKind, STREAM, score_prepared};
use crate::{Catalogue, Context, Error, Evidence, Recipe, Result, Scores, System, Trials};

const ALIGNED: Key = Key::new(
    "aligned",
    Kind::Text,
    "The stream of word-constrained phones with times. `stream` is the open-loop one. Required.",
);

pub(super) const MODEL: ModelKind = ModelKind {
    name: "pronunciation",
    keys: &[ALIGNED],
    implied_by: &[ALIGNED],
    read,
};

fn read(
    section: &mut Section,
    catalogue: &Catalogue,
) -> phonoprint_settings::Result<Arc<dyn Recipe>> {
    let (heard, aligned) = (
        catalogue.token_stream(section, &STREAM)?,
        catalogue.token_stream(section, &ALIGNED)?,
    );
    let view = |name: &str| View::new(name, Form::Tokens);
    let silence = aligned
        .pause_labels()
        .chain([ngram_counts::PAUSE])
        .map(String::from)
        .collect();
    let streams = TwoStreams {
        heard: view(&heard.name),
        aligned: view(&aligned.name),
        silence,
    };
    Ok(Arc::new(PronunciationRecipe {
        streams,
        alpha: section.or(&ALPHA, "auto")?,
    }))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct TwoStreams {
    heard: View,
    aligned: View,
    /// The aligned labels whose frames are left out.
    silence: BTreeSet<String>,
}

impl TwoStreams {
    fn pairs(&self, side: &Side) -> Result<PhonePairs> {
        let (heard, aligned) = (side.tokens(&self.heard)?, side.tokens(&self.aligned)?);
        let mut heard_in: HashMap<&str, Vec<Phone>> = HashMap::new();
        for utterance in heard.iter() {
            heard_in
                .entry(&utterance.id)
                .or_default()
                .extend(timed(utterance));
        }
        heard_in.values_mut().for_each(fill_gaps);
        let mut pairs = PhonePairs::default();
        for utterance in aligned.iter() {
            let intended: Vec<Phone> = timed(utterance)
                .filter(|phone| !self.silence.contains(phone.label))
                .collect();
            pairs.add_utterance(
                &intended,
                heard_in.get(&*utterance.id).map_or(&[], Vec::as_slice),
            );
        }
        if pairs == PhonePairs::default() {
            let problem = format!(
                "has no frame with a phone in both {:?} and {:?}; both streams need times, and the same utterances",
                self.heard.stream, self.aligned.stream
            );
            return Err(Error::Side {
                side: side.id.clone(),
                problem,
            });
        }
        Ok(pairs)
    }
}

fn timed(utterance: &Utterance) -> impl Iterator<Item = Phone<'_>> {
    utterance.tokens.iter().filter_map(|token| {
        token.time.map(|(start, end)| Phone {
            label: &token.label,
            start,
            end,
        })
    })
}

/// Hearing nothing where a phone is due is an outcome too.
fn fill_gaps(phones: &mut Vec<Phone>) {
    if phones.is_empty() {
        return;
    }
    let gap = |start, end| Phone {
        label: ngram_counts::PAUSE,
        start,
        end,
    };
    let mut reached = 0.0;
    for phone in std::mem::take(phones) {
        phones.extend((phone.start > reached).then(|| gap(reached, phone.start)));
        reached = phone.end.max(reached);
        phones.push(phone);
    }
    phones.push(gap(reached, f64::INFINITY));
}

struct PronunciationRecipe {
    streams: TwoStreams,
    alpha: f64,
}

impl Recipe for PronunciationRecipe {
    fn needs(&self, needs: &mut Needs) {
        needs.add(&self.streams.heard, 0);
        needs.add(&self.streams.aligned, 0);
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        let background = context.once(format!("{:?}", self.streams), background, || {
            let sides: Vec<PhonePairs> = background
                .par_iter()
                .map(|side| self.streams.pairs(side))
                .collect::<Result<_>>()?;
            Ok(PronunciationBackground::fit(&pool(&sides))?)
        })?;
        Ok(Arc::new(Pronunciation {
            streams: self.streams.clone(),
            background,
            alpha: self.alpha,
        }))
    }
}

fn pool<'a>(sides: impl IntoIterator<Item = &'a PhonePairs>) -> PhonePairs {
    let mut pooled = PhonePairs::default();
    sides.into_iter().for_each(|side| pooled.add(side));
    pooled
}

#[derive(Serialize, Deserialize)]
struct Pronunciation {
    streams: TwoStreams,
    background: Arc<PronunciationBackground>,
    alpha: f64,
}

#[typetag::serde(name = "pronunciation")]
impl System for Pronunciation {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let alpha = Smoothing::new(self.alpha)?;
        let prepare = |side: &Side| {
            self.streams
                .pairs(side)
                .map(|pairs| (self.background.shares(&pairs), pairs))
        };
        score_prepared(trials, prepare, |model, sides| {
            let speaker = self.background.adapt(
                &pool(model.enrolment.iter().map(|&side| &sides[side].1)),
                alpha,
            );
            Ok(model
                .tests
                .iter()
                .map(|&test| speaker.score(&sides[test].0))
                .collect())
        })
    }

    fn explain(&self, _: &Trials) -> Result<Evidence> {
        Err(Error::Opaque("a pronunciation model"))
    }
}
