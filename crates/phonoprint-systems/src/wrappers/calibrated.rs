//! A system whose scores are replaced by likelihood ratios.

use std::collections::HashMap;
use std::sync::Arc;

use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side};

use crate::ratios::calibrator::quantity;
use crate::ratios::trials::{ENROLMENT_LADDER, Versions, measure, original_trials};
use crate::stored::{AnySystem, Calibrated, Calibrator};
use crate::{
    Census, Circumstances, Context, Evidence, Model, Recipe, Scored, System, TrialScores, Trials,
};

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
        let needs = &self.inner.needs();
        let (versions, mut lessons) = (
            Versions::new(background, &[], &HashMap::new(), needs),
            Vec::new(),
        );
        for (turn, part) in original_trials(background, needs, self.can_shorten)?
            .parts
            .iter()
            .enumerate()
        {
            context.check_cancellation()?;
            let scores = self
                .inner
                .fit(&part.background, context)?
                .score_parts(&part.trials)?;
            lessons.extend(versions.lessons(&part.trials, &scores, turn, &HashMap::new()));
        }
        let lessons = Vec::from_iter(&lessons);
        let calibrator = Calibrator::learn(&lessons, &Census::of(&lessons), measure(needs))?;
        let inner = Box::new(self.inner.fit(background, context)?);
        Ok(AnySystem::Calibrated(Calibrated { inner, calibrator }))
    }

    fn inner_trials(&self, background: &[Side], context: &Context) -> Result<Vec<Trials>> {
        let trials = original_trials(background, &self.inner.needs(), self.can_shorten)?;
        trials.with_those_of(
            &*self.inner,
            background,
            &context.with_sizes(&ENROLMENT_LADDER),
        )
    }
}

impl System for Calibrated {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let (parts, calibrator) = (self.inner.score_parts(trials)?, &self.calibrator);
        let of_model = |(row, model): (usize, &Model)| {
            let group = trials.first_side(model).group.as_deref();
            let ratio = |(column, test): (usize, &Side)| {
                let scored = Scored {
                    scores: parts.iter().map(|part| part[row][column]).collect(),
                    quantity: quantity(calibrator.measure.as_ref(), trials, model, test),
                };
                calibrator
                    .rate_trials(group, &[scored], &Circumstances::default())
                    .llr
            };
            trials.tests(model).enumerate().map(ratio).collect()
        };
        Ok(trials.models.iter().enumerate().map(of_model).collect())
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        self.calibrator
            .explain(&**self.inner, trial, &Circumstances::default())
    }
}
