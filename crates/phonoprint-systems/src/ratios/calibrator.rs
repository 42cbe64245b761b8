//! The one map from a trial's scores and circumstances to its likelihood ratio.

use std::collections::BTreeMap;
use std::iter::zip;

use eval_metrics::Bounds;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Side, View};
use score_fusion::{Calibration, CalibrationTrial, Fusion, Quantity};

use super::circumstances::Circumstances;
use super::lessons::{Census, Lesson, Observed, Scored, by_group};
use crate::stored::{Calibrator, GroupCalibration};
use crate::{Evidence, Model, System, Trials};

/// Newton's method finds the neutral score in fewer steps than this.
const NEUTRAL_STEPS: usize = 20;

/// One known speaker against one questioned sample.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// The population that impostors come from.
    pub group: Option<String>,
    /// The trials whose log ratios are averaged. There is at least one.
    pub trials: Vec<Scored>,
    /// The measures of the samples.
    pub circumstances: Circumstances,
}

/// A comparison's natural-log likelihood ratio.
#[derive(Debug, Clone, Copy)]
pub struct Rated {
    /// Within the bounds.
    pub llr: f64,
    /// The same before the bounds, which only serves to rank.
    pub unbounded: f64,
    /// What the background supports for the group.
    pub bounds: Bounds,
}

impl Calibrator {
    /// Learns from `lessons`, among the speakers of the `census`. Speech is counted in the view `measure`.
    pub fn learn(lessons: &[&Lesson], census: &Census, measure: Option<&View>) -> Result<Self> {
        let speakers = census.everyone.speakers;
        let unlimited = |calibration| GroupCalibration {
            calibration,
            bounds: Bounds {
                lower: f64::MIN,
                upper: f64::MAX,
            },
        };
        let everyone = Calibration::learn(&trials(lessons, false), speakers)?;
        let mut learned = Self {
            measure: measure.cloned(),
            within_groups: unlimited(everyone.clone()),
            groups: BTreeMap::new(),
            disguised: Calibration::learn(&trials(lessons, true), speakers).ok(),
        };
        learned.within_groups.bounds = learned.bounds_of(None, lessons, &census.everyone)?;
        for (group, own) in by_group(lessons) {
            // A group with one class of trial has nothing of its own to learn from.
            if let Some(observed) = census.groups.get(group)
                && let Ok(calibration) =
                    everyone.specialise(&trials(&own, false), observed.speakers)
            {
                learned.groups.insert(group.into(), unlimited(calibration));
                let bounds = learned.bounds_of(Some(group), &own, observed)?;
                learned
                    .groups
                    .entry(group.into())
                    .and_modify(|own| own.bounds = bounds);
            }
        }
        Ok(learned)
    }

    /// The ratio of a comparison.
    pub fn rate(&self, comparison: &Comparison) -> Rated {
        self.rate_trials(
            comparison.group.as_deref(),
            &comparison.trials,
            &comparison.circumstances,
        )
    }

    /// The score that would give a comparison a ratio of 1, if there is one score and it is evidence.
    pub fn neutral_score(&self, comparison: &Comparison) -> Option<f64> {
        let mut trial = comparison.trials[0].clone();
        for _ in 0..NEUTRAL_STEPS {
            let line = self.weights(
                comparison.group.as_deref(),
                &trial,
                &comparison.circumstances,
            );
            match line.weights[..] {
                [slope] if slope > 0.0 => trial.scores[0] = -line.offset / slope,
                _ => return None,
            }
        }
        Some(trial.scores[0])
    }

    /// Whether `group` has a calibration of its own.
    pub fn knows(&self, group: &str) -> bool {
        self.groups.contains_key(group)
    }

    /// A side's speech over the most that the calibration can be trusted with in one side. It is 0 if
    /// the system reads only vectors.
    pub fn share_of_longest(&self, side: &Side) -> f64 {
        let speech = self.measure.as_ref().map_or(0.0, |view| side.speech(view));
        speech / self.within_groups.calibration.longest_side()
    }

    /// The bounds of its ratios where no group is named.
    pub fn bounds(&self) -> Bounds {
        self.within_groups.bounds
    }

    /// The most sides in a model that the calibration has learned from.
    pub fn most_sides(&self) -> usize {
        self.within_groups.calibration.most_sides()
    }

    /// The amount of speech in a side, as the calibration measures it.
    pub fn speech(&self, side: &Side) -> f64 {
        speech(self.measure.as_ref(), side)
    }

    /// The evidence for the ratio of the one trial in `trial`, as `system` scores it.
    pub fn explain(
        &self,
        system: &dyn System,
        trial: &Trials,
        circumstances: &Circumstances,
    ) -> Result<Evidence> {
        let (model, parts) = (&trial.models[0], system.explain_parts(trial)?);
        let scored = Scored {
            scores: parts.iter().map(Evidence::total).collect(),
            quantity: quantity(
                self.measure.as_ref(),
                trial,
                model,
                &trial.sides[model.tests[0]],
            ),
        };
        let group = trial.first_side(model).group.as_deref();
        let weights = self.weights(group, &scored, circumstances).weights;
        let mut sum = Evidence::sum(zip(parts, weights).map(|(part, weight)| part.scaled(weight)));
        sum.offset += self.rate_trials(group, &[scored], circumstances).llr - sum.total();
        Ok(sum)
    }

    /// The mean log ratio of some `trials`, with impostors from `group`.
    pub(crate) fn rate_trials(
        &self,
        group: Option<&str>,
        trials: &[Scored],
        circumstances: &Circumstances,
    ) -> Rated {
        let llr = |trial: &Scored| {
            self.weights(group, trial, circumstances)
                .apply(trial.scores.iter().copied())
        };
        let unbounded = trials.iter().map(llr).sum::<f64>() / trials.len() as f64;
        let bounds = self.of_group(group).bounds;
        Rated {
            llr: bounds.limit(unbounded),
            unbounded,
            bounds,
        }
    }

    /// The ratio of a held-out trial, with impostors from `group`.
    pub(super) fn rate_lesson(&self, group: Option<&str>, lesson: &Lesson) -> Rated {
        self.rate_trials(
            group,
            std::slice::from_ref(&lesson.scored),
            &lesson.circumstances,
        )
    }

    /// The weights that make a trial's scores its log ratio.
    ///
    /// The ratios with and without a disguise are mixed by its odds, so that nothing need decide whether
    /// there is one. The weights are then the mixture's slopes at these scores.
    fn weights(
        &self,
        group: Option<&str>,
        trial: &Scored,
        circumstances: &Circumstances,
    ) -> Fusion {
        let Circumstances {
            measures,
            disguise_odds,
        } = circumstances;
        let plain = self
            .of_group(group)
            .calibration
            .weights(trial.quantity, measures);
        let Some(disguised) = self.disguised.as_ref().filter(|_| *disguise_odds > 0.0) else {
            return plain;
        };
        let (disguised, scores) = (disguised.weights(trial.quantity, measures), || {
            trial.scores.iter().copied()
        });
        let log_odds = disguise_odds.min(f64::MAX).ln();
        let without = plain.apply(scores());
        let together = log_of_sum(without, log_odds + disguised.apply(scores()));
        let share = (without - together).exp();
        let mixed =
            zip(plain.weights, disguised.weights).map(|(a, b)| share * a + (1.0 - share) * b);
        let mut line = Fusion {
            weights: mixed.collect(),
            offset: 0.0,
        };
        line.offset = together - log_of_sum(0.0, log_odds) - line.apply(scores());
        line
    }

    fn of_group(&self, group: Option<&str>) -> &GroupCalibration {
        group
            .and_then(|group| self.groups.get(group))
            .unwrap_or(&self.within_groups)
    }

    fn bounds_of(
        &self,
        group: Option<&str>,
        lessons: &[&Lesson],
        observed: &Observed,
    ) -> Result<Bounds> {
        let ratio = |lesson: &&Lesson| {
            (
                self.rate_lesson(group, lesson).unbounded,
                lesson.is_target(),
            )
        };
        observed
            .bounds(lessons.iter().map(ratio))
            .map_err(Error::system)
    }
}

fn trials<'a>(lessons: &[&'a Lesson], is_disguised: bool) -> Vec<CalibrationTrial<'a>> {
    let own = lessons
        .iter()
        .filter(|lesson| lesson.is_disguised == is_disguised);
    let trial = |lesson: &&'a Lesson| CalibrationTrial {
        scores: &lesson.scored.scores,
        quantity: lesson.scored.quantity,
        measures: &lesson.circumstances.measures,
        kind: lesson.pairing as u8,
        is_target: lesson.is_target(),
    };
    own.map(trial).collect()
}

/// ln(eᵃ + eᵇ).
fn log_of_sum(a: f64, b: f64) -> f64 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}

pub(super) fn speech(measure: Option<&View>, side: &Side) -> f64 {
    measure.map_or(1.0, |view| side.speech(view))
}

pub(crate) fn quantity(
    measure: Option<&View>,
    trials: &Trials,
    model: &Model,
    test: &Side,
) -> Quantity {
    let speech = |side: &Side| speech(measure, side);
    Quantity {
        sides: model.enrolment.len(),
        enrolment: trials.enrolment(model).map(speech).sum(),
        test: speech(test),
    }
}
