//! Two-covariance PLDA on vectors that PCA has shortened.

use std::sync::Arc;

use feature_norm::{Matrix, Projection};
use phonoprint_extract::{Needs, Side};
use phonoprint_settings::{Key, Kind, Section};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use vector_models::{Plda, PldaPoint, PldaSettings};

use super::ModelKind;
use crate::vectors::{Transform, Vectoriser, speaker_labels};
use crate::{
    Catalogue, Context, Error, Evidence, Model, Recipe, Result, Scores, System, Trials,
    VectorRecipe,
};

const WITHIN: Key = Key::new(
    "within_shrinkage",
    Kind::Number(0.0, 1.0),
    "How far the within-speaker covariance is moved towards a multiple of the identity. Default 0.5.",
);
const BETWEEN: Key = Key::new(
    "between_shrinkage",
    Kind::Number(0.0, 1.0),
    "How far the between-speaker covariance is moved towards a multiple of the within-speaker one. Default 0.5.",
);

pub(super) const MODEL: ModelKind = ModelKind {
    name: "plda",
    keys: &[WITHIN, BETWEEN],
    implied_by: &[WITHIN, BETWEEN],
    read,
};

fn read(
    section: &mut Section,
    catalogue: &Catalogue,
) -> phonoprint_settings::Result<Arc<dyn Recipe>> {
    let vectors = VectorRecipe::read(
        section,
        catalogue,
        &["centre", "unit-length", "pca", "unit-length"],
    )?;
    let is_long = vectors.has_ngrams()
        && !vectors
            .transforms
            .iter()
            .any(|step| matches!(step, Transform::Fixed(Projection::Pca { .. })));
    if is_long {
        return Err(section.error(
            "transforms",
            "must include \"pca\", since PLDA needs short vectors",
        ));
    }
    let settings = PldaSettings {
        within_shrinkage: section.or(&WITHIN, 0.5)?,
        between_shrinkage: section.or(&BETWEEN, 0.5)?,
    };
    Ok(Arc::new(PldaRecipe { vectors, settings }))
}

struct PldaRecipe {
    vectors: VectorRecipe,
    settings: PldaSettings,
}

impl Recipe for PldaRecipe {
    fn needs(&self, needs: &mut Needs) {
        self.vectors.needs(needs);
    }

    fn vectors(&self) -> Option<&VectorRecipe> {
        Some(&self.vectors)
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        let (vectoriser, matrix) = self.vectors.fit(background, context)?;
        if vectoriser.chain.dimensions() > vector_models::MAX_PLDA_DIMENSIONS {
            return Err(Error::Background(
                "these vectors are too long for PLDA; add \"pca\" to `transforms`".into(),
            ));
        }
        let plda = Plda::fit(
            &self.settings,
            &dense_rows(&vectoriser, &matrix)?,
            &speaker_labels(background),
        )?;
        Ok(Arc::new(PldaSystem { vectoriser, plda }))
    }
}

fn dense_rows(vectoriser: &Vectoriser, matrix: &Matrix) -> Result<Vec<Vec<f64>>> {
    let vectors = vectoriser.chain.apply(matrix)?;
    (0..vectors.rows())
        .into_par_iter()
        .map(|row| Ok(vectoriser.chain.dense_row(&vectors, row)?))
        .collect()
}

#[derive(Serialize, Deserialize)]
struct PldaSystem {
    vectoriser: Vectoriser,
    plda: Plda,
}

#[typetag::serde(name = "plda")]
impl System for PldaSystem {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let rows = dense_rows(&self.vectoriser, &self.vectoriser.matrix(&trials.sides)?)?;
        let points: Vec<PldaPoint> = rows
            .par_iter()
            .map(|row| Ok(self.plda.project(row)?))
            .collect::<Result<_>>()?;
        let score = |model: &Model| {
            let speaker = self
                .plda
                .enrol(model.enrolment.iter().map(|&side| &points[side]))?;
            model
                .tests
                .iter()
                .map(|&test| Ok(speaker.llr(&points[test])?))
                .collect()
        };
        trials.models.par_iter().map(score).collect()
    }

    fn explain(&self, _: &Trials) -> Result<Evidence> {
        Err(Error::Opaque("PLDA"))
    }
}
