//! One plain value for each phone, word and class of a side, and for its condition.

use std::collections::BTreeMap;

use phonoprint_extract::{Form, Result, Side, View};

use super::lexicon::Lexicon;
use crate::format::{Aspect, Subject};

/// The shortest class of duration is taken to lie at this share of its edge, and the longest at this
/// multiple of its own.
const SHORTEST: f64 = 0.85;
const LONGEST: f64 = 1.3;
/// A mean needs this many tokens, or this many frames.
const LEAST_TOKENS: f64 = 1.0;
const LEAST_FRAMES: f64 = 5.0;
/// The cepstral coefficient that is the tilt of the spectrum.
const TILT: usize = 1;

/// The sums behind the values of one side, or of several together.
#[derive(Default)]
pub(super) struct Values {
    sums: BTreeMap<Subject, Weighted>,
    /// The tokens in each stream.
    tokens: BTreeMap<String, f64>,
}

#[derive(Default)]
struct Weighted {
    sum: f64,
    weight: f64,
}

impl Values {
    pub fn of<'a>(lexicon: &Lexicon, sides: impl IntoIterator<Item = &'a Side>) -> Result<Self> {
        let mut values = Self::default();
        for side in sides {
            for view in &lexicon.views {
                match view.form {
                    Form::Counts(_) => values.add_counts(lexicon, view, side)?,
                    Form::Traits => values.add_traits(lexicon, view, side)?,
                    Form::Tokens => values.add_durations(lexicon, view, side)?,
                    Form::Signal | Form::Style => {
                        for plain in view.plain_values(&*side.measures(view)?) {
                            values.add(Subject::of_condition(view, plain.name), plain.value, 1.0);
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(values)
    }

    /// A rate is per 1,000 tokens. Anything else is a mean, which there may be too little to give.
    pub fn get(&self, subject: &Subject) -> Option<f64> {
        let own = self.sums.get(subject);
        let least = match subject.aspect {
            Aspect::Rate => {
                let tokens = self
                    .tokens
                    .get(&subject.stream)
                    .filter(|&&tokens| tokens > 0.0)?;
                return Some(1000.0 * own.map_or(0.0, |own| own.weight) / tokens);
            }
            Aspect::Sound => LEAST_FRAMES,
            Aspect::Duration | Aspect::Condition => LEAST_TOKENS,
        };
        own.filter(|own| own.weight >= least)
            .map(|own| own.sum / own.weight)
    }

    pub fn subjects(&self) -> impl Iterator<Item = &Subject> {
        self.sums.keys()
    }

    /// Rates are from a stream's first view of counts, and durations from that with the most classes.
    fn add_counts(&mut self, lexicon: &Lexicon, view: &View, side: &Side) -> Result<()> {
        let alike = lexicon
            .views
            .iter()
            .filter(|other| other.stream == view.stream && matches!(other.form, Form::Counts(_)));
        let gives_rates = alike.clone().next() == Some(view);
        let gives_durations = alike.max_by_key(|other| other.duration_edges().len()) == Some(view);
        if !gives_rates && !gives_durations {
            return Ok(());
        }
        for (token, count) in side.features(view)?.token_counts() {
            let (label, class) = view.untagged(&token);
            if gives_rates {
                *self.tokens.entry(view.stream.clone()).or_default() += count;
                self.add_to_class_too(
                    Subject::of_label(lexicon, view, Aspect::Rate, label),
                    0.0,
                    count,
                );
            }
            if let Some(class) = class.filter(|_| gives_durations) {
                let subject = Subject::of_label(lexicon, view, Aspect::Duration, label);
                self.add_to_class_too(
                    subject,
                    count * milliseconds(view.duration_edges(), class),
                    count,
                );
            }
        }
        Ok(())
    }

    fn add_traits(&mut self, lexicon: &Lexicon, view: &View, side: &Side) -> Result<()> {
        let traits = side.traits(view)?;
        let states = traits.frames.len() / traits.phones.len();
        let sums = traits.sums.chunks(traits.sums.len() / traits.frames.len());
        for (state, (&frames, sums)) in traits.frames.iter().zip(sums).enumerate() {
            if let Some(&tilt) = sums.get(TILT) {
                let subject =
                    Subject::of_label(lexicon, view, Aspect::Sound, &traits.phones[state / states]);
                self.add_to_class_too(subject, tilt.into(), frames.into());
            }
        }
        Ok(())
    }

    fn add_durations(&mut self, lexicon: &Lexicon, view: &View, side: &Side) -> Result<()> {
        for token in side
            .tokens(view)?
            .iter()
            .flat_map(|utterance| &utterance.tokens)
        {
            if let Some(span) = token.span() {
                let subject = Subject::of_label(lexicon, view, Aspect::Duration, &token.label);
                self.add_to_class_too(subject, 1000.0 * (span.end - span.start), 1.0);
            }
        }
        Ok(())
    }

    fn add_to_class_too(&mut self, subject: Subject, sum: f64, weight: f64) {
        self.add(subject.whole_class(), sum, weight);
        self.add(subject, sum, weight);
    }

    fn add(&mut self, subject: Subject, sum: f64, weight: f64) {
        let own = self.sums.entry(subject).or_default();
        own.sum += sum;
        own.weight += weight;
    }
}

impl Subject {
    pub(super) fn of_label(lexicon: &Lexicon, view: &View, aspect: Aspect, label: &str) -> Self {
        Self {
            stream: view.stream.clone(),
            aspect,
            class: lexicon.class(&view.stream, label).into(),
            label: Some(label.into()),
        }
    }

    pub fn of_condition(view: &View, measure: &str) -> Self {
        Self {
            stream: view.stream.clone(),
            aspect: Aspect::Condition,
            class: measure.into(),
            label: None,
        }
    }

    pub(super) fn whole_class(&self) -> Self {
        Self {
            label: None,
            ..self.clone()
        }
    }
}

/// The middle of a class of duration.
fn milliseconds(edges: &[f64], class: usize) -> f64 {
    let seconds = match class {
        0 => SHORTEST * edges[0],
        _ if class == edges.len() => LONGEST * edges[class - 1],
        _ => edges[class - 1].midpoint(edges[class]),
    };
    1000.0 * seconds
}
