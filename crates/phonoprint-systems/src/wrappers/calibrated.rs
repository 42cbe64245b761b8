//! A system whose scores are replaced by likelihood ratios. Every store holds one.

use std::sync::Arc;

use eval_metrics::Bounds;
use phonoprint_extract::{Needs, Side};
use score_fusion::{Line, Quantity};

use super::calibrator::{self, ENROLMENT_LADDER, Ratio};
use super::tried::Census;
use crate::system::Loader;
use crate::{Context, Evidence, Recipe, Result, Scorer, System, TrialScores, Trials, stored};

pub(crate) struct Calibrating {
    pub inner: Arc<dyn Recipe>,
    /// Whether the inner system can score parts of sides.
    pub can_shorten: bool,
}

/// A fitted system with its calibration.
pub struct Calibrated {
    /// The system that gives the scores.
    pub inner: Arc<dyn System>,
    pub(super) calibrator: stored::Calibrator,
}

/// Some tests, with all the work done that does not depend on a model.
pub struct ReadyTests<'a> {
    scorer: Scorer<'a>,
    calibrator: &'a stored::Calibrator,
    speech: Vec<f64>,
}

impl ReadyTests<'_> {
    /// The score and the ratio of each test against a model of a speaker in `group`.
    pub fn ratios(&self, enrolled: &stored::Enrolled, group: Option<&str>) -> Result<Vec<Ratio>> {
        let ratio = |(score, &test): (f64, &f64)| {
            let quantity = Quantity {
                sides: enrolled.sides,
                enrolment: enrolled.speech,
                test,
            };
            self.calibrator.ratio_at(group, quantity, score)
        };
        let scores = (self.scorer)(&enrolled.model)?;
        Ok(scores.into_iter().zip(&self.speech).map(ratio).collect())
    }
}

impl Recipe for Calibrating {
    fn needs(&self) -> Needs {
        self.inner.needs().with_portions()
    }

    fn trains_against_background(&self) -> bool {
        self.inner.trains_against_background()
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        let fitted = Calibrated::fit(&*self.inner, background, context, self.can_shorten)?;
        Ok(Arc::new(fitted))
    }

    fn inner_trials(&self, background: &[Side], context: &Context) -> Result<Vec<Trials>> {
        let trials = calibrator::trials(background, &self.inner.needs(), self.can_shorten)?;
        trials.with_those_of(
            &*self.inner,
            background,
            &context.with_sizes(&ENROLMENT_LADDER),
        )
    }
}

impl Calibrated {
    /// Fits `recipe` on the background, and learns its calibration by fitting it on parts of the
    /// background and trying it on the rest. With `can_shorten`, the sides need their portions.
    pub fn fit(
        recipe: &dyn Recipe,
        background: &[Side],
        context: &Context,
        can_shorten: bool,
    ) -> Result<Self> {
        let context = &context.with_sizes(&ENROLMENT_LADDER);
        let needs = recipe.needs();
        let trials = calibrator::trials(background, &needs, can_shorten)?;
        let tried = calibrator::tried(&trials, &trials.score(recipe, context)?, &needs);
        let calibrator =
            stored::Calibrator::learn(&tried, &Census::of(&tried), calibrator::measure(&needs))?;
        drop(tried);
        drop(trials);
        let inner = recipe.fit(background, context)?;
        Ok(Self { inner, calibrator })
    }

    /// For each model, the score and the ratio of each of its tests.
    pub fn ratios(&self, trials: &Trials) -> Result<Vec<Vec<Ratio>>> {
        self.map_ratios(trials, |ratio| ratio)
    }

    /// The model of `sides`, if the system has a form for one that is quicker to score than they are.
    pub fn enrolled(&self, sides: &[Side]) -> Result<Option<stored::Enrolled>> {
        Ok(self.inner.enrol(sides)?.map(|model| stored::Enrolled {
            sides: sides.len(),
            speech: sides.iter().map(|side| self.calibrator.speech(side)).sum(),
            model,
        }))
    }

    /// `tests`, ready to be rated against such models, if the system has any.
    pub fn ready_tests(&self, tests: &[Side]) -> Result<Option<ReadyTests<'_>>> {
        Ok(self.inner.scorer(tests)?.map(|scorer| ReadyTests {
            scorer,
            calibrator: &self.calibrator,
            speech: tests
                .iter()
                .map(|side| self.calibrator.speech(side))
                .collect(),
        }))
    }

    /// Whether `group` has a calibration of its own.
    pub fn knows(&self, group: &str) -> bool {
        self.calibrator.groups.contains_key(group)
    }

    /// The amount of speech in a side, as the calibration measures it.
    pub fn speech(&self, side: &Side) -> f64 {
        self.calibrator.speech(side)
    }

    /// A side's speech over the most that the calibration can be trusted with in one side. It is 0 if
    /// the system reads only vectors.
    pub fn share_of_longest(&self, side: &Side) -> f64 {
        let speech = self
            .calibrator
            .measure
            .as_ref()
            .map_or(0.0, |view| side.speech(view));
        speech / self.calibrator.within_groups.calibration.longest_side()
    }

    /// The bounds of its ratios where no group is named, before any correction for conditions.
    pub fn bounds(&self) -> Bounds {
        self.calibrator.within_groups.bounds
    }

    /// The most sides in a model that the calibration has learned from.
    pub fn most_sides(&self) -> usize {
        self.calibrator.within_groups.calibration.most_sides()
    }

    /// The system as a store keeps it.
    pub fn record(&self) -> Result<stored::Calibrated> {
        Ok(stored::Calibrated {
            inner: Box::new(self.inner.store()?),
            calibrator: self.calibrator.clone(),
        })
    }

    pub(crate) fn load(record: stored::Calibrated, load: Loader) -> Self {
        Self {
            inner: load(*record.inner),
            calibrator: record.calibrator,
        }
    }

    fn map_ratios<T>(&self, trials: &Trials, keep: fn(Ratio) -> T) -> Result<Vec<Vec<T>>> {
        let mut all = Vec::new();
        for (model, scores) in trials.models.iter().zip(self.inner.score(trials)?) {
            let scored = trials.tests(model).zip(scores);
            let ratios =
                scored.map(|(test, score)| self.calibrator.ratio(trials, model, test, score));
            all.push(ratios.map(keep).collect());
        }
        Ok(all)
    }
}

impl System for Calibrated {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        self.map_ratios(trials, |ratio| ratio.llr)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let evidence = self.inner.explain(trial)?;
        let model = &trial.models[0];
        let test = &trial.sides[model.tests[0]];
        let ratio = self.calibrator.ratio(trial, model, test, evidence.total());
        Ok(evidence.mapped(Line {
            slope: ratio.slope,
            shift: ratio.llr - ratio.slope * ratio.score,
        }))
    }

    fn store(&self) -> Result<stored::System> {
        self.record().map(stored::System::Calibrated)
    }
}
