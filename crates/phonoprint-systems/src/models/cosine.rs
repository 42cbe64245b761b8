//! The cosine between the test's vector and the mean of the enrolment's.

use std::sync::Arc;

use feature_norm::Vectors;
use phonoprint_extract::{Needs, Side};
use phonoprint_settings::Section;
use serde::{Deserialize, Serialize};

use super::ModelKind;
use crate::vectors::{Products, Vectoriser, with_products};
use crate::{
    Catalogue, Context, Evidence, Model, Recipe, Result, Scores, System, Trials, VectorRecipe,
};

pub(super) const MODEL: ModelKind = ModelKind {
    name: "cosine",
    keys: &[],
    implied_by: &[],
    read,
};

fn read(
    section: &mut Section,
    catalogue: &Catalogue,
) -> phonoprint_settings::Result<Arc<dyn Recipe>> {
    Ok(Arc::new(CosineRecipe(VectorRecipe::read(
        section,
        catalogue,
        &["centre"],
    )?)))
}

struct CosineRecipe(VectorRecipe);

impl Recipe for CosineRecipe {
    fn needs(&self, needs: &mut Needs) {
        self.0.needs(needs);
    }

    fn vectors(&self) -> Option<&VectorRecipe> {
        Some(&self.0)
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        Ok(Arc::new(Cosine {
            vectoriser: self.0.fit(background, context)?.0,
        }))
    }
}

#[derive(Serialize, Deserialize)]
struct Cosine {
    vectoriser: Vectoriser,
}

/// For each test, its score and what its products with the enrolment sides are multiplied by.
fn cosines(
    vectors: &Vectors,
    model: &Model,
    products: &Products,
) -> impl Iterator<Item = (f64, f64)> {
    let model_square: f64 = products.own.iter().sum();
    model
        .tests
        .iter()
        .zip(products.tests.chunks(model.enrolment.len()))
        .map(move |(&test, products)| {
            let square = model_square * vectors.squared_norms()[test];
            let factor = if square > 0.0 {
                square.sqrt().recip()
            } else {
                0.0
            };
            (factor * products.iter().sum::<f64>(), factor)
        })
}

#[typetag::serde(name = "cosine")]
impl System for Cosine {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let vectors = self
            .vectoriser
            .chain
            .apply(&self.vectoriser.matrix(&trials.sides)?)?;
        with_products(&vectors, trials, |model, products| {
            Ok(cosines(&vectors, model, &products)
                .map(|cosine| cosine.0)
                .collect())
        })
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let matrix = self.vectoriser.matrix(&trial.sides)?;
        let vectors = self.vectoriser.chain.apply(&matrix)?;
        let explain = |model: &Model, products: Products| {
            let (score, factor) = cosines(&vectors, model, &products)
                .next()
                .unwrap_or_default();
            let weights: Vec<(usize, f64)> =
                model.enrolment.iter().map(|&side| (side, factor)).collect();
            let split =
                self.vectoriser
                    .chain
                    .explain(&vectors, &weights, &matrix, model.tests[0])?;
            self.vectoriser.evidence(trial, &split.contributions, score)
        };
        Ok(with_products(&vectors, trial, explain)?.remove(0))
    }
}
