//! The part of a cosine that two sides owe to being about the same thing.
//!
//! Topics are compared by latent semantic analysis: the cosine of TF-IDF vectors in their leading
//! principal components. Among the background's different speakers the score rises with that cosine,
//! and the slope of that rise is what is taken off.

use ngram_counts::VocabularyOptions;
use phonoprint_config::{CosineSpec, PartSpec, ScalingSpec, TransformSpec, VectorSpec};
use phonoprint_error::{ErrorKind, Result};
use phonoprint_extract::{FeatureSpec, Needs, NgramSpec, Side};
use phonoprint_keys::Tunable;

use crate::split::thinned;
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

/// The words that topics are compared by. They are among the system's own counts, unless all of those
/// are of high orders.
pub(super) fn needs(spec: &CosineSpec) -> Needs {
    let vectors = topic_vectors(spec, spec.topic).filter(|_| spec.topic > 0);
    vectors.as_ref().map(vectoriser::needs).unwrap_or_default()
}

/// The correction for `scorer`, which is fitted from `spec`. There is none if the background is too
/// small to show topics, or if sharing one does not raise the score.
pub(super) fn fit(
    scorer: &Cosine,
    spec: &CosineSpec,
    background: &[Side],
    context: &Context,
) -> Result<Option<Topic>> {
    let sides: Vec<Side> = thinned(background, MOST_SIDES).cloned().collect();
    let dimensions = spec.topic.min(sides.len() / SIDES_PER_DIMENSION);
    let Some(vectors) = topic_vectors(spec, dimensions).filter(|_| dimensions >= LEAST_DIMENSIONS)
    else {
        return Ok(None);
    };
    let cosine = match vectoriser::fit(&vectors, &sides, context) {
        // Every side has the same words.
        Err(error) if error.kind == ErrorKind::System => return Ok(None),
        fitted => Cosine::of(fitted?),
    };
    let mut trials = Trials::default();
    for (index, side) in sides.iter().enumerate() {
        let is_impostor = |other: &&Side| {
            other.speaker != side.speaker && other.group == side.group && !other.overlaps(side)
        };
        trials.add(&side.id, [side], sides[..index].iter().filter(is_impostor));
    }
    let slope = slope(
        &cosine.score(&trials)?.concat(),
        &scorer.score(&trials)?.concat(),
    );
    tracing::debug!("a shared topic adds {slope:.4} to the cosine");
    Ok((slope > 0.0).then(|| Topic {
        cosine: Box::new(cosine),
        slope,
    }))
}

/// There are none unless the first part is of n-grams.
fn topic_vectors(spec: &CosineSpec, dimensions: usize) -> Option<VectorSpec> {
    let first = &spec.vectors.parts[0];
    let mut unigrams = first.features.get::<NgramSpec>()?.clone();
    unigrams.vocabulary = VocabularyOptions {
        orders: vec![1],
        min_count: LEAST_COUNT,
        top: None,
    };
    let part = PartSpec {
        stream: first.stream.clone(),
        features: FeatureSpec::Ngrams(unigrams),
        scaling: ScalingSpec::TFIDF,
        emphasis: Tunable::Fixed(0.0),
        weight: None,
    };
    Some(VectorSpec {
        parts: vec![part],
        transforms: vec![
            TransformSpec::UnitLength,
            TransformSpec::Pca(dimensions),
            TransformSpec::UnitLength,
        ],
        rank: None,
        fit_sides: None,
    })
}

/// Of the least-squares line. It is not a number if `x` does not vary.
fn slope(x: &[f64], y: &[f64]) -> f64 {
    let mean = x.iter().sum::<f64>() / x.len() as f64;
    let with = |other: &[f64]| {
        x.iter()
            .zip(other)
            .map(|(x, other)| (x - mean) * other)
            .sum::<f64>()
    };
    with(y) / with(x)
}
