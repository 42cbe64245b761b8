//! From a config's systems to their recipes.

use std::collections::HashMap;
use std::sync::Arc;

use phonoprint_config::{Config, FusionWeights, ModelSpec, NormSpec, SystemSpec};
use phonoprint_extract::{Form, Needs, View};

use crate::wrappers::calibrated::Calibrating;
use crate::wrappers::cohort;
use crate::wrappers::fusion::{FusionPart, FusionRecipe, Unweighted};
use crate::wrappers::tuned::Tuning;
use crate::wrappers::with_topic::WithWords;
use crate::{CrossValidation, OutsideScores, Purpose, Recipe};

/// One system of a config, ready to be fitted.
///
/// It remembers any score files that it has read, so it must not outlive the call that made it.
#[derive(Clone)]
pub struct Plan {
    /// What the config says.
    pub spec: Arc<SystemSpec>,
    /// The model inside its wrappers: cohort normalisation, then tuning, then calibration.
    pub recipe: Arc<dyn Recipe>,
    /// What a calibrator is given: the same without the calibration, or a learned fusion's parts.
    pub uncalibrated: Arc<dyn Recipe>,
    /// Whether that is a fusion's parts, which have no score but the calibrator's.
    pub is_unweighted: bool,
    /// The other systems' scores that it uses.
    pub outside_scores: Vec<Arc<OutsideScores>>,
    /// The other way to learn its weights, if it is a plain fusion of such scores.
    pub cross_validation: Option<Arc<CrossValidation>>,
    as_part: FusionPart,
}

struct Planner<'a> {
    config: &'a Config,
    done: HashMap<&'a str, Plan>,
}

impl Plan {
    /// A plan for each of the config's systems, in order.
    pub fn all(config: &Config) -> Vec<Self> {
        let done = HashMap::new();
        let mut planner = Planner { config, done };
        config
            .systems
            .iter()
            .map(|spec| planner.plan(spec))
            .collect()
    }

    /// The plan for one of the config's systems.
    pub fn new(config: &Config, spec: &Arc<SystemSpec>) -> Self {
        let done = HashMap::new();
        Planner { config, done }.plan(spec)
    }

    /// Whether its scores are natural-log likelihood ratios.
    pub fn gives_ratios(&self) -> bool {
        let is_learned_fusion = matches!(&self.spec.model, ModelSpec::Fusion(fusion)
            if matches!(fusion.weights, FusionWeights::Learned { .. }));
        self.spec.calibrate || (is_learned_fusion && self.spec.norm == NormSpec::None)
    }
}

impl<'a> Planner<'a> {
    fn plan(&mut self, spec: &'a Arc<SystemSpec>) -> Plan {
        if let Some(plan) = self.done.get(spec.name.as_str()) {
            return plan.clone();
        }
        let mut outside_scores = Vec::new();
        let (mut fusion, mut cross_validation, mut unweighted) = (None, None, None);
        let model: Arc<dyn Recipe> = match &spec.model {
            ModelSpec::Fusion(keys) => {
                let (mut parts, mut recipes) = (Vec::new(), Vec::new());
                for name in &keys.parts {
                    let part = self.config.system(Some(name));
                    let part = self.plan(part.expect("a config has the systems that it fuses"));
                    parts.push(part.as_part);
                    recipes.push(part.recipe);
                    outside_scores.extend(part.outside_scores);
                }
                outside_scores.sort_by_key(Arc::as_ptr);
                outside_scores.dedup_by_key(|scores| Arc::as_ptr(scores));
                if matches!(keys.weights, FusionWeights::Learned { .. })
                    && spec.norm == NormSpec::None
                {
                    unweighted = Some(Arc::new(Unweighted {
                        parts: recipes.clone(),
                        names: keys.parts.clone(),
                    }));
                }
                if let FusionWeights::Learned { prior } = keys.weights
                    && !outside_scores.is_empty()
                    && !spec.is_wrapped()
                {
                    cross_validation = Some(Arc::new(CrossValidation {
                        parts: recipes,
                        prior,
                    }));
                }
                let recipe = Arc::new(FusionRecipe::new(parts, keys.weights.clone()));
                fusion.insert(recipe).clone()
            }
            ModelSpec::Scores(scores) => {
                let files = Arc::new(OutsideScores::new(&self.config.streams[&scores.stream]));
                outside_scores.push(files.clone());
                Arc::new(files)
            }
            ModelSpec::Svm(keys) => Arc::new(keys.clone()),
            ModelSpec::Cosine(keys) => Arc::new(keys.clone()),
            ModelSpec::Plda(keys) => Arc::new(keys.clone()),
            ModelSpec::Pronunciation(keys) => Arc::new(keys.clone()),
            ModelSpec::Llr(keys) => Arc::new(keys.clone()),
            ModelSpec::Tree(keys) => Arc::new(keys.clone()),
            ModelSpec::Gmm(keys) => Arc::new(keys.clone()),
        };

        let mut uncalibrated = cohort::wrap(model, spec.norm);
        if !spec.axes.is_empty() {
            uncalibrated = Arc::new(Tuning {
                inner: uncalibrated,
                axes: spec.axes.clone(),
            });
        }
        let mut recipe = uncalibrated.clone();
        let is_unweighted = unweighted.is_some();
        if let Some(parts) = unweighted {
            uncalibrated = parts;
        }
        if let Some(words) = self.uncounted_words(&uncalibrated.needs()) {
            let inner = uncalibrated;
            uncalibrated = Arc::new(WithWords { inner, words });
        }
        if spec.calibrate {
            recipe = Arc::new(Calibrating {
                inner: uncalibrated.clone(),
                purpose: if outside_scores.is_empty() {
                    Purpose::Run
                } else {
                    Purpose::RunOfWholeSides
                },
            });
        }
        let plan = Plan {
            spec: spec.clone(),
            as_part: match fusion {
                Some(fusion) if !spec.is_wrapped() => FusionPart::Fusion(fusion),
                _ => FusionPart::Leaf {
                    name: spec.name.clone(),
                    recipe: recipe.clone(),
                },
            },
            recipe,
            uncalibrated,
            is_unweighted,
            outside_scores,
            cross_validation,
        };
        self.done.insert(&spec.name, plan.clone());
        plan
    }

    /// The counts that a calibration needs to allow for topic, if a system reads words without them.
    fn uncounted_words(&self, needs: &Needs) -> Option<View> {
        let is_counted = |name: &str| {
            needs
                .views()
                .any(|own| own.stream == name && own.has_unigrams())
        };
        let mut streams = needs
            .streams()
            .into_iter()
            .map(|name| &self.config.streams[name]);
        let words = streams.find(|own| own.tokens.has_words && !is_counted(&own.name))?;
        Some(View::new(
            &words.name,
            Form::Counts(words.tokens.counting()),
        ))
    }
}
