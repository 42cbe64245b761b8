//! The likelihood ratio of a MAP-adapted cepstral mixture against the background's.

use std::sync::Arc;

use phonoprint_config::GmmSpec;
use phonoprint_extract::{Form, Needs, Side, View};

use crate::vectors::source::fit_cepstral;
use crate::{Context, Error, Evidence, Recipe, Result, System, TrialScores, Trials, stored};

impl Recipe for GmmSpec {
    fn needs(&self) -> Needs {
        Needs::of(View::new(&self.stream, Form::Frames), 0)
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        let view = View::new(&self.stream, Form::Frames);
        let mixture = fit_cepstral(&self.settings, &view, background, context)?;
        Ok(Arc::new(stored::Gmm { view, mixture }))
    }
}

impl System for stored::Gmm {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let prepare = |side: &Side| Ok(self.mixture.prepare(&*side.frames(&self.view)?)?);
        trials.score_prepared(prepare, |enrolment, tests| {
            let speaker = self.mixture.enrol(enrolment)?;
            let score = |test| Ok(self.mixture.score(&speaker, test)?);
            tests.into_iter().map(score).collect()
        })
    }

    fn explain(&self, _: &Trials) -> Result<Evidence> {
        Err(Error::Opaque("a cepstral mixture"))
    }

    fn store(&self) -> Result<stored::System> {
        Ok(stored::System::Gmm(self.clone()))
    }
}
