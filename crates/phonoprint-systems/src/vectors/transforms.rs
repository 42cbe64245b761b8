//! Fitting the chain of transforms that follows the scaling.

use feature_norm::{Chain, MIN_SHRINKAGE, Matrix, Projection};
use phonoprint_config::{TransformSpec, VectorSpec};
use phonoprint_error::Result;

use crate::Context;

/// Up to this many sides for each direction asked for, the exact fit costs little more.
const EXACT_SIDES_PER_DIRECTION: usize = 4;

/// `speakers` are numbered from 0 without gaps.
pub(super) fn fit(
    spec: &VectorSpec,
    background: &Matrix,
    speakers: &[usize],
    context: &Context,
) -> Result<Chain> {
    let speaker_count = speakers.iter().max().map_or(0, |last| last + 1);
    let mut dimensions = background.cols();
    let mut projections = Vec::new();
    for transform in &spec.transforms {
        projections.push(match *transform {
            TransformSpec::Centre => Projection::Centre,
            TransformSpec::UnitLength => Projection::UnitLength,
            TransformSpec::Nap(directions) => Projection::Nap { directions },
            TransformSpec::Pca(components) => {
                let rank = background.rows().saturating_sub(1);
                dimensions = dimensions.min(components).min(rank);
                Projection::Pca { components }
            }
            // Where no speaker has two sides, there is nothing to whiten.
            TransformSpec::Wccn(_) if speaker_count == speakers.len() => continue,
            TransformSpec::Wccn(ref ridge) => {
                let odds = context.value(ridge) * dimensions as f64;
                let shrinkage = (odds / (1.0 + odds)).max(MIN_SHRINKAGE);
                Projection::Wccn { shrinkage }
            }
        });
    }
    let rank = spec
        .rank
        .filter(|rank| background.rows() > EXACT_SIDES_PER_DIRECTION * rank);
    Ok(match rank {
        Some(rank) => Chain::fit_low_rank(&projections, background, speakers, rank)?,
        None => Chain::fit(&projections, background, speakers)?,
    })
}
