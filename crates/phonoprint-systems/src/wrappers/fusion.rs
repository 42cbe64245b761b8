//! A weighted sum of other systems' scores.

use std::sync::Arc;

use phonoprint_config::FusionWeights;
use phonoprint_extract::{Needs, Side};
use score_fusion::Fusion;

use crate::inner_trials::InnerTrials;
use crate::stored::AtSize;
use crate::system::{Loader, store_all};
use crate::{Context, Error, Evidence, Recipe, Result, System, TrialScores, Trials, stored};

pub(crate) struct FusionRecipe {
    pub parts: Vec<Arc<dyn Recipe>>,
    pub weights: FusionWeights,
}

pub(crate) struct Fused {
    parts: Vec<Arc<dyn System>>,
    fusions: Vec<AtSize<Fusion>>,
}

impl Recipe for FusionRecipe {
    fn needs(&self) -> Needs {
        self.parts.iter().map(|part| part.needs()).collect()
    }

    fn trains_against_background(&self) -> bool {
        self.parts
            .iter()
            .any(|part| part.trains_against_background())
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        let fusions = match self.weights.clone() {
            FusionWeights::Given(weights) => vec![AtSize {
                enrol_sides: 1,
                learned: Fusion {
                    weights,
                    offset: 0.0,
                },
            }],
            FusionWeights::Learned { prior } => self.learn(prior, background, context)?,
        };
        let parts = self.parts.iter().map(|part| part.fit(background, context));
        let parts = parts.collect::<Result<_>>()?;
        Ok(Arc::new(Fused { parts, fusions }))
    }

    fn inner_trials(&self, background: &[Side], context: &Context) -> Result<Vec<Trials>> {
        let mut all = Vec::new();
        for part in &self.parts {
            all.extend(match self.weights {
                FusionWeights::Given(_) => part.inner_trials(background, context)?,
                FusionWeights::Learned { .. } => {
                    InnerTrials::new(background, &context.enrol_sides)?
                        .with_those_of(&**part, background, context)?
                }
            });
        }
        Ok(all)
    }
}

impl FusionRecipe {
    fn learn(
        &self,
        prior: f64,
        background: &[Side],
        context: &Context,
    ) -> Result<Vec<AtSize<Fusion>>> {
        let inner = InnerTrials::new(background, &context.enrol_sides)?;
        let by_part = self.parts.iter().map(|part| inner.score(&**part, context));
        let by_part: Vec<Vec<TrialScores>> = by_part.collect::<Result<_>>()?;
        let mut fusions = Vec::new();
        for &size in &inner.sizes {
            let scores: Vec<_> = by_part
                .iter()
                .map(|all| inner.scores_at(size, all))
                .collect();
            let learned = Fusion::learn(
                &scores,
                &inner.labels_at(size),
                prior,
                inner.speakers_at(size),
            )?;
            tracing::debug!("for {size} sides, fusion learned {learned:?}");
            fusions.push(AtSize {
                enrol_sides: size,
                learned,
            });
        }
        Ok(fusions)
    }
}

impl System for Fused {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let parts = self.parts.iter().map(|part| part.score(trials));
        let parts: Vec<TrialScores> = parts.collect::<Result<_>>()?;
        let mut fused = Vec::new();
        for (index, model) in trials.models.iter().enumerate() {
            let fusion = AtSize::pick(&self.fusions, model.enrolment.len());
            let fuse = |test: usize| fusion.apply(parts.iter().map(|part| part[index][test]));
            fused.push((0..model.tests.len()).map(fuse).collect());
        }
        Ok(fused)
    }

    /// A part that is no sum over n-grams goes into the offset.
    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let fusion = AtSize::pick(&self.fusions, trial.models[0].enrolment.len());
        let mut parts = vec![Evidence::of_offset(fusion.offset)];
        for (part, &weight) in self.parts.iter().zip(&fusion.weights) {
            let evidence = match part.explain(trial) {
                Err(Error::Opaque(_)) => Evidence::of_offset(part.score(trial)?[0][0]),
                other => other?,
            };
            parts.push(evidence.scaled(weight));
        }
        let sum = Evidence::sum(parts);
        if sum.terms.is_empty() {
            return Err(Error::Opaque("this fusion"));
        }
        Ok(sum)
    }

    fn store(&self) -> Result<stored::System> {
        Ok(stored::System::Fusion(stored::Fusion {
            parts: store_all(&self.parts)?,
            fusions: self.fusions.clone(),
        }))
    }
}

impl Fused {
    pub fn load(record: stored::Fusion, load: Loader) -> Self {
        Self {
            parts: record.parts.into_iter().map(load).collect(),
            fusions: record.fusions,
        }
    }
}
