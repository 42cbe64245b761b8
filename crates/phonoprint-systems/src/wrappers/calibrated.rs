//! A system whose scores are replaced by likelihood ratios.

use std::sync::Arc;

use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side};

use crate::ratios::calibrator;
use crate::ratios::calibrator::ENROLMENT_LADDER;
use crate::ratios::tried::Census;
use crate::stored::{AnySystem, Calibrated, Calibrator};
use crate::{Context, Evidence, Recipe, System, TrialScores, Trials};

pub(crate) struct Calibrating {
    pub inner: Arc<dyn Recipe>,
    /// Whether the inner system can score parts of sides.
    pub can_shorten: bool,
}

impl Recipe for Calibrating {
    fn needs(&self) -> Needs {
        self.inner.needs().with_portions()
    }

    fn trains_against_background(&self) -> bool {
        self.inner.trains_against_background()
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem> {
        let context = &context.with_sizes(&ENROLMENT_LADDER);
        let calibrator = {
            let needs = self.inner.needs();
            let trials = calibrator::trials(background, &needs, self.can_shorten)?;
            let tried = calibrator::tried(&trials, &trials.score(&*self.inner, context)?, &needs);
            Calibrator::learn(&tried, &Census::of(&tried), calibrator::measure(&needs))?
        };
        let inner = Box::new(self.inner.fit(background, context)?);
        Ok(AnySystem::Calibrated(Calibrated { inner, calibrator }))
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

impl System for Calibrated {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let mut all = self.inner.score(trials)?;
        for (model, scores) in trials.models.iter().zip(&mut all) {
            for (test, score) in trials.tests(model).zip(scores) {
                *score = self.calibrator.ratio(trials, model, test, *score).llr;
            }
        }
        Ok(all)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        Ok(self.calibrator.explain(trial, self.inner.explain(trial)?))
    }
}
