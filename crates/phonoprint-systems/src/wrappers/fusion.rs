//! A weighted sum of other systems' scores.

use std::sync::Arc;

use phonoprint_extract::{Needs, Side};
use phonoprint_settings::{Key, Kind, Section};
use score_fusion::Fusion;
use serde::{Deserialize, Serialize};

use crate::models::ModelKind;
use crate::split::{InnerTrials, for_size};
use crate::{Catalogue, Context, Error, Evidence, Recipe, Result, Scores, System, Trials};

pub(crate) const FUSE: Key = Key::new(
    "fuse",
    Kind::List(&Kind::Text),
    "The names of the systems to fuse.",
);
const WEIGHTS: Key = Key::new(
    "weights",
    Kind::List(&Kind::FINITE),
    "One weight for each fused system. Without it, logistic regression learns the weights inside the background, \
     for each enrolment size, and the fused score is a log-likelihood ratio.",
);
const PRIOR: Key = Key::new(
    "prior",
    Kind::Number(1e-6, 0.999_999),
    "The target prior that the regression is weighted for. Default 0.5.",
);

pub(crate) const MODEL: ModelKind = ModelKind {
    name: "fusion",
    keys: &[FUSE, WEIGHTS, PRIOR],
    implied_by: &[FUSE],
    read,
};

fn read(
    section: &mut Section,
    catalogue: &Catalogue,
) -> phonoprint_settings::Result<Arc<dyn Recipe>> {
    let names: Vec<String> = section.required(&FUSE)?;
    let find = |name: &String| {
        catalogue
            .system(name)
            .map_err(|problem| section.error(FUSE.name, problem))
    };
    let parts = names
        .iter()
        .map(find)
        .collect::<phonoprint_settings::Result<Vec<_>>>()?;
    if parts.is_empty() {
        return Err(section.error(FUSE.name, "is empty; name the systems to fuse"));
    }
    let weights = match section.optional::<Vec<f64>>(&WEIGHTS)? {
        Some(weights) if weights.len() == parts.len() => Weights::Given(weights),
        Some(weights) => {
            let problem = format!(
                "has {} weights for {} systems; give one each",
                weights.len(),
                parts.len()
            );
            return Err(section.error(WEIGHTS.name, problem));
        }
        None => Weights::Learned {
            prior: section.or(&PRIOR, 0.5)?,
        },
    };
    Ok(Arc::new(FusionRecipe { parts, weights }))
}

struct FusionRecipe {
    parts: Vec<Arc<dyn Recipe>>,
    weights: Weights,
}

enum Weights {
    Given(Vec<f64>),
    Learned { prior: f64 },
}

impl FusionRecipe {
    fn learn(
        &self,
        prior: f64,
        background: &[Side],
        context: &Context,
    ) -> Result<Vec<(usize, Fusion)>> {
        let inner = InnerTrials::new(background, &context.enrol_sides)?;
        let scores = self
            .parts
            .iter()
            .map(|part| inner.score(&**part, context))
            .collect::<Result<Vec<_>>>()?;
        let learn = |&size: &usize| {
            let (systems, labels): (Vec<_>, Vec<_>) =
                scores.iter().map(|part| inner.labelled(part, size)).unzip();
            let fusion = Fusion::learn(&systems, &labels[0], prior, inner.speakers(size))?;
            tracing::debug!("for {size} sides, fusion learned {fusion:?}");
            Ok((size, fusion))
        };
        inner.sizes.iter().map(learn).collect()
    }
}

impl Recipe for FusionRecipe {
    fn needs(&self, needs: &mut Needs) {
        self.parts.iter().for_each(|part| part.needs(needs));
    }

    fn trains_against_background(&self) -> bool {
        self.parts
            .iter()
            .any(|part| part.trains_against_background())
    }

    fn is_calibrated(&self) -> bool {
        matches!(self.weights, Weights::Learned { .. })
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        let fusions = match &self.weights {
            Weights::Given(weights) => vec![(
                1,
                Fusion {
                    weights: weights.clone(),
                    offset: 0.0,
                },
            )],
            Weights::Learned { prior } => self.learn(*prior, background, context)?,
        };
        let parts = self
            .parts
            .iter()
            .map(|part| part.fit(background, context))
            .collect::<Result<_>>()?;
        Ok(Arc::new(Fused { parts, fusions }))
    }

    fn inner_trials(
        &self,
        background: &[Side],
        context: &Context,
        found: &mut Vec<Trials>,
    ) -> Result<()> {
        let parts: Vec<&dyn Recipe> = self.parts.iter().map(|part| &**part).collect();
        if self.is_calibrated() {
            InnerTrials::new(background, &context.enrol_sides)?.list(&parts, context, found)?;
        }
        parts
            .iter()
            .try_for_each(|part| part.inner_trials(background, context, found))
    }
}

#[derive(Serialize, Deserialize)]
struct Fused {
    parts: Vec<Arc<dyn System>>,
    /// By enrolment size.
    fusions: Vec<(usize, Fusion)>,
}

#[typetag::serde(name = "fusion")]
impl System for Fused {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let parts = self
            .parts
            .iter()
            .map(|part| part.score(trials))
            .collect::<Result<Vec<_>>>()?;
        let fuse = |(index, model): (usize, &crate::Model)| {
            let fusion = for_size(&self.fusions, model.enrolment.len());
            (0..model.tests.len())
                .map(|test| fusion.apply(parts.iter().map(|part| part[index][test])))
                .collect()
        };
        Ok(trials.models.iter().enumerate().map(fuse).collect())
    }

    /// A part that is no sum over n-grams goes into the offset.
    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let fusion = for_size(&self.fusions, trial.models[0].enrolment.len());
        let mut parts = vec![Evidence {
            terms: Vec::new(),
            offset: fusion.offset,
        }];
        for (part, &weight) in self.parts.iter().zip(&fusion.weights) {
            let evidence = match part.explain(trial) {
                Err(Error::Opaque(_)) => Evidence {
                    terms: Vec::new(),
                    offset: part.score(trial)?[0][0],
                },
                other => other?,
            };
            parts.push(evidence.mapped(weight, 0.0));
        }
        Some(Evidence::sum(parts))
            .filter(|sum| !sum.terms.is_empty())
            .ok_or(Error::Opaque("this fusion"))
    }
}
