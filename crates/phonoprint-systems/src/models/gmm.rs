//! The likelihood ratio of a MAP-adapted cepstral mixture against the background's.

use phonoprint_config::GmmSpec;
use phonoprint_error::Result;
use phonoprint_extract::{FeatureSpec, Form, Needs, Side, Source, View};

use crate::stored::AnySystem;
use crate::{Context, Evidence, Recipe, System, TrialScores, Trials, stored};

impl Recipe for GmmSpec {
    fn needs(&self) -> Needs {
        Needs::of(View::new(&self.stream, Form::Frames), 0)
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem> {
        let cepstra = FeatureSpec::Supervector(self.settings.clone());
        let Source { view, fitted } = context.source(&cepstra, &self.stream, background)?;
        let mixture = fitted.get()?;
        Ok(AnySystem::Gmm(stored::Gmm { view, mixture }))
    }
}

impl System for stored::Gmm {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let prepare = |side: &Side| Ok(self.mixture.prepare(&*side.get(&self.view)?)?);
        trials.score_prepared(prepare, |enrolment, tests| {
            let speaker = self.mixture.enrol(enrolment)?;
            let score = |test| Ok(self.mixture.score(&speaker, test)?);
            tests.into_iter().map(score).collect()
        })
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        self.explain_as_whole(trial, "Cepstral mixture", &self.view.stream)
    }
}
