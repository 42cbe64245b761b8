//! A weighted sum of other systems' scores.
//!
//! A fusion of fusions is still a weighted sum of the systems at the bottom, its leaves. So each leaf
//! is fitted and scored once, however deep the nesting and however often it is named.

use std::borrow::Cow;
use std::collections::HashMap;
use std::iter::zip;
use std::slice::from_ref;
use std::sync::Arc;

use phonoprint_config::FusionWeights;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Needs, Side};
use score_fusion::Fusion;

use crate::inner_trials::InnerTrials;
use crate::stored::{AnySystem, AtSize, Enrolment, foreign_model};
use crate::{Context, Evidence, Recipe, System, TrialScores, Trials, stored};

pub(crate) struct FusionRecipe {
    parts: Vec<FusionPart>,
    weights: FusionWeights,
    /// Each once, in the order first named.
    leaves: Vec<Arc<dyn Recipe>>,
    /// The leaves' names in the config.
    names: Vec<String>,
    /// Whether it or a fusion inside it learns its weights.
    learns: bool,
}

#[derive(Clone)]
pub(crate) enum FusionPart {
    Leaf {
        name: String,
        recipe: Arc<dyn Recipe>,
    },
    /// A fusion that nothing wraps.
    Fusion(Arc<FusionRecipe>),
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
        let mut names = Vec::new();
        for part in &parts {
            let of_part = match part {
                FusionPart::Leaf { name, recipe } => zip(from_ref(name), from_ref(recipe)),
                FusionPart::Fusion(fusion) => {
                    learns |= fusion.learns;
                    zip(&fusion.names, &fusion.leaves)
                }
            };
            for (name, leaf) in of_part {
                if !leaves.iter().any(|known| Arc::ptr_eq(known, leaf)) {
                    leaves.push(leaf.clone());
                    names.push(name.clone());
                }
            }
        }
        Self {
            parts,
            weights,
            leaves,
            names,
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

    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem> {
        let fusions = self.weights(background, context)?;
        let parts = self.leaves.iter().map(|leaf| leaf.fit(background, context));
        let parts = parts.collect::<Result<_>>()?;
        Ok(AnySystem::Fusion(stored::Fusion {
            parts,
            fusions,
            names: self.names.clone(),
        }))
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

/// Some systems side by side, for a calibrator to weigh.
pub(crate) struct Unweighted {
    pub parts: Vec<Arc<dyn Recipe>>,
    pub names: Vec<String>,
}

impl Recipe for Unweighted {
    fn needs(&self) -> Needs {
        self.parts.iter().map(|part| part.needs()).collect()
    }

    fn trains_against_background(&self) -> bool {
        self.parts
            .iter()
            .any(|part| part.trains_against_background())
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem> {
        let parts = self.parts.iter().map(|part| part.fit(background, context));
        Ok(AnySystem::Fusion(stored::Fusion {
            parts: parts.collect::<Result<_>>()?,
            fusions: Vec::new(),
            names: self.names.clone(),
        }))
    }

    fn inner_trials(&self, background: &[Side], context: &Context) -> Result<Vec<Trials>> {
        let of_parts = self
            .parts
            .iter()
            .map(|part| part.inner_trials(background, context));
        Ok(of_parts.collect::<Result<Vec<_>>>()?.concat())
    }
}

impl stored::Fusion {
    fn score_each(&self, trials: &Trials) -> Result<Vec<TrialScores>> {
        let score =
            |(index, part): (usize, &AnySystem)| part.score(&*trials_of_part(trials, index)?);
        self.parts.iter().enumerate().map(score).collect()
    }

    /// The weights for a model of so many `sides`.
    fn fusion_at(&self, sides: usize) -> Result<&Fusion> {
        if self.fusions.is_empty() {
            return Err(Error::system(
                "this fusion has no score but its calibrator's",
            ));
        }
        Ok(AtSize::pick(&self.fusions, sides))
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
                FusionPart::Leaf { recipe: leaf, .. } => {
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

impl System for stored::Fusion {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let by_part = self.score_each(trials)?;
        let mut fused = Vec::new();
        for (index, model) in trials.models.iter().enumerate() {
            let sides = match model.enrolled.as_deref() {
                Some(Enrolment::Fusion { sides, .. }) => *sides,
                _ => model.enrolment.len(),
            };
            let fusion = self.fusion_at(sides)?;
            let fuse = |test: usize| fusion.apply(by_part.iter().map(|part| part[index][test]));
            fused.push((0..model.tests.len()).map(fuse).collect());
        }
        Ok(fused)
    }

    fn score_parts(&self, trials: &Trials) -> Result<Vec<TrialScores>> {
        match self.fusions[..] {
            [] => self.score_each(trials),
            _ => Ok(vec![self.score(trials)?]),
        }
    }

    fn explain_parts(&self, trial: &Trials) -> Result<Vec<Evidence>> {
        match self.fusions[..] {
            [] => self.parts.iter().map(|part| part.explain(trial)).collect(),
            _ => Ok(vec![self.explain(trial)?]),
        }
    }

    fn enrol(&self, sides: &[Side]) -> Result<Enrolment> {
        if !self.has_compact_models() {
            return Ok(Enrolment::Sides(sides.to_vec()));
        }
        let parts = self
            .parts
            .iter()
            .map(|part| part.enrol(sides).map(Arc::new));
        Ok(Enrolment::Fusion {
            sides: sides.len(),
            parts: parts.collect::<Result<_>>()?,
        })
    }

    fn has_compact_models(&self) -> bool {
        self.parts.iter().all(|part| part.has_compact_models())
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let fusion = self.fusion_at(trial.models[0].enrolment.len())?;
        explain_sum(&self.parts, fusion, trial)
    }
}

/// The trials with each enrolled model's own `part` in its place.
pub(super) fn trials_of_part(trials: &Trials, part: usize) -> Result<Cow<'_, Trials>> {
    let mut own = Cow::Borrowed(trials);
    for (index, model) in trials.models.iter().enumerate() {
        let of_part = match model.enrolled.as_deref() {
            None => continue,
            Some(Enrolment::Fusion { parts, .. }) if part < parts.len() => parts[part].clone(),
            Some(_) => return Err(foreign_model()),
        };
        own.to_mut().models[index].enrolled = Some(of_part);
    }
    Ok(own)
}

/// The evidence for a weighted sum of the scores of `parts`.
pub(super) fn explain_sum(
    parts: &[AnySystem],
    fusion: &Fusion,
    trial: &Trials,
) -> Result<Evidence> {
    let weighted = |(part, &weight): (&AnySystem, &f64)| Ok(part.explain(trial)?.scaled(weight));
    let parts = parts.iter().zip(&fusion.weights).map(weighted);
    let mut sum = Evidence::sum(parts.collect::<Result<Vec<_>>>()?);
    sum.offset += fusion.offset;
    Ok(sum)
}
