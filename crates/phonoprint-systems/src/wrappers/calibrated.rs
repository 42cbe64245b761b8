//! A system whose scores are replaced by likelihood ratios.

use std::sync::Arc;

use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side, Workspace};
use rayon::prelude::*;

use crate::ratios::calibrator::quantity;
use crate::ratios::trials::{ENROLMENT_LADDER, original_trials};
use crate::stored::{AnySystem, Calibrated, Calibrator, Conditions};
use crate::{
    Circumstances, Context, Evidence, FittedInConditions, Model, Purpose, Recipe, Scored, System,
    TrialScores, Trials, fit_in_conditions,
};

/// Calibrates in the background's own condition.
pub(crate) struct Calibrating {
    pub inner: Arc<dyn Recipe>,
    pub purpose: Purpose,
}

impl Recipe for Calibrating {
    fn needs(&self) -> Needs {
        self.inner.needs().with_portions()
    }

    fn trains_against_background(&self) -> bool {
        self.inner.trains_against_background()
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem> {
        let fitted = fit_in_conditions(
            &*self.inner,
            background,
            &[],
            &[],
            self.purpose,
            context,
            &Workspace::default(),
        )?;
        Ok(AnySystem::Calibrated(Calibrated {
            inner: Box::new(fitted.system),
            calibrator: fitted.calibrator,
        }))
    }

    fn inner_trials(&self, background: &[Side], context: &Context) -> Result<Vec<Trials>> {
        let trials = original_trials(background, &self.inner.needs(), self.purpose)?;
        trials.with_those_of(
            &*self.inner,
            background,
            &context.with_sizes(&ENROLMENT_LADDER),
        )
    }
}

impl System for Calibrated {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        ratios(
            &self.inner,
            &self.calibrator,
            &Conditions::default(),
            trials,
        )
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        self.calibrator
            .explain(&**self.inner, trial, &Circumstances::default())
    }
}

impl System for FittedInConditions {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        ratios(&self.system, &self.calibrator, &self.conditions, trials)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let model = &trial.models[0];
        let (known, test) = (trial.enrolment(model), &trial.sides[model.tests[0]]);
        let circumstances = self.conditions.circumstances(known, test)?;
        self.calibrator
            .explain(&*self.system, trial, &circumstances)
    }
}

fn ratios(
    system: &AnySystem,
    calibrator: &Calibrator,
    conditions: &Conditions,
    trials: &Trials,
) -> Result<TrialScores> {
    let parts = system.score_parts(trials)?;
    let described = trials
        .sides
        .par_iter()
        .map(|side| conditions.describe(side));
    let described: Vec<_> = described.collect::<Result<_>>()?;
    let of_model = |(row, model): (usize, &Model)| {
        let group = trials.first_side(model).group.as_deref();
        let known = || model.enrolment.iter().flat_map(|&side| &described[side]);
        let ratio = |(column, &test): (usize, &usize)| {
            let scored = Scored {
                scores: parts.iter().map(|part| part[row][column]).collect(),
                quantity: quantity(
                    calibrator.measure.as_ref(),
                    trials,
                    model,
                    &trials.sides[test],
                ),
            };
            let circumstances = Circumstances::of(known(), described[test].as_ref());
            calibrator.rate_trials(group, &[scored], &circumstances).llr
        };
        model.tests.iter().enumerate().map(ratio).collect()
    };
    Ok(trials.models.par_iter().enumerate().map(of_model).collect())
}
