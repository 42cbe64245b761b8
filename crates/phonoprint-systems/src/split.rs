//! Splitting the background's speakers again, to get labelled trials without touching evaluated ones.

use std::collections::{BTreeMap, HashMap, HashSet};

use phonoprint_extract::Side;

use crate::{Context, Error, Recipe, Result, Scores, Trials, jackknife};

const PARTS: usize = 3;
/// Speakers join a held-out part until it has this many sides, which bounds the trials of a large background.
const MAX_HELD_OUT: usize = 600;
/// The fewest speakers whose target trials anything is learned from.
const MIN_TARGET_SPEAKERS: usize = 3;

/// Some of the background's speakers, and the rest.
pub(crate) struct Split {
    pub held_out: Vec<Side>,
    pub rest: Vec<Side>,
}

/// Deals the speakers into up to three parts and holds out each in turn. Speakers of a group go in
/// pairs, so that a part has impostors of the right group.
pub(crate) fn splits(background: &[Side]) -> Result<Vec<Split>> {
    let mut side_counts: HashMap<&str, usize> = HashMap::new();
    let mut groups: BTreeMap<Option<&str>, Vec<&str>> = BTreeMap::new();
    for side in background {
        let count = side_counts.entry(&side.speaker).or_default();
        if *count == 0 {
            groups
                .entry(side.group.as_deref())
                .or_default()
                .push(&side.speaker);
        }
        *count += 1;
    }
    let parts = (side_counts.len() / 2).min(PARTS);
    if parts < 2 {
        let speakers = side_counts.len();
        return Err(Error::Background(format!(
            "a background of {speakers} speakers cannot be split to learn from; it needs at least 4, so add speakers"
        )));
    }
    let mut part_of: HashMap<&str, usize> = HashMap::new();
    let mut sizes = vec![0; parts];
    for speakers in groups.values_mut() {
        // Those with most sides are spread first, since only they give trials of every size.
        speakers.sort_by_key(|speaker| std::cmp::Reverse(side_counts[speaker]));
        let pairs = (speakers.len() / 2).max(1);
        let first = (0..parts).min_by_key(|&part| sizes[part]).unwrap_or(0);
        let mut own_sizes = vec![0; parts];
        for (index, speaker) in speakers.iter().enumerate() {
            let part = (first + index % pairs.min(parts)) % parts;
            if own_sizes[part] < MAX_HELD_OUT * speakers.len() / side_counts.len()
                || index < 2 * parts
            {
                own_sizes[part] += side_counts[speaker];
                sizes[part] += side_counts[speaker];
                part_of.insert(speaker, part);
            }
        }
    }
    let split = |part| {
        let (held_out, rest) = background
            .iter()
            .cloned()
            .partition(|side| part_of.get(side.speaker.as_str()) == Some(&part));
        Split { held_out, rest }
    };
    Ok((0..parts)
        .map(split)
        .filter(|split| !split.held_out.is_empty() && !split.rest.is_empty())
        .collect())
}

/// Jackknife trials within each held-out part of a background.
pub(crate) struct InnerTrials {
    /// Each part's trials, with the background that they are scored on.
    pub parts: Vec<(Vec<Side>, Trials)>,
    /// The enrolment sizes that the trials have, ascending.
    pub sizes: Vec<usize>,
}

impl InnerTrials {
    /// Trials at each wanted size; where the background has too few speakers for a size, at the largest
    /// that it has enough for.
    pub fn new(background: &[Side], wanted: &[usize]) -> Result<Self> {
        let splits = splits(background)?;
        let supported = |size: usize| {
            let (mut speakers, mut has_impostors) = (HashSet::new(), false);
            for trials in splits
                .iter()
                .map(|split| jackknife(&split.held_out, &[size]))
            {
                has_impostors |= trials.labels().any(|is_target| !is_target);
                for model in &trials.models {
                    if model
                        .tests
                        .iter()
                        .any(|&test| trials.is_target(model, test))
                    {
                        speakers.insert(trials.sides[model.enrolment[0]].speaker.clone());
                    }
                }
            }
            has_impostors && speakers.len() >= MIN_TARGET_SPEAKERS
        };
        let mut sizes: Vec<usize> = wanted
            .iter()
            .filter_map(|&size| (1..=size).rev().find(|&size| supported(size)))
            .collect();
        sizes.sort_unstable();
        sizes.dedup();
        if sizes.is_empty() {
            return Err(Error::Background(format!(
                "the background gives no trials to learn from; it needs {MIN_TARGET_SPEAKERS} or more speakers who \
                 each have sides from two sessions, and two or more speakers in one group"
            )));
        }
        let parts = splits
            .into_iter()
            .map(|split| (split.rest, jackknife(&split.held_out, &sizes)))
            .collect();
        Ok(Self { parts, sizes })
    }

    /// Each part's scores, from `recipe` fitted on the rest.
    pub fn score(&self, recipe: &dyn Recipe, context: &Context) -> Result<Vec<Scores>> {
        self.parts
            .iter()
            .map(|(rest, trials)| recipe.fit(rest, context)?.score(trials))
            .collect()
    }

    /// The scores of one enrolment size, each with whether it is a target.
    pub fn labelled(&self, scores: &[Scores], size: usize) -> (Vec<f64>, Vec<bool>) {
        let mut labelled = (Vec::new(), Vec::new());
        for ((_, trials), scores) in self.parts.iter().zip(scores) {
            for (model, scores) in trials
                .models
                .iter()
                .zip(scores)
                .filter(|(model, _)| model.enrolment.len() == size)
            {
                labelled.0.extend(scores);
                labelled.1.extend(
                    model
                        .tests
                        .iter()
                        .map(|&test| trials.is_target(model, test)),
                );
            }
        }
        labelled
    }

    /// How many speakers have models of this size.
    pub fn speakers(&self, size: usize) -> usize {
        let speakers = self.parts.iter().flat_map(|(_, trials)| {
            let models = trials
                .models
                .iter()
                .filter(move |model| model.enrolment.len() == size);
            models.map(|model| &trials.sides[model.enrolment[0]].speaker)
        });
        speakers.collect::<HashSet<_>>().len()
    }

    /// Adds these trials, and those that `recipes` need in turn, to `found`.
    pub fn list(
        self,
        recipes: &[&dyn Recipe],
        context: &Context,
        found: &mut Vec<Trials>,
    ) -> Result<()> {
        for (rest, trials) in self.parts {
            found.push(trials);
            recipes
                .iter()
                .try_for_each(|recipe| recipe.inner_trials(&rest, context, found))?;
        }
        Ok(())
    }
}

/// Which of some values, learned at ascending enrolment sizes, serves a model of `size` sides: the
/// last one learned at no more than that, or else the first.
pub(crate) fn for_size<T>(learned: &[(usize, T)], size: usize) -> &T {
    &learned[learned
        .partition_point(|entry| entry.0 <= size)
        .saturating_sub(1)]
    .1
}
