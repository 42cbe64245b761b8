//! The ways of scoring a trial. Each has a module, and a line in [`MODELS`].

mod cosine;
mod gmm;
mod llr;
mod outside;
mod plda;
mod pronunciation;
mod svm;
mod tree;

use std::sync::Arc;

use phonoprint_extract::Side;
use phonoprint_settings::{Key, Kind, Section};
use rayon::prelude::*;

use crate::{Catalogue, Model, Recipe, Result, Scores, Trials, wrappers};

pub(crate) const MODELS: &[ModelKind] = &[
    wrappers::fusion::MODEL,
    svm::MODEL,
    cosine::MODEL,
    plda::MODEL,
    pronunciation::MODEL,
    llr::MODEL,
    tree::MODEL,
    gmm::MODEL,
    outside::MODEL,
];

pub(crate) const STREAM: Key = Key::new(
    "stream",
    Kind::Text,
    "The name of the stream that the system reads.",
);
pub(crate) const ALPHA: Key = Key::new(
    "alpha",
    Kind::Positive(1.0),
    "For `\"llr\"` and `\"pronunciation\"`: the background's share of the smoothed speaker model. Default `\"auto\"`.",
)
.tuned_over(&[0.8, 0.2, 0.4, 0.6, 0.9, 0.96, 0.99]);
pub(crate) const RELEVANCE: Key = Key::new(
    "relevance",
    Kind::Positive(1e9),
    "The amount of a speaker's data that weighs as much as the background. Tokens for `\"tree\"` (default 300), \
     frames for cepstral and MLLR features, syllables for prosody.",
);

/// How a config asks for one model.
pub(crate) struct ModelKind {
    pub name: &'static str,
    /// The keys that only it takes.
    pub keys: &'static [Key],
    /// The keys that select it where `model` is not set.
    pub implied_by: &'static [Key],
    pub read: fn(&mut Section, &Catalogue) -> phonoprint_settings::Result<Arc<dyn Recipe>>,
}

/// Prepares each side once, then scores each model from the prepared sides, all in parallel.
fn score_prepared<T: Send + Sync>(
    trials: &Trials,
    prepare: impl Fn(&Side) -> Result<T> + Send + Sync,
    score: impl Fn(&Model, &[T]) -> Result<Vec<f64>> + Sync,
) -> Result<Scores> {
    let prepared: Vec<T> = trials
        .sides
        .par_iter()
        .map(prepare)
        .collect::<Result<_>>()?;
    trials
        .models
        .par_iter()
        .map(|model| score(model, &prepared))
        .collect()
}
