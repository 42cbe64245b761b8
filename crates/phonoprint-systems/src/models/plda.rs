//! Two-covariance PLDA on vectors that PCA has shortened.

use acoustic_models::{MAX_PLDA_DIMENSIONS, Plda, PldaPoint};
use feature_norm::Matrix;
use phonoprint_config::PldaSpec;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Needs, Side};
use rayon::prelude::*;

use crate::stored::AnySystem;
use crate::vectors::vectoriser;
use crate::vectors::vectoriser::speaker_labels;
use crate::{Context, Evidence, Model, Recipe, System, TrialScores, Trials, stored};

impl Recipe for PldaSpec {
    fn needs(&self) -> Needs {
        vectoriser::needs(&self.vectors)
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem> {
        let (vectoriser, matrix) = vectoriser::fit_with_rows(&self.vectors, background, context)?;
        if vectoriser.chain.dimensions() > MAX_PLDA_DIMENSIONS {
            let problem = "these vectors are too long for PLDA; add \"pca\" to `transforms`";
            return Err(Error::system(problem));
        }
        let rows = dense_rows(&vectoriser, &matrix)?;
        let plda = Plda::fit(&self.settings, &rows, &speaker_labels(background))?;
        Ok(AnySystem::Plda(stored::Plda { vectoriser, plda }))
    }
}

impl System for stored::Plda {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let rows = dense_rows(&self.vectoriser, &self.vectoriser.matrix(&trials.sides)?)?;
        let points = rows.par_iter().map(|row| Ok(self.plda.project(row)?));
        let points: Vec<PldaPoint> = points.collect::<Result<_>>()?;
        let score_model = |model: &Model| {
            let speaker = self
                .plda
                .enrol(model.enrolment.iter().map(|&side| &points[side]))?;
            let score = |&test: &usize| Ok(speaker.llr(&points[test])?);
            model.tests.iter().map(score).collect()
        };
        trials.models.par_iter().map(score_model).collect()
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        self.explain_as_whole(trial, "PLDA", self.vectoriser.stream())
    }
}

fn dense_rows(vectoriser: &stored::Vectoriser, matrix: &Matrix) -> Result<Vec<Vec<f64>>> {
    let chain = &vectoriser.chain;
    let rows = chain.dense_rows(&chain.apply(matrix)?)?;
    Ok(rows.iter_rows().map(<[f64]>::to_vec).collect())
}
