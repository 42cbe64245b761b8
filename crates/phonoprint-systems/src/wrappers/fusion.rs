//! A weighted sum of other systems' scores.
//!
//! A fusion of fusions is still a weighted sum of the systems at the bottom, its leaves. So each leaf
//! is fitted and scored once, however deep the nesting and however often it is named.

use std::collections::HashMap;
use std::sync::Arc;

use phonoprint_config::FusionWeights;
use phonoprint_extract::{Needs, Side};
use score_fusion::Fusion;

use crate::inner_trials::InnerTrials;
use crate::stored::{AtSize, Enrolment};
use crate::system::{Loader, store_all};
use crate::{
    Context, Error, Evidence, Recipe, Result, Scorer, System, TrialScores, Trials, stored,
};

pub(crate) struct FusionRecipe {
    parts: Vec<FusionPart>,
    weights: FusionWeights,
    /// Each once, in the order first named.
    leaves: Vec<Arc<dyn Recipe>>,
    /// Whether it or a fusion inside it learns its weights.
    learns: bool,
}

#[derive(Clone)]
pub(crate) enum FusionPart {
    Leaf(Arc<dyn Recipe>),
    /// A fusion that nothing wraps.
    Fusion(Arc<FusionRecipe>),
}

pub(crate) struct Fused {
    parts: Vec<Arc<dyn System>>,
    fusions: Vec<AtSize<Fusion>>,
}

/// Works out fusions as sums of the outermost one's leaves, for one enrolment size.
#[derive(Default)]
struct Flattener<'a> {
    leaves: &'a [Arc<dyn Recipe>],
    /// For each leaf, its scores of the inner trials. There are none if nothing is learned.
    scores: Vec<Vec<f64>>,
    labels: Vec<bool>,
    speakers: usize,
    done: HashMap<*const FusionRecipe, Fusion>,
}

impl FusionRecipe {
    pub fn new(parts: Vec<FusionPart>, weights: FusionWeights) -> Self {
        let mut learns = matches!(weights, FusionWeights::Learned { .. });
        let mut leaves: Vec<Arc<dyn Recipe>> = Vec::new();
        for part in &parts {
            let of_part = match part {
                FusionPart::Leaf(leaf) => std::slice::from_ref(leaf),
                FusionPart::Fusion(fusion) => {
                    learns |= fusion.learns;
                    &fusion.leaves
                }
            };
            for leaf in of_part {
                if !leaves.iter().any(|known| Arc::ptr_eq(known, leaf)) {
                    leaves.push(leaf.clone());
                }
            }
        }
        Self {
            parts,
            weights,
            leaves,
            learns,
        }
    }

    fn weights(&self, background: &[Side], context: &Context) -> Result<Vec<AtSize<Fusion>>> {
        let leaves = &self.leaves[..];
        if !self.learns {
            let learned = Flattener {
                leaves,
                ..Flattener::default()
            }
            .flatten(self)?;
            return Ok(vec![AtSize {
                enrol_sides: 1,
                learned,
            }]);
        }
        let inner = InnerTrials::new(background, &context.enrol_sides)?;
        let by_leaf = leaves.iter().map(|leaf| inner.score(&**leaf, context));
        let by_leaf: Vec<Vec<TrialScores>> = by_leaf.collect::<Result<_>>()?;
        let mut fusions = Vec::new();
        for &enrol_sides in &inner.sizes {
            let mut flattener = Flattener {
                leaves,
                scores: by_leaf
                    .iter()
                    .map(|all| inner.scores_at(enrol_sides, all))
                    .collect(),
                labels: inner.labels_at(enrol_sides),
                speakers: inner.speakers_at(enrol_sides),
                done: HashMap::new(),
            };
            let learned = flattener.flatten(self)?;
            tracing::debug!("for {enrol_sides} sides, fusion learned {learned:?}");
            fusions.push(AtSize {
                enrol_sides,
                learned,
            });
        }
        Ok(fusions)
    }
}

impl Recipe for FusionRecipe {
    fn needs(&self) -> Needs {
        self.leaves.iter().map(|leaf| leaf.needs()).collect()
    }

    fn trains_against_background(&self) -> bool {
        self.leaves
            .iter()
            .any(|leaf| leaf.trains_against_background())
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        let fusions = self.weights(background, context)?;
        let parts = self.leaves.iter().map(|leaf| leaf.fit(background, context));
        let parts = parts.collect::<Result<_>>()?;
        Ok(Arc::new(Fused { parts, fusions }))
    }

    fn inner_trials(&self, background: &[Side], context: &Context) -> Result<Vec<Trials>> {
        let mut all = Vec::new();
        for leaf in &self.leaves {
            all.extend(if self.learns {
                let inner = InnerTrials::new(background, &context.enrol_sides)?;
                inner.with_those_of(&**leaf, background, context)?
            } else {
                leaf.inner_trials(background, context)?
            });
        }
        Ok(all)
    }
}

impl Flattener<'_> {
    fn flatten(&mut self, recipe: &FusionRecipe) -> Result<Fusion> {
        if let Some(known) = self.done.get(&std::ptr::from_ref(recipe)) {
            return Ok(known.clone());
        }
        let mut parts = Vec::new();
        for part in &recipe.parts {
            parts.push(match part {
                FusionPart::Fusion(fusion) => self.flatten(fusion)?,
                FusionPart::Leaf(leaf) => {
                    let is_it = self.leaves.iter().map(|known| Arc::ptr_eq(known, leaf));
                    Fusion {
                        weights: is_it.map(f64::from).collect(),
                        offset: 0.0,
                    }
                }
            });
        }
        let of_parts = match recipe.weights.clone() {
            FusionWeights::Given(weights) => Fusion {
                weights,
                offset: 0.0,
            },
            FusionWeights::Learned { prior } => {
                let scores: Vec<_> = parts.iter().map(|part| self.scores_of(part)).collect();
                Fusion::learn(&scores, &self.labels, prior, self.speakers)?
            }
        };
        let mut flat = Fusion {
            weights: vec![0.0; self.leaves.len()],
            offset: of_parts.offset,
        };
        for (part, weight) in parts.iter().zip(of_parts.weights) {
            flat.offset += weight * part.offset;
            for (sum, of_leaf) in flat.weights.iter_mut().zip(&part.weights) {
                *sum += weight * of_leaf;
            }
        }
        self.done.insert(recipe, flat.clone());
        Ok(flat)
    }

    fn scores_of(&self, sum: &Fusion) -> Vec<f64> {
        let score = |trial: usize| sum.apply(self.scores.iter().map(|leaf| leaf[trial]));
        (0..self.labels.len()).map(score).collect()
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

    fn enrol(&self, sides: &[Side]) -> Result<Option<Enrolment>> {
        let parts = self.parts.iter().map(|part| part.enrol(sides));
        let sides = sides.len();
        Ok(parts
            .collect::<Result<Option<_>>>()?
            .map(|parts| Enrolment::Fusion { sides, parts }))
    }

    fn scorer(&self, tests: &[Side]) -> Result<Option<Scorer<'_>>> {
        let scorers = self.parts.iter().map(|part| part.scorer(tests));
        let Some(scorers) = scorers.collect::<Result<Option<Vec<Scorer>>>>()? else {
            return Ok(None);
        };
        let tests = tests.len();
        let score = move |model: &Enrolment| {
            let Enrolment::Fusion { sides, parts } = model else {
                return Err(Error::ForeignModel);
            };
            let by_part = scorers.iter().zip(parts).map(|(scorer, part)| scorer(part));
            let by_part: Vec<Vec<f64>> = by_part.collect::<Result<_>>()?;
            let fusion = AtSize::pick(&self.fusions, *sides);
            let fuse = |test: usize| fusion.apply(by_part.iter().map(|part| part[test]));
            Ok((0..tests).map(fuse).collect())
        };
        Ok(Some(Box::new(score)))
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
