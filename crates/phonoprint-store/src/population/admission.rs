//! Whether a sample is in a condition that the store covers, and of a length that it knows.

use phonoprint_error::{Error, Result};
use phonoprint_extract::{Side, View};
use score_fusion::Reading;

use super::layer::Population;
use crate::Amount;
use crate::cases::sample::Sample;

/// A piece that could not be cut evenly may be this much longer than it should.
const UNEVEN: f64 = 1.5;

impl Population {
    /// Refuses a sample that is unlike anything that the store was calibrated on, and else says which
    /// condition it is in, if that is measured.
    pub fn check(&self, sample: &Sample) -> Result<Option<Reading>> {
        let side = &sample.whole;
        for screen in &self.screens {
            screen.check(side)?;
        }
        let longest = sample
            .rated()
            .iter()
            .map(|piece| self.calibrator.share_of_longest(piece))
            .fold(0.0, f64::max);
        if longest > UNEVEN {
            return Err(Error::refusal(format!(
                "{} has {longest:.1} times as much speech in one piece as this store is calibrated for; \
                 give it in shorter utterances, or enrol it again if an earlier release did so",
                side.id
            )));
        }
        let reading = self.conditions.read(side)?;
        match &reading {
            Some(reading) if reading.misfit > 1.0 => Err(self.uncovered(side, reading)),
            None if self.conditions.coverage.is_some() && self.conditions.correction.is_some() => {
                Err(Error::refusal(format!(
                    "the condition of {} cannot be measured; give the recording itself, of a second or more",
                    side.id
                )))
            }
            _ => Ok(reading),
        }
    }

    /// The names of the conditions that some sides are nearest to.
    pub fn condition_names(&self, readings: &[&Reading]) -> Vec<String> {
        let mut conditions: Vec<String> = Vec::new();
        for reading in readings {
            let name = self.conditions.names.get(reading.condition);
            conditions.extend(name.filter(|name| !conditions.contains(name)).cloned());
        }
        conditions
    }

    /// How much speech some samples have together.
    pub fn length(&self, samples: &[Sample]) -> Result<Option<Amount>> {
        let amount =
            |sample: &Sample| Amount::of_side(&sample.whole, &self.conditions.views, &self.needs);
        let amounts = samples.iter().map(amount);
        let amounts = amounts.collect::<Result<Vec<_>>>()?;
        Ok(amounts.into_iter().flatten().reduce(|sum, more| Amount {
            value: sum.value + more.value,
            ..sum
        }))
    }

    fn uncovered(&self, side: &Side, reading: &Reading) -> Error {
        let views = self.conditions.views.iter();
        let mut measures = views.flat_map(|view| {
            view.measures()
                .into_iter()
                .map(move |measure| (view, measure))
        });
        let (view, subject) = match measures.nth(reading.oddest_measure) {
            Some((view, measure)) => (Some(view), measure.subject),
            None => (None, "measures"),
        };
        Error::refusal(format!(
            "{} is in no condition that this store covers. The nearest is {:?}, from which it differs most \
             in its {subject}; {}",
            side.id,
            self.conditions
                .names
                .get(reading.condition)
                .map_or("", String::as_str),
            self.cure(view)
        ))
    }

    /// How to get a store that covers a case whose `view` is odd.
    pub fn cure(&self, view: Option<&View>) -> &'static str {
        match view.or(self.conditions.views.first()) {
            Some(view) if view.is_prose() => {
                "type it as the background is typed, or train again with the background typed this way in a `[conditions.NAME]` table"
            }
            _ if self.conditions.correction.is_none() => {
                "if it is speech, train again with `simulate = true`, or with its own condition in a `[conditions.NAME]` table"
            }
            _ => {
                "if it is speech, train again with its own condition in a `[conditions.NAME]` table"
            }
        }
    }
}
