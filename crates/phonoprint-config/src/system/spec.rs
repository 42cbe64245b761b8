//! One system, checked.

use phonoprint_extract::Streams;
use phonoprint_keys::{Key, KeyGroup, NamedTable, Result, Section};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Table;

use super::models::{ModelName, ModelSpec};
use super::recipe::{self, FEATURE_CHOICES, RecipeName};
use super::stream_key::{StreamKey, Wanted, find_stream};
use super::vectors::{self, VectorSpec};
use crate::Axis;

/// One way of turning streams into scores.
#[derive(Debug, Clone)]
pub struct SystemSpec {
    /// Its name in the config.
    pub name: String,
    /// Where its other keys came from. A fusion has no recipe, nor have another system's scores.
    pub recipe: Option<RecipeName>,
    /// How trials are scored.
    pub model: ModelSpec,
    /// How scores are normalised.
    pub norm: NormSpec,
    /// Whether scores are replaced by log-likelihood ratios.
    pub calibrate: bool,
    /// Whether a store of it covers the built-in conditions. A fusion that does not say does as its
    /// parts all do.
    pub simulate: Option<bool>,
    /// Whether it is the one that is meant where none is named.
    pub is_preferred: bool,
    /// The keys that are set to `"auto"`, in the order in which they are tuned.
    pub axes: Vec<Axis>,
    /// The stream of another system's scores that it or a fused part uses, if any.
    pub outside_scores: Option<String>,
    pub(crate) filled: Table,
}

/// [Cohort normalisation](methods.md#cohort-normalisation) of the scores.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(tag = "norm", rename_all = "kebab-case")]
#[schemars(extend("default" = "none"))]
pub enum NormSpec {
    /// Scores stay as they are.
    None,
    /// By the model's scores against the cohort.
    Z,
    /// By the cohort's scores against the test.
    T,
    /// The mean of Z and T.
    S,
    /// As S, with only the closest of the cohort.
    AdaptiveS {
        /// How many of the highest cohort scores are used.
        #[schemars(range(min = 2, max = 1000), extend("default" = 200))]
        cohort: usize,
    },
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct RecipeKey {
    /// The [recipe](recipes.md), which is a named set of values for the keys that the system does not set. If the
    /// system chooses neither a model nor features, it is `"default"`, and otherwise `"classic"`. The defaults on this
    /// page are those of the classic recipe.
    recipe: RecipeName,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct ModelKey {
    /// The [model](methods.md#models) that scores the trials. If the system sets keys that belong to one model, that
    /// model is the default.
    #[schemars(extend("default" = "svm"))]
    model: ModelName,
}

#[derive(Deserialize, JsonSchema)]
struct UseKeys {
    /// Turn the scores into the log-likelihood ratios that a store would give. `run` then also measures them [in each
    /// condition](conditions.md#measuring-by-condition).
    #[serde(default)]
    calibrate: bool,
    /// Whether to learn also from copies of the background in the [built-in conditions](conditions.md), such as a
    /// telephone line, so that the ratios hold in those too. This applies to `train`, and to `run` with `calibrate`. It
    /// is on in the default recipes for the phone loop, traits, the voice and words, and in a fusion of those.
    simulate: Option<bool>,
    /// Make this the system that `train` and `export` use when `--system` is not given.
    preferred: Option<bool>,
}

impl SystemSpec {
    /// The system's keys as TOML, with every default filled in.
    pub fn settings(&self) -> String {
        self.filled.to_string()
    }

    /// Whether its model's scores are normalised or calibrated.
    pub fn is_wrapped(&self) -> bool {
        self.calibrate || self.norm != NormSpec::None
    }

    pub(crate) fn key_groups() -> Vec<KeyGroup> {
        let mut groups = vec![
            KeyGroup::of::<(StreamKey, RecipeKey, ModelKey, NormSpec, UseKeys)>("Any system"),
            vectors::keys(),
        ];
        groups.extend(ModelSpec::key_groups());
        groups
    }

    /// Reads a system apart from the others. The systems that it fuses are only named.
    pub(super) fn read(named: NamedTable, known: &[Key], streams: &Streams) -> Result<Self> {
        let mut section = Section::new(named.path, named.table, known)?;
        if let Some(model) = ModelName::implied_by(&section) {
            section.underlay(ModelKey { model });
        }
        let recipe = apply_recipe(&mut section, streams)?;
        let ModelKey { model } = section.read()?;
        let model = ModelSpec::read(model, &mut section, streams)?;
        let norm = section.read()?;
        let keys: UseKeys = section.read()?;
        let subject = format!("this system (model = {:?})", model.name());
        Ok(Self {
            name: named.name,
            recipe,
            outside_scores: None,
            model,
            norm,
            calibrate: keys.calibrate,
            simulate: keys.simulate,
            is_preferred: keys.preferred.unwrap_or_default(),
            axes: std::mem::take(&mut section.axes),
            filled: section.finish(&subject)?,
        })
    }
}

fn apply_recipe(section: &mut Section, streams: &Streams) -> Result<Option<RecipeName>> {
    if let ModelName::Fusion | ModelName::Scores = section.peek::<ModelKey>()?.model {
        return Ok(None);
    }
    let recipe = if section.has("model") || FEATURE_CHOICES.iter().any(|key| section.has(key)) {
        RecipeName::Classic
    } else {
        RecipeName::Default
    };
    section.underlay(RecipeKey { recipe });
    let RecipeKey { recipe } = section.peek()?;
    if recipe == RecipeName::Durations {
        recipe::underlay_durations(section);
    }
    if recipe == RecipeName::Default {
        let name = VectorSpec::first_stream(section)?;
        let stream = find_stream(streams, &name, Wanted::Anything)
            .map_err(|problem| section.error("stream", problem))?;
        recipe::underlay_default(section, stream)?;
        if stream.has_scores() {
            return Ok(None);
        }
    }
    Ok(Some(section.read::<RecipeKey>()?.recipe))
}
