//! Jackknife trials inside a background, for tuning, fusion and calibration to learn from.

use std::collections::{BTreeSet, HashSet};

use phonoprint_error::{Error, Result};
use phonoprint_extract::Side;

use crate::split::{Split, splits};
use crate::{Context, Model, Recipe, TrialScores, Trials, jackknife};

/// The fewest speakers whose target trials anything is learned from.
const MIN_TARGET_SPEAKERS: usize = 3;

pub(crate) struct InnerTrials {
    pub parts: Vec<InnerPart>,
    /// The enrolment sizes that the trials have, ascending.
    pub sizes: Vec<usize>,
}

/// The trials among some held-out speakers, and the background that they are scored on.
pub(crate) struct InnerPart {
    pub background: Vec<Side>,
    pub trials: Trials,
}

impl InnerTrials {
    /// Trials at each wanted size. Where the background has too few speakers for a size, they are
    /// at the largest that it has enough for.
    pub fn new(background: &[Side], wanted: &[usize]) -> Result<Self> {
        let splits = splits(background)?;
        let largest_supported =
            |&most: &usize| (1..=most).rev().find(|&size| supports(&splits, size));
        let sizes: BTreeSet<usize> = wanted.iter().filter_map(largest_supported).collect();
        if sizes.is_empty() {
            return Err(Error::system(format!(
                "the background gives no trials to learn from; it needs {MIN_TARGET_SPEAKERS} or \
                 more speakers who each have sides from two sessions, and two or more speakers in \
                 one group"
            )));
        }
        let sizes = Vec::from_iter(sizes);
        let part = |split: Split| InnerPart {
            background: split.rest,
            trials: jackknife(&split.held_out, &sizes),
        };
        let parts = splits.into_iter().map(part).collect();
        Ok(Self { parts, sizes })
    }

    /// Each part's scores, from `recipe` fitted on that part's background.
    pub fn score(&self, recipe: &dyn Recipe, context: &Context) -> Result<Vec<TrialScores>> {
        let score_part = |part: &InnerPart| {
            context.check_cancellation()?;
            recipe.fit(&part.background, context)?.score(&part.trials)
        };
        self.parts.iter().map(score_part).collect()
    }

    /// Of the parts' `scores`, those of models of one size.
    pub fn scores_at(&self, size: usize, scores: &[TrialScores]) -> Vec<f64> {
        let models = self.parts.iter().flat_map(|part| &part.trials.models);
        let by_model = models.zip(scores.iter().flatten());
        let of_size = by_model.filter(|(model, _)| model.enrolment.len() == size);
        of_size.flat_map(|(_, scores)| scores).copied().collect()
    }

    /// For each trial of models of one size, whether it is a target.
    pub fn labels_at(&self, size: usize) -> Vec<bool> {
        let models = self.models_at(size);
        models
            .flat_map(|(trials, model)| trials.labels(model))
            .collect()
    }

    /// How many speakers have models of one size.
    pub fn speakers_at(&self, size: usize) -> usize {
        let models = self.models_at(size);
        let speakers = models.map(|(trials, model)| &trials.first_side(model).speaker);
        speakers.collect::<HashSet<_>>().len()
    }

    /// These trials, and those that `recipe` makes in turn on each part's background or on the whole.
    pub fn with_those_of(
        self,
        recipe: &dyn Recipe,
        background: &[Side],
        context: &Context,
    ) -> Result<Vec<Trials>> {
        let mut all = recipe.inner_trials(background, context)?;
        for part in self.parts {
            all.extend(recipe.inner_trials(&part.background, context)?);
            all.push(part.trials);
        }
        Ok(all)
    }

    fn models_at(&self, size: usize) -> impl Iterator<Item = (&Trials, &Model)> {
        let all = self.parts.iter().map(|part| &part.trials);
        let models = all.flat_map(|trials| trials.models.iter().map(move |model| (trials, model)));
        models.filter(move |(_, model)| model.enrolment.len() == size)
    }
}

/// Whether the held-out parts have impostors, and enough speakers with targets, at one size.
fn supports(splits: &[Split], size: usize) -> bool {
    let mut target_speakers = HashSet::new();
    let mut has_impostors = false;
    for split in splits {
        let trials = jackknife(&split.held_out, &[size]);
        for model in &trials.models {
            has_impostors = has_impostors || trials.labels(model).any(|is_target| !is_target);
            if trials.labels(model).any(|is_target| is_target) {
                target_speakers.insert(trials.first_side(model).speaker.clone());
            }
        }
    }
    has_impostors && target_speakers.len() >= MIN_TARGET_SPEAKERS
}
