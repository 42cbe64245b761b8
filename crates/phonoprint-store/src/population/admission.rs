//! Whether a sample is in a condition that the store covers, and of a length that it knows.

use std::iter::zip;

use phonoprint_corpus::Argument;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Side, View};
use score_fusion::Reading;

use super::layer::Population;
use crate::cases::sample::Sample;
use crate::{Amount, Finding, Measure};

/// A long sample is cut into pieces that the calibration can rate. Where it cannot be cut evenly, a piece may be up to
/// this many times the longest calibrated length.
const UNEVEN: f64 = 1.5;

impl Population {
    /// Refuses a sample that is unlike anything that the store was calibrated on.
    pub fn check(&self, sample: &Sample) -> Result<()> {
        let side = &sample.whole;
        // The screen that lacks most says how much is needed to pass them all.
        let shares = self
            .screens
            .iter()
            .map(|own| (own, own.share_of_least(side)));
        let short = shares.filter(|&(_, share)| share < 1.0);
        if let Some((screen, _)) = short.min_by(|a, b| a.1.total_cmp(&b.1)) {
            return Err(screen.too_short(side, self.length(std::slice::from_ref(sample))?));
        }
        for screen in &self.screens {
            screen.check(side, &self.leeway)?;
        }
        let longest = sample
            .rated()
            .iter()
            .map(|piece| self.calibrator.share_of_longest(piece))
            .fold(0.0, f64::max);
        if longest > UNEVEN {
            return Err(Error::refusal(format!(
                "{} has an unbroken stretch that is {longest:.1} times the longest that this store is calibrated for; \
                 divide it into shorter utterances, or enrol it again if an earlier release enrolled it",
                side.id
            )));
        }
        let reading = self.conditions.read(side)?;
        match &reading {
            Some(reading) if reading.misfit > self.leeway.most_misfit => {
                Err(self.uncovered(side, reading))
            }
            None if self.conditions.describer.is_some() => Err(Error::refusal(format!(
                "the condition of {} cannot be measured; give the recording itself, of a second or more",
                side.id
            ))),
            _ => Ok(()),
        }
    }

    /// For each of its contents, the mean oddness of some samples.
    pub fn oddness(&self, samples: &[Sample]) -> Result<Vec<f64>> {
        let mut means = vec![0.0; self.contents.len()];
        for sample in samples {
            let condition = self
                .conditions
                .read(&sample.whole)?
                .map_or(0, |own| own.condition);
            let count = (samples.len() * sample.rated().len()) as f64;
            for (mean, content) in zip(&mut means, &self.contents) {
                for piece in sample.rated() {
                    *mean += content.oddness(piece, condition)? / count;
                }
            }
        }
        Ok(means)
    }

    /// What is measured of some `sides`, which have this `length` and are rated in so many `pieces`.
    pub fn finding(
        &self,
        sides: &[Side],
        length: Option<Amount>,
        pieces: usize,
    ) -> Result<Finding> {
        let (mut conditions, mut measures) = (Vec::new(), Vec::<Measure>::new());
        for side in sides {
            let name = self
                .conditions
                .read(side)?
                .and_then(|reading| self.name_of(reading.condition));
            conditions.extend(name.filter(|name| !conditions.contains(*name)).cloned());
            for view in &self.conditions.views {
                for plain in view.plain_values(&*side.get(view)?) {
                    let value = plain.value / sides.len() as f64;
                    match measures.iter_mut().find(|known| known.name == plain.name) {
                        Some(known) => known.value += value,
                        None => measures.push(Measure {
                            name: plain.name.into(),
                            value,
                            unit: plain.unit.into(),
                        }),
                    }
                }
            }
        }
        Ok(Finding {
            conditions,
            measures,
            length,
            pieces,
        })
    }

    /// The name of a condition, unless it would be a guess at how a recording was made. The built-in families
    /// overlap one another and the background's own condition.
    fn name_of(&self, condition: usize) -> Option<&String> {
        let simulated = &self.conditions.simulated;
        let is_guess = !simulated.is_empty() && (condition == 0 || simulated.contains(&condition));
        self.conditions.names.get(condition).filter(|_| !is_guess)
    }

    /// How much speech some samples have together.
    pub fn length(&self, samples: &[Sample]) -> Result<Option<Amount>> {
        let amount =
            |sample: &Sample| Amount::of_side(&sample.whole, &self.conditions.views, &self.needs);
        let amounts = samples.iter().map(amount).collect::<Result<Vec<_>>>()?;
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
            "{} is in no condition that this store covers. It differs from them most in its {subject}; {}",
            side.id,
            self.cure(view)
        )).cured_by(Argument::References)
    }

    /// How to get a store that covers a case whose `view` is odd.
    fn cure(&self, view: Option<&View>) -> &'static str {
        match view.or(self.conditions.views.first()) {
            Some(view) if view.is_prose() => {
                "give references that are typed this way, type it as the background is typed, or train again with the background typed this way in a `[conditions.NAME]` table"
            }
            _ if self.conditions.describer.is_none() => {
                "if it is speech, give references in that condition, or train again with `simulate = true`, or with its own condition in a `[conditions.NAME]` table"
            }
            _ => {
                "if it is speech, give references in that condition, or train again with its own condition in a `[conditions.NAME]` table"
            }
        }
    }
}
