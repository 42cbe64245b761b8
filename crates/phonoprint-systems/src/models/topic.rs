//! The part of a cosine that two sides owe to being about the same thing.
//!
//! Topics are compared by latent semantic analysis: the cosine of TF-IDF vectors in their leading
//! principal components. Among the background's different speakers the score rises with that cosine,
//! and the slope of that rise is what is taken off.
//!
//! Where speakers keep to their topics, a shared topic is evidence of the speaker, and the components are
//! largely the speakers themselves. Less is then taken off, or nothing.

use std::iter::zip;

use ngram_counts::VocabularyOptions;
use phonoprint_config::{CosineSpec, PartSpec, ScalingSpec, TransformSpec, VectorSpec};
use phonoprint_error::{ErrorKind, Result};
use phonoprint_extract::{FeatureSpec, Form, Needs, NgramSpec, Side, View};
use phonoprint_keys::Tunable;

use crate::split::{splits, thinned};
use crate::stored::{Cosine, Topic};
use crate::vectors::vectoriser;
use crate::{Context, System, Trials};

/// A larger background is thinned evenly to this many sides.
const MOST_SIDES: usize = 1000;
/// Each dimension needs this many sides, or it would describe those sides and no topic.
const SIDES_PER_DIMENSION: usize = 6;
/// In fewer dimensions than this, topics cannot be told from manners of speech.
const LEAST_DIMENSIONS: usize = 10;
/// A word must occur this often to say anything of a topic.
const LEAST_COUNT: f64 = 2.0;
/// How far speakers keep to their topics is measured from 0, where their sides are no nearer in topic than
/// strangers', to 1, where they are as near as this share of strangers' never are.
const NEARLY_ALL: f64 = 0.99;
/// The whole slope is taken off up to the first of these, and none from the second.
const KEEPING: [f64; 2] = [0.15, 0.45];

/// The words that topics are compared by. They are among the system's own counts, unless all of those
/// are of high orders.
pub(super) fn needs(spec: &CosineSpec) -> Needs {
    let view = words_of(spec).filter(|_| spec.topic > 0);
    view.map(|view| Needs::of(view, 1)).unwrap_or_default()
}

/// The correction for `scorer`, which is fitted from `spec`. There is none if the background is too
/// small to show topics, if sharing one does not raise the score, or if speakers keep to theirs.
pub(super) fn fit(
    scorer: &Cosine,
    spec: &CosineSpec,
    background: &[Side],
    context: &Context,
) -> Result<Option<Topic>> {
    let sides: Vec<Side> = thinned(background, MOST_SIDES).cloned().collect();
    let Some(words) = words_of(spec).filter(|_| dimensions(spec.topic, &sides).is_some()) else {
        return Ok(None);
    };
    let fit = |sides: &[Side]| cosine(&words, spec.topic, sides, context);
    let Some(topic) = fit(&sides)? else {
        return Ok(None);
    };
    let mut held_out = Closeness::default();
    for split in splits(background).unwrap_or_default() {
        if let Some(topic) = fit(&split.rest)? {
            let [same, different] = [true, false].map(|own| pairs(&split.held_out, own));
            held_out.same.extend(topic.score(&same)?.concat());
            held_out.different.extend(topic.score(&different)?.concat());
        }
    }
    let trials = pairs(&sides, false);
    let slope = held_out.to_take_off(slope(
        &topic.score(&trials)?.concat(),
        &scorer.score(&trials)?.concat(),
    ));
    tracing::debug!("a shared topic adds {slope:.4} to the cosine");
    Ok((slope > 0.0).then(|| Topic {
        cosine: Box::new(topic),
        slope,
    }))
}

/// The cosine of topics, in up to `most_dimensions` of the `words`. A background that is too small for
/// components keeps every word. There is none if every side has the same words.
pub(crate) fn cosine(
    words: &View,
    most_dimensions: usize,
    background: &[Side],
    context: &Context,
) -> Result<Option<Cosine>> {
    let sides: Vec<Side> = thinned(background, MOST_SIDES).cloned().collect();
    let unigrams = NgramSpec {
        counting: words.counting().cloned().unwrap_or_default(),
        vocabulary: VocabularyOptions {
            orders: vec![1],
            min_count: LEAST_COUNT,
            top: None,
        },
    };
    let part = PartSpec {
        stream: words.stream.clone(),
        features: FeatureSpec::Ngrams(unigrams),
        scaling: ScalingSpec::TFIDF,
        emphasis: Tunable::Fixed(0.0),
        weight: None,
    };
    let vectors = VectorSpec {
        parts: vec![part],
        transforms: vec![
            TransformSpec::UnitLength,
            dimensions(most_dimensions, &sides).map_or(TransformSpec::Centre, TransformSpec::Pca),
            TransformSpec::UnitLength,
        ],
        rank: None,
        fit_sides: None,
    };
    match vectoriser::fit(&vectors, &sides, context) {
        Err(error) if error.kind == ErrorKind::System => Ok(None),
        fitted => Ok(Some(Cosine::of(fitted?))),
    }
}

/// The cosines of topics between sides of speakers whom the topics were not fitted on.
#[derive(Default)]
pub(crate) struct Closeness {
    pub same: Vec<f64>,
    pub different: Vec<f64>,
}

impl Closeness {
    /// What to take off a score for each unit of the cosine of topics, if it rises by `slope` among different speakers.
    pub fn to_take_off(&self, slope: f64) -> f64 {
        let [little, much] = KEEPING;
        let share = ((much - self.keeping()) / (much - little)).clamp(0.0, 1.0);
        // This also makes 0 of what is no number.
        (share * slope).max(0.0)
    }

    /// How far speakers keep to their topics.
    fn keeping(&self) -> f64 {
        if self.same.is_empty() || self.different.is_empty() {
            return 0.0;
        }
        let usual = quantile(&self.different, 0.5);
        (quantile(&self.same, 0.5) - usual) / (quantile(&self.different, NEARLY_ALL) - usual)
    }
}

/// The value that this share of some `values` are under. There is at least one.
pub(crate) fn quantile(values: &[f64], share: f64) -> f64 {
    let at = (share * values.len() as f64) as usize;
    *values.to_vec().select_nth_unstable_by(at, f64::total_cmp).1
}

/// The number of components that some sides can bear, if that is enough.
fn dimensions(most: usize, sides: &[Side]) -> Option<usize> {
    Some(most.min(sides.len() / SIDES_PER_DIMENSION)).filter(|&count| count >= LEAST_DIMENSIONS)
}

/// Each pair of sides from different sessions of one group: of the same speaker, or else of different ones.
fn pairs(sides: &[Side], are_same: bool) -> Trials {
    let mut trials = Trials::default();
    for (index, side) in sides.iter().enumerate() {
        let is_paired = |other: &&Side| {
            (other.speaker == side.speaker) == are_same
                && other.group == side.group
                && !other.overlaps(side)
        };
        trials.add(&side.id, [side], sides[..index].iter().filter(is_paired));
    }
    trials
}

/// There are none unless the first part is of n-grams.
fn words_of(spec: &CosineSpec) -> Option<View> {
    let first = &spec.vectors.parts[0];
    let counting = first.features.get::<NgramSpec>()?.counting.clone();
    Some(View::new(&first.stream, Form::Counts(counting)))
}

/// Of the least-squares line. It is not a number if `x` does not vary.
fn slope(x: &[f64], y: &[f64]) -> f64 {
    let mean = x.iter().sum::<f64>() / x.len() as f64;
    let with = |other: &[f64]| {
        zip(x, other)
            .map(|(x, other)| (x - mean) * other)
            .sum::<f64>()
    };
    with(y) / with(x)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn less_is_taken_off_the_more_that_speakers_keep_to_their_topics() {
        // Strangers have a median of 0, and one in a hundred reaches 0.49.
        let different = Vec::from_iter((-50..50).map(|at| f64::from(at) / 100.0));
        let scores = Vec::from_iter(different.iter().map(|topic| 3.0 + 2.0 * topic));
        for (keeping, expected) in [(0.1, 2.0), (0.3, 1.0), (0.6, 0.0)] {
            let closeness = Closeness {
                same: vec![0.49 * keeping],
                different: different.clone(),
            };
            assert!((closeness.to_take_off(slope(&different, &scores)) - expected).abs() < 1e-9);
        }
    }
}
