//! The names and keys of the transforms that follow the scaling.

use feature_norm::{Chain, MIN_SHRINKAGE, Matrix, Projection};
use phonoprint_settings::{Key, Kind, Section};

use crate::Result;

pub(super) const TRANSFORMS: Key = Key::new(
    "transforms",
    Kind::List(&Kind::Choice(|| {
        vec!["centre", "unit-length", "nap", "wccn", "pca"]
    })),
    "The [transforms](methods.md#transforms) to apply after the scaling, in order. The default is the model's own, \
     with those of `nap`, `pca` and `ridge` if these are set.",
);
pub(super) const NAP: Key = Key::new(
    "nap",
    Kind::Integer(1, 100_000),
    "How many within-speaker directions `\"nap\"` removes. Default 16.",
);
pub(super) const PCA: Key = Key::new(
    "pca",
    Kind::Integer(1, 100_000),
    "How many components `\"pca\"` keeps. Default 200.",
);
const RIDGE: Key = Key::new(
    "ridge",
    Kind::Positive(1e6),
    "Shrinks `\"wccn\"`: this share of the within-speaker covariance's trace is added to its diagonal. Default 0.0015.",
)
.tuned_over(&[0.0015, 0.0002, 0.0006, 0.005, 0.02]);

pub(super) const KEYS: &[Key] = &[TRANSFORMS, NAP, PCA, RIDGE];

/// A step of the chain, before the length of the vectors is known.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Transform {
    Fixed(Projection),
    Wccn { ridge: f64 },
}

pub(super) fn read(
    section: &mut Section,
    usual: &[&str],
) -> phonoprint_settings::Result<Vec<Transform>> {
    let implied = [(NAP, "nap"), (PCA, "pca"), (RIDGE, "wccn")];
    let implied = implied
        .iter()
        .filter(|(key, name)| section.has(key) && !usual.contains(name))
        .map(|entry| entry.1);
    let usual: Vec<&str> = implied.chain(usual.iter().copied()).collect();
    let names: Vec<String> = section.or(&TRANSFORMS, usual)?;
    let read = |name: &String| {
        Ok(Transform::Fixed(match name.as_str() {
            "wccn" => {
                return Ok(Transform::Wccn {
                    ridge: section.or(&RIDGE, 0.0015)?,
                });
            }
            "nap" => Projection::Nap {
                directions: section.or(&NAP, 16)?,
            },
            "pca" => Projection::Pca {
                components: section.or(&PCA, 200)?,
            },
            "centre" => Projection::Centre,
            _ => Projection::UnitLength,
        }))
    };
    names.iter().map(read).collect()
}

/// Where no speaker has two sides there is nothing to whiten, and WCCN is the identity.
pub(super) fn fit(
    transforms: &[Transform],
    background: &Matrix,
    speakers: &[usize],
) -> Result<Chain> {
    let has_repeats = speakers
        .iter()
        .max()
        .is_some_and(|last| last + 1 < speakers.len());
    let mut dimensions = background.cols();
    let projection = |&transform: &Transform| match transform {
        Transform::Wccn { ridge } => {
            let odds = ridge * dimensions as f64;
            has_repeats.then(|| Projection::Wccn {
                shrinkage: (odds / (1.0 + odds)).max(MIN_SHRINKAGE),
            })
        }
        Transform::Fixed(projection) => {
            if let Projection::Pca { components } = projection {
                dimensions = dimensions
                    .min(components)
                    .min(background.rows().saturating_sub(1));
            }
            Some(projection)
        }
    };
    Ok(Chain::fit(
        &transforms.iter().filter_map(projection).collect::<Vec<_>>(),
        background,
        speakers,
    )?)
}
