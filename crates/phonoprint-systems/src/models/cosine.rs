//! The cosine between the test's vector and the mean of the enrolment's, less what a shared
//! topic adds to it.

use std::sync::Arc;

use feature_norm::Vectors;
use phonoprint_config::CosineSpec;
use phonoprint_extract::{Needs, Side};

use super::topic;
use crate::vectors::products::{Products, with_products};
use crate::vectors::vectoriser;
use crate::{Context, Evidence, Model, Recipe, Result, System, TrialScores, Trials, stored};

impl Recipe for CosineSpec {
    fn needs(&self) -> Needs {
        Needs::from_iter([vectoriser::needs(&self.vectors), topic::needs(self)])
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        let (vectoriser, _) = vectoriser::fit(&self.vectors, background, context)?;
        let mut cosine = stored::Cosine::of(vectoriser);
        cosine.topic = topic::fit(&cosine, self, background, context)?;
        Ok(Arc::new(cosine))
    }
}

impl stored::Cosine {
    pub(super) fn of(vectoriser: Arc<stored::Vectoriser>) -> Self {
        Self {
            vectoriser,
            held: None,
            topic: None,
        }
    }

    fn hold(&mut self, sides: &[Side]) -> Result<()> {
        self.held = Some(Arc::new(self.vectoriser.vectors(sides)?));
        self.topic
            .as_mut()
            .map_or(Ok(()), |topic| topic.cosine.hold(sides))
    }
}

impl System for stored::Cosine {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let mut vectors = self.vectoriser.vectors(&trials.sides)?;
        if let Some(held) = &self.held {
            vectors.append(held)?;
        }
        let mut scores: TrialScores = with_products(&vectors, trials, |model, products| {
            let cosines = cosines(&vectors, model, &products);
            Ok(cosines.map(|cosine| cosine.score).collect())
        })?;
        if let Some(topic) = &self.topic {
            let shared = topic.cosine.score(trials)?.into_iter().flatten();
            for (score, shared) in scores.iter_mut().flatten().zip(shared) {
                *score -= topic.slope * shared;
            }
        }
        Ok(scores)
    }

    fn holding(&self, sides: &[Side]) -> Result<Option<Arc<dyn System>>> {
        let mut holder = self.clone();
        holder.hold(sides)?;
        Ok(Some(Arc::new(holder)))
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
        if let Some(topic) = &self.topic {
            explained.push(topic.cosine.explain(trial)?.scaled(-topic.slope));
        }
        Ok(Evidence::sum(explained))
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
