//! The transforms that follow the scaling, and their keys.

use phonoprint_keys::{Result, Section, grid};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Tunable;

/// The default, then steps of about three to either side of it.
const RIDGES: [f64; 5] = [0.0015, 0.0002, 0.0006, 0.005, 0.02];

/// One step of the chain that follows the scaling.
#[derive(Debug, Clone)]
pub enum TransformSpec {
    /// Subtracts the background's mean.
    Centre,
    /// Divides each vector by its length.
    UnitLength,
    /// Removes this many within-speaker directions.
    Nap(usize),
    /// Whitens the within-speaker covariance, with this ridge.
    Wccn(Tunable),
    /// Keeps this many principal components.
    Pca(usize),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Transform {
    Centre,
    UnitLength,
    Nap,
    Wccn,
    Pca,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct TransformsKey {
    /// The [transforms](methods.md#transforms) to apply after the scaling, in order. By default they are NAP if you set
    /// `nap`, PCA if you set `pca` and WCCN if you set `ridge`, followed by the recipe's or the model's own.
    transforms: Vec<Transform>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct NapKey {
    /// How many directions of within-speaker variation `"nap"` (nuisance attribute projection) removes.
    #[schemars(range(min = 1, max = 100_000), extend("default" = 16))]
    nap: usize,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct PcaKey {
    /// How many components `"pca"` (principal component analysis) keeps.
    #[schemars(range(min = 1, max = 100_000), extend("default" = 200))]
    pca: usize,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct RidgeKey {
    /// Regularises `"wccn"` (within-class covariance normalisation). This share of the trace of the within-speaker
    /// covariance is added to its diagonal.
    #[schemars(range(max = 1e6), extend("exclusiveMinimum" = 0))]
    #[schemars(extend("default" = RIDGES[0], "auto" = grid(&RIDGES)))]
    ridge: Tunable,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct RankKey {
    /// Saves time on [a large background](methods.md#large-backgrounds) by fitting `"nap"`, `"wccn"` and `"pca"` in
    /// only this many leading directions. It applies if the background has over four times as many sides as this. With
    /// 0, those transforms are fitted exactly, unless the background is too large for that.
    #[serde(default)]
    #[schemars(range(max = 4096))]
    rank: usize,
}

pub(super) type Keys = (TransformsKey, NapKey, PcaKey, RidgeKey, RankKey);

/// Makes `usual` the default list, after any other transforms whose keys the section sets.
pub(super) fn default_to(section: &mut Section, usual: &[Transform]) {
    let mut transforms = Vec::new();
    for (key, transform) in [
        ("nap", Transform::Nap),
        ("pca", Transform::Pca),
        ("ridge", Transform::Wccn),
    ] {
        if section.has(key) && !usual.contains(&transform) {
            transforms.push(transform);
        }
    }
    transforms.extend(usual);
    section.underlay(TransformsKey { transforms });
}

pub(super) fn read(section: &mut Section) -> Result<Vec<TransformSpec>> {
    let TransformsKey { transforms } = section.read()?;
    let mut chain = Vec::new();
    for transform in transforms {
        chain.push(match transform {
            Transform::Centre => TransformSpec::Centre,
            Transform::UnitLength => TransformSpec::UnitLength,
            Transform::Nap => TransformSpec::Nap(section.read::<NapKey>()?.nap),
            Transform::Wccn => TransformSpec::Wccn(section.read::<RidgeKey>()?.ridge),
            Transform::Pca => TransformSpec::Pca(section.read::<PcaKey>()?.pca),
        });
    }
    Ok(chain)
}

/// The key is left unread, and so refused, unless one of the `transforms` has a use for it.
pub(super) fn read_rank(
    section: &mut Section,
    transforms: &[TransformSpec],
) -> Result<Option<usize>> {
    let is_plain =
        |step: &TransformSpec| matches!(step, TransformSpec::Centre | TransformSpec::UnitLength);
    if transforms.iter().all(is_plain) {
        return Ok(None);
    }
    let rank = section.read::<RankKey>()?.rank;
    Ok((rank > 0).then_some(rank))
}
