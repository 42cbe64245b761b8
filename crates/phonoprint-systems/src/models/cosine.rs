//! The cosine between the test's vector and the mean of the enrolment's.

use std::sync::Arc;

use feature_norm::Vectors;
use phonoprint_config::CosineSpec;
use phonoprint_extract::{Needs, Side};

use crate::vectors::products::{Products, with_products};
use crate::vectors::vectoriser;
use crate::{Context, Evidence, Model, Recipe, Result, System, TrialScores, Trials, stored};

impl Recipe for CosineSpec {
    fn needs(&self) -> Needs {
        vectoriser::needs(&self.0)
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        let (vectoriser, _) = vectoriser::fit(&self.0, background, context)?;
        Ok(Arc::new(stored::Cosine { vectoriser }))
    }
}

impl System for stored::Cosine {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let vectors = self.vectoriser.vectors(&trials.sides)?;
        with_products(&vectors, trials, |model, products| {
            let cosines = cosines(&vectors, model, &products);
            Ok(cosines.map(|cosine| cosine.score).collect())
        })
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let matrix = self.vectoriser.matrix(&trial.sides)?;
        let chain = &self.vectoriser.chain;
        let vectors = chain.apply(&matrix)?;
        let mut explained = with_products(&vectors, trial, |model, products| {
            let cosine = cosines(&vectors, model, &products)
                .next()
                .unwrap_or_default();
            let weighted = model.enrolment.iter().map(|&side| (side, cosine.factor));
            let weights: Vec<_> = weighted.collect();
            let split = chain.explain(&vectors, &weights, &matrix, model.tests[0])?;
            self.vectoriser
                .evidence(trial, &split.contributions, cosine.score)
        })?;
        Ok(explained.remove(0))
    }

    fn store(&self) -> Result<stored::System> {
        Ok(stored::System::Cosine(self.clone()))
    }
}

#[derive(Default)]
struct Cosine {
    score: f64,
    /// What the test's products with the enrolment sides are multiplied by.
    factor: f64,
}

/// The cosine for each of a model's tests. A vector of length zero scores zero.
fn cosines(vectors: &Vectors, model: &Model, products: &Products) -> impl Iterator<Item = Cosine> {
    let model_square: f64 = products.among_enrolment.iter().sum();
    let by_test = products.with_tests.chunks(model.enrolment.len());
    model
        .tests
        .iter()
        .zip(by_test)
        .map(move |(&test, products)| {
            let square = model_square * vectors.squared_norms()[test];
            let factor = if square > 0.0 {
                square.sqrt().recip()
            } else {
                0.0
            };
            let score = factor * products.iter().sum::<f64>();
            Cosine { score, factor }
        })
}
