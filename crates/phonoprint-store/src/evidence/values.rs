//! One plain value for each phone, word and class of a side, and for its condition.

use std::collections::BTreeMap;

use phonoprint_error::Result;
use phonoprint_extract::{Aspect, Reading, Readings, Side, View};

use super::lexicon::Lexicon;
use crate::disk::format::Subject;

/// The name of the aspect of the measures of a condition.
const CONDITION: &str = "condition";

/// The sums behind the values of one side, or of several together.
#[derive(Default)]
pub(crate) struct Values {
    sums: BTreeMap<Subject, Weighted>,
    /// The tokens in each stream.
    tokens: BTreeMap<String, f64>,
}

#[derive(Default)]
struct Weighted {
    sum: f64,
    weight: f64,
    least_weight: f64,
}

impl Values {
    pub fn of<'a>(lexicon: &Lexicon, sides: impl IntoIterator<Item = &'a Side>) -> Result<Self> {
        let mut values = Self::default();
        for side in sides {
            // Each aspect of a stream is taken from the first of the views that have it in most detail.
            let mut chosen: BTreeMap<(&str, &str), Readings> = BTreeMap::new();
            for view in &lexicon.views {
                let features = side.features(view)?;
                for readings in view.form.readings(&features)? {
                    let key = (view.stream.as_str(), readings.aspect.name);
                    if chosen
                        .get(&key)
                        .is_none_or(|known| known.detail < readings.detail)
                    {
                        chosen.insert(key, readings);
                    }
                }
                for plain in features
                    .get()
                    .iter()
                    .flat_map(|measures| view.plain_values(measures))
                {
                    values.add(
                        Subject::of_condition(view, plain.name),
                        plain.value,
                        1.0,
                        1.0,
                    );
                }
            }
            for ((stream, _), readings) in chosen {
                values.add_readings(lexicon, stream, readings);
            }
        }
        Ok(values)
    }

    /// A rate is per 1,000 tokens. Anything else is a mean, which there may be too little to give.
    pub fn get(&self, subject: &Subject) -> Option<f64> {
        let own = self.sums.get(subject);
        if subject.is_rate() {
            let tokens = self
                .tokens
                .get(&subject.stream)
                .filter(|&&tokens| tokens > 0.0)?;
            return Some(1000.0 * own.map_or(0.0, |own| own.weight) / tokens);
        }
        own.filter(|own| own.weight >= own.least_weight)
            .map(|own| own.sum / own.weight)
    }

    pub fn subjects(&self) -> impl Iterator<Item = &Subject> {
        self.sums.keys()
    }

    fn add_readings(
        &mut self,
        lexicon: &Lexicon,
        stream: &str,
        Readings { aspect, sums, .. }: Readings,
    ) {
        let least_weight = aspect.least_weight.unwrap_or_default();
        for Reading { label, sum, weight } in sums {
            let subject = Subject::new(lexicon, stream, aspect, Some(label));
            if subject.is_rate() {
                *self.tokens.entry(stream.into()).or_default() += weight;
            }
            self.add(subject.whole_class(), sum, weight, least_weight);
            self.add(subject, sum, weight, least_weight);
        }
    }

    fn add(&mut self, subject: Subject, sum: f64, weight: f64, least_weight: f64) {
        let own = self.sums.entry(subject).or_default();
        own.sum += sum;
        own.weight += weight;
        own.least_weight = least_weight;
    }
}

impl Subject {
    pub fn new(lexicon: &Lexicon, stream: &str, aspect: &Aspect, label: Option<String>) -> Self {
        let class = aspect
            .class
            .or_else(|| Some(lexicon.class(stream, label.as_ref()?)));
        Self {
            stream: stream.into(),
            aspect: aspect.name.into(),
            class: class.unwrap_or_default().into(),
            label,
        }
    }

    pub fn of_condition(view: &View, measure: &str) -> Self {
        Self {
            stream: view.stream.clone(),
            aspect: CONDITION.into(),
            class: measure.into(),
            label: None,
        }
    }

    pub fn whole_class(&self) -> Self {
        Self {
            label: None,
            ..self.clone()
        }
    }

    pub fn is_rate(&self) -> bool {
        self.aspect == Aspect::RATE.name
    }
}
